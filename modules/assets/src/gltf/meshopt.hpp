#pragma once

#include "json.hpp"

namespace tessera::gltf {

/// The EXT_meshopt_compression or KHR_meshopt_compression of a buffer or buffer view, which may be missing.
[[nodiscard]] Json meshopt_extension(const Json& owner);

/// The size of a view once it is decoded. Throws unless its parameters suit each other.
[[nodiscard]] std::size_t meshopt_decoded_size(const Json& extension);

[[nodiscard]] std::vector<std::byte> decode_meshopt(const Json& extension, std::span<const std::byte> source);

} // namespace tessera::gltf
