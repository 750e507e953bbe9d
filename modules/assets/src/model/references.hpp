#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// How a model names its other files. Errors give the reference and the cause; callers add the model.
namespace tessera {

/// Bytes, and whatever keeps them alive.
struct Blob {
    std::span<const std::byte> bytes;
    std::shared_ptr<const void> owner;
    std::filesystem::path file; ///< if they are a whole file
};

[[nodiscard]] Blob map_blob(const std::filesystem::path& path);

/// Skips blanks.
[[nodiscard]] std::string base64_decoded(std::string_view text);

/// Finds a file that a model in `folder` names. As on the systems where models are made, backslashes
/// separate folders and letter case does not matter. Failing that, a file of that name beside the model
/// will do, since exporters write paths of the artist's machine.
[[nodiscard]] std::optional<std::filesystem::path> find_reference(const std::filesystem::path& folder,
                                                                  std::string_view name);

/// Decodes a data URI, or maps the file that a relative URI names. Other schemes are refused.
[[nodiscard]] Blob read_uri(const std::filesystem::path& folder, std::string_view uri);

} // namespace tessera
