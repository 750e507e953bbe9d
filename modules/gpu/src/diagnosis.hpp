#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace tessera::gpu {

/// Why a machine on which Vulkan found no GPU has none, or an empty string if it simply has no GPU.
/// `root` is where /sys and /dev are found.
[[nodiscard]] std::string explain_missing_gpu(std::span<const std::string> driver_errors,
                                              const std::filesystem::path& root = "/");

} // namespace tessera::gpu
