#include "columns.hpp"

namespace tessera::voxel {
namespace {

/// Carries the differences between detailed chunks and their generated selves over to a coarse column.
class Coarsener {
public:
    explicit Coarsener(ColumnDraft& coarse) : coarse_(coarse) {}

    void compare(ivec3 corner, const BlockChunk& generated, const BlockChunk& edited) {
        for (int row = 0; row < chunk_side * chunk_side; ++row) {
            const int y = row / chunk_side;
            const int z = row % chunk_side;
            const bool changed = generated.row(y, z) != edited.row(y, z);
            for (ivec3 at(0, y, z); changed && at.x < chunk_side; ++at.x) {
                if (generated[at] != edited[at]) {
                    note(corner + at, edited[at]);
                }
            }
        }
    }

    /// A pole or a wall is thinner than a cell and must still show, so a few placed blocks fill one.
    void finish() {
        for (const auto& [cell, placed] : placed_) {
            if (2 * placed.count >= coarse_.key.scale()) {
                coarse_.set({cell[0], cell[1], cell[2]}, placed.block);
            }
        }
    }

private:
    struct Placed {
        int count = 0;
        int top = world_box.min.y;
        BlockId block = air; ///< the highest
    };

    void note(ivec3 position, BlockId block) {
        const ivec3 cell = (position - coarse_.key.box().min) >> coarse_.key.level;
        if (position == coarse_.block_of(cell)) {
            coarse_.set(cell, block);
        }
        if (block != air) {
            Placed& placed = placed_[{cell.x, cell.y, cell.z}];
            placed = {placed.count + 1, std::max(placed.top, position.y),
                      position.y >= placed.top ? block : placed.block};
        }
    }

    ColumnDraft& coarse_;
    std::map<std::array<int, 3>, Placed> placed_;
};

} // namespace

std::shared_ptr<Columns::Entry> Columns::entry_for(const ColumnKey& key) {
    const std::scoped_lock lock(mutex_);
    if (entries_.size() >= sweep_size_) {
        std::erase_if(entries_, [](const auto& item) {
            const std::unique_lock idle(item.second->mutex, std::try_to_lock);
            return idle && item.second.use_count() == 1 && item.second->column.expired();
        });
        sweep_size_ = 2 * entries_.size() + 256;
    }
    std::shared_ptr<Entry>& entry = entries_[key];
    if (!entry) {
        entry = std::make_shared<Entry>();
    }
    return entry;
}

SharedColumn Columns::get(const ColumnKey& key) {
    const std::shared_ptr<Entry> entry = entry_for(key);
    const std::scoped_lock lock(entry->mutex);
    SharedColumn column = entry->column.lock();
    if (!column) {
        entry->column = column = make(key);
    }
    return column;
}

void Columns::replace(const SharedColumn& column) {
    const ColumnKey key = column->key();
    const std::scoped_lock lock(mutex_);
    (entries_[key] = std::make_shared<Entry>())->column = column;
    for (int level = 1; level <= max_level; ++level) {
        entries_.erase({level, key.x >> level, key.z >> level});
    }
}

ColumnDraft Columns::generate(const ColumnKey& key) const {
    ColumnDraft draft(key, desc_.seed.value_or(0));
    if (desc_.generator.generate && !key.box().intersection(world_box).empty()) {
        desc_.generator.generate(draft);
    }
    return draft;
}

SharedColumn Columns::make(const ColumnKey& key) {
    ColumnDraft draft = generate(key);
    const std::vector<ChunkKey> edited = edits_.list(key);
    std::vector<SharedChunk> chunks(draft.chunks.size());
    if (key.level > 0) {
        apply_edits(draft, edited);
    } else {
        for (const ChunkKey& chunk : edited) {
            chunks[chunk.index] = edits_.get(chunk);
        }
    }
    for (std::size_t index = 0; index < chunks.size(); ++index) {
        if (!chunks[index]) {
            chunks[index] = std::make_shared<SealedChunk>(std::move(draft.chunks[index]), desc_.blocks);
        }
    }
    // Apart from the count, which weak pointers would keep alive together with the column.
    return std::make_unique<const Column>(key, std::move(chunks));
}

void Columns::apply_edits(ColumnDraft& coarse, std::span<const ChunkKey> edited) {
    Coarsener coarsener(coarse);
    std::optional<ColumnDraft> generated;
    for (const ChunkKey& key : edited) {
        if (!generated || generated->key != key.column) {
            generated = generate(key.column);
        }
        if (const SharedChunk chunk = edits_.get(key)) {
            coarsener.compare(key.corner(), generated->chunks[key.index], chunk->blocks());
        }
    }
    coarsener.finish();
}

} // namespace tessera::voxel
