#include "workspace.hpp"

#include <utility>

namespace tessera::voxel {
namespace {

/// About 30 MB, and a square 512 blocks wide.
constexpr std::size_t max_open_columns = 256;

/// Extends a box of changed blocks down to wherever daylight starts or stops falling.
Box with_daylight(Box changed, const Column& before, const Column& after) {
    for (int z = 0; z < chunk_side; ++z) {
        for (int x = 0; x < chunk_side; ++x) {
            if (const int one = before.daylight_floor(x, z), other = after.daylight_floor(x, z);
                one != other) {
                changed.min.y = std::min(changed.min.y, world_box.min.y + std::min(one, other));
            }
        }
    }
    return changed;
}

} // namespace

Workspace::OpenColumn& Workspace::open(const ColumnKey& key) {
    if (!open_.empty() && open_.front().sealed->key() == key) {
        return open_.front();
    }
    if (const auto place = places_.find(key); place != places_.end()) {
        open_.splice(open_.begin(), open_, place->second);
        return open_.front();
    }
    if (open_.size() == max_open_columns) {
        seal(open_.back());
        places_.erase(open_.back().sealed->key());
        open_.pop_back();
    }
    open_.push_front({columns_.get(key)});
    places_[key] = open_.begin();
    return open_.front();
}

std::span<const BlockId> Workspace::read(ivec3 first) {
    const ChunkKey key = ChunkKey::of(first);
    const OpenColumn& column = open(key.column);
    const auto edited = column.edited.find(key.index);
    const BlockChunk& chunk =
        edited != column.edited.end() ? edited->second : column.sealed->chunks()[key.index]->blocks();
    const ivec3 cell = first & (chunk_side - 1);
    return std::span(chunk.row(cell.y, cell.z)).subspan(cell.x);
}

void Workspace::write(const Run& run, BlockId block) {
    const ChunkKey key = ChunkKey::of(run.first);
    OpenColumn& column = open(key.column);
    BlockChunk& chunk =
        column.edited.try_emplace(key.index, column.sealed->chunks()[key.index]->blocks()).first->second;
    const ivec3 cell = run.first & (chunk_side - 1);
    std::fill_n(&chunk.edit_row(cell.y, cell.z)[cell.x], run.count, block);
    column.changed = column.changed.hull({run.first, run.first + ivec3(run.count, 1, 1)});
}

void Workspace::seal(OpenColumn& column) {
    if (column.edited.empty()) {
        return;
    }
    const ColumnKey key = column.sealed->key();
    std::vector<SharedChunk> chunks = column.sealed->chunks();
    for (auto& [index, blocks] : std::exchange(column.edited, {})) {
        chunks[index] = std::make_shared<SealedChunk>(std::move(blocks), registry_);
        edits_.put({key, index}, chunks[index]);
    }
    const SharedColumn before =
        std::exchange(column.sealed, std::make_unique<const Column>(key, std::move(chunks)));
    columns_.replace(column.sealed);
    changes_[key] =
        changes_[key].hull(with_daylight(std::exchange(column.changed, {}), *before, *column.sealed));
}

void Workspace::seal() {
    for (OpenColumn& column : open_) {
        seal(column);
    }
}

std::vector<Box> Workspace::take_changes() {
    seal();
    std::vector<Box> boxes;
    for (const auto& [key, box] : std::exchange(changes_, {})) {
        boxes.push_back(box);
    }
    return boxes;
}

} // namespace tessera::voxel
