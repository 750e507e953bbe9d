#pragma once

#include "columns.hpp"
#include "history.hpp"

#include <list>

namespace tessera::voxel {

/// Where edits are made: copies of chunks that change in place until seal() hands them on.
class Workspace {
public:
    /// All three must outlive this.
    Workspace(const BlockRegistry& registry, EditStore& edits, Columns& columns)
        : registry_(registry), edits_(edits), columns_(columns) {}

    /// From `first` to the end of its chunk's row, valid until the next call. It must lie in world_box.
    [[nodiscard]] std::span<const BlockId> read(ivec3 first);
    void write(const Run& run, BlockId block);

    /// Makes the edits part of the columns and of the store.
    void seal();
    [[nodiscard]] std::vector<Box> take_changes();

private:
    struct OpenColumn {
        SharedColumn sealed;
        std::map<int, BlockChunk> edited;
        Box changed;
    };

    [[nodiscard]] OpenColumn& open(const ColumnKey& key);
    void seal(OpenColumn& column);

    const BlockRegistry& registry_;
    EditStore& edits_;
    Columns& columns_;
    std::list<OpenColumn> open_; ///< the last used first
    std::map<ColumnKey, std::list<OpenColumn>::iterator> places_;
    std::map<ColumnKey, Box> changes_;
};

} // namespace tessera::voxel
