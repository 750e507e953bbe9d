#pragma once

#include "storage/world_file.hpp"

namespace tessera::voxel {

/// Every chunk that was ever edited: in memory until it is saved, and then in the file. Any thread may use
/// it.
class EditStore {
public:
    /// Opens the file, if `desc` names one. The registry in `desc` must outlive this.
    explicit EditStore(WorldDesc& desc);

    void put(const ChunkKey& key, SharedChunk chunk);
    /// Null if it is damaged.
    [[nodiscard]] SharedChunk get(const ChunkKey& key);
    /// Those within a column of any level, in order.
    [[nodiscard]] std::vector<ChunkKey> list(const ColumnKey& column);

    [[nodiscard]] std::optional<std::string> property(const std::string& name);
    void set_property(const std::string& name, std::string value);

    [[nodiscard]] bool has_file() const { return file_.has_value(); }
    [[nodiscard]] Unsaved unsaved();
    /// If this throws, all stays unsaved. Calls must not overlap.
    void save(const Unsaved& saving, std::span<const Block> blocks);

private:
    const BlockRegistry& registry_;
    std::optional<WorldFile> file_;
    std::mutex mutex_;
    std::set<ChunkKey> keys_;
    Properties properties_;
    Unsaved unsaved_;
};

} // namespace tessera::voxel
