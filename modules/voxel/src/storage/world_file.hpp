#pragma once

#include "storage/database.hpp"
#include "tessera/voxel/world.hpp"

#include <mutex>
#include <set>

namespace tessera::voxel {

/// A detailed column, and the index of a chunk in it.
struct ChunkKey {
    ColumnKey column;
    int index = 0;

    [[nodiscard]] static ChunkKey of(ivec3 block) {
        return {ColumnKey::of(block), (block.y - world_box.min.y) >> chunk_shift};
    }
    /// Its lowest block.
    [[nodiscard]] ivec3 corner() const { return column.box().min + ivec3(0, index * chunk_side, 0); }

    auto operator<=>(const ChunkKey&) const = default;
};

using Properties = std::map<std::string, std::string>;

/// What one save writes.
struct Unsaved {
    std::map<ChunkKey, SharedChunk> chunks;
    Properties properties;
};

/// A world's file, as docs/voxels.md describes it. Any thread may use it.
class WorldFile {
public:
    /// Sets the seed of `desc`, and adds to its blocks those that only the file has.
    explicit WorldFile(WorldDesc& desc);

    [[nodiscard]] std::vector<ChunkKey> list_chunks();
    [[nodiscard]] Properties read_properties();
    /// Gives nothing for a damaged chunk, and logs that once.
    [[nodiscard]] std::optional<BlockChunk> read(const ChunkKey& key);
    /// `blocks` is the whole registry.
    void write(const Unsaved& unsaved, std::span<const Block> blocks);

private:
    void create(const WorldDesc& desc);
    void check_origin(WorldDesc& desc);
    void read_blocks(BlockRegistry& registry);
    [[noreturn]] void refuse(std::string_view cause) const;

    std::mutex mutex_;
    Database database_;
    Log log_;
    std::vector<BlockId> ids_; ///< for each of the file's numbers
    std::set<ChunkKey> damaged_;
};

} // namespace tessera::voxel
