#pragma once

#include "tessera/assets/image.hpp"

#include <map>
#include <string>

/// Files of depths, ids and normals. Each is written whole or not at all, from rows that start at the top.
namespace tessera {

enum class DataFileType : std::uint8_t {
    npy, ///< NumPy's, with the shape (height, width) or (height, width, 3)
    exr, ///< the 32-bit channel Y, or R, G and B
    png  ///< only to look at; transparent where the value is 0
};

/// From the extension in any letter case. Throws for other extensions.
[[nodiscard]] DataFileType data_file_type(const std::filesystem::path& path);

void save_depth(std::span<const float> depth, uvec2 size, const std::filesystem::path& path);
void save_ids(std::span<const std::uint32_t> ids, uvec2 size, const std::filesystem::path& path);
void save_normals(std::span<const vec3> normals, uvec2 size, const std::filesystem::path& path);

/// A JSON object from id to name. Bytes that are not UTF-8 become U+FFFD.
void save_id_names(const std::map<std::uint32_t, std::string>& names, const std::filesystem::path& path);

} // namespace tessera
