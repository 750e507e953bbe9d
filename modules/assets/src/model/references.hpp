#pragma once

#include "finder.hpp"

#include <cstddef>
#include <filesystem>
#include <memory>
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
[[nodiscard]] Blob text_blob(std::string bytes);

/// Skips blanks.
[[nodiscard]] std::string base64_decoded(std::string_view text);

/// Decodes a data URI, or maps the file that a relative URI names. Other schemes are refused.
[[nodiscard]] Blob read_uri(const Finder& finder, const std::filesystem::path& folder, std::string_view uri);

} // namespace tessera
