#include "storage/codec.hpp"

#include "tessera/core/error.hpp"

#include <fmt/format.h>
#include <zstd.h>

#include <bit>
#include <memory>

namespace tessera::voxel {
namespace {

static_assert(std::endian::native == std::endian::little);

struct Payload {
    ivec3 position;
    std::array<BlockId, std::size_t{chunk_side} * chunk_side * chunk_side> blocks;
};
static_assert(sizeof(Payload) == 65'548);

std::size_t check(std::size_t result) {
    if (ZSTD_isError(result) != 0) {
        throw Error(ZSTD_getErrorName(result));
    }
    return result;
}

} // namespace

std::vector<std::byte> encode_chunk(ivec3 position, const BlockChunk& chunk,
                                    std::span<const BlockId> file_ids) {
    Payload payload;
    payload.position = position;
    chunk.for_each([&, index = 0](ivec3, BlockId block) mutable {
        payload.blocks[index++] = block < file_ids.size() ? file_ids[block] : air;
    });

    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    check(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1));
    std::vector<std::byte> bytes(ZSTD_compressBound(sizeof payload));
    const std::size_t size =
        check(ZSTD_compress2(context.get(), bytes.data(), bytes.size(), &payload, sizeof payload));
    return {bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(size)};
}

BlockChunk decode_chunk(ivec3 position, std::span<const std::byte> bytes, std::span<const BlockId> ids) {
    Payload payload;
    if (check(ZSTD_decompress(&payload, sizeof payload, bytes.data(), bytes.size())) != sizeof payload) {
        throw Error("it is too short");
    }
    if (payload.position != position) {
        throw Error("it belongs somewhere else");
    }
    if (const BlockId highest = std::ranges::max(payload.blocks); highest >= ids.size()) {
        throw Error(fmt::format("it holds block {}, which has no name", highest));
    }
    BlockChunk chunk;
    for (int row = 0; row < chunk_side * chunk_side; ++row) {
        std::ranges::transform(std::span(payload.blocks).subspan(row * chunk_side, chunk_side),
                               chunk.edit_row(row / chunk_side, row % chunk_side).begin(),
                               [&](BlockId block) { return ids[block]; });
    }
    return chunk;
}

} // namespace tessera::voxel
