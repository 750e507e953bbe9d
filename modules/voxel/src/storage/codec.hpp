#pragma once

#include "tessera/voxel/generator.hpp"

namespace tessera::voxel {

/// One zstd frame with a checksum, which holds the chunk's position and its blocks as `file_ids` numbers
/// them.
[[nodiscard]] std::vector<std::byte> encode_chunk(ivec3 position, const BlockChunk& chunk,
                                                  std::span<const BlockId> file_ids);

/// `ids` gives the block for each of the file's numbers. Throws an Error that says how the bytes are damaged.
[[nodiscard]] BlockChunk decode_chunk(ivec3 position, std::span<const std::byte> bytes,
                                      std::span<const BlockId> ids);

} // namespace tessera::voxel
