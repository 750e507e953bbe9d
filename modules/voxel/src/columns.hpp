#pragma once

#include "storage/edit_store.hpp"

namespace tessera::voxel {

/// Makes columns from the generator and the edits, and finds again those that somebody still holds. Any
/// thread may use it.
class Columns {
public:
    /// Both must outlive this.
    Columns(const WorldDesc& desc, EditStore& edits) : desc_(desc), edits_(edits) {}

    [[nodiscard]] SharedColumn get(const ColumnKey& key);
    /// Takes an edited column, whose chunks are in the store already, and forgets the coarser ones over it.
    void replace(const SharedColumn& column);

private:
    /// Its lock is held while the column is made, so that no two threads make the same one.
    struct Entry {
        std::mutex mutex;
        std::weak_ptr<const Column> column;
    };

    [[nodiscard]] std::shared_ptr<Entry> entry_for(const ColumnKey& key);
    [[nodiscard]] ColumnDraft generate(const ColumnKey& key) const;
    [[nodiscard]] SharedColumn make(const ColumnKey& key);
    void apply_edits(ColumnDraft& coarse, std::span<const ChunkKey> edited);

    const WorldDesc& desc_;
    EditStore& edits_;
    std::mutex mutex_;
    std::map<ColumnKey, std::shared_ptr<Entry>> entries_;
    std::size_t sweep_size_ = 0; ///< at which dead entries are next removed
};

} // namespace tessera::voxel
