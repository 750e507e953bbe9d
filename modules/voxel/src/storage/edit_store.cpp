#include "storage/edit_store.hpp"

namespace tessera::voxel {
namespace {

/// Keeps what changed again while it was being saved.
template <typename Map>
void erase_saved(Map& unsaved, const Map& saved) {
    for (const auto& [key, value] : saved) {
        if (unsaved.at(key) == value) {
            unsaved.erase(key);
        }
    }
}

} // namespace

EditStore::EditStore(WorldDesc& desc) : registry_(desc.blocks) {
    if (!desc.file.empty()) {
        const std::vector<ChunkKey> keys = file_.emplace(desc).list_chunks();
        keys_.insert(keys.begin(), keys.end());
        properties_ = file_->read_properties();
    }
}

void EditStore::put(const ChunkKey& key, SharedChunk chunk) {
    const std::scoped_lock lock(mutex_);
    keys_.insert(key);
    unsaved_.chunks[key] = std::move(chunk);
}

SharedChunk EditStore::get(const ChunkKey& key) {
    if (const std::scoped_lock lock(mutex_); unsaved_.chunks.contains(key)) {
        return unsaved_.chunks[key];
    }
    std::optional<BlockChunk> blocks = file_->read(key);
    return blocks ? std::make_shared<SealedChunk>(std::move(*blocks), registry_) : nullptr;
}

std::vector<ChunkKey> EditStore::list(const ColumnKey& column) {
    const std::scoped_lock lock(mutex_);
    const Box area = column.box().coarsened(chunk_shift);
    std::vector<ChunkKey> found;
    for (int x = area.min.x; x < area.max.x; ++x) {
        found.insert(found.end(), keys_.lower_bound({{0, x, area.min.z}}),
                     keys_.lower_bound({{0, x, area.max.z}}));
    }
    return found;
}

std::optional<std::string> EditStore::property(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    return properties_.contains(name) ? std::optional(properties_[name]) : std::nullopt;
}

void EditStore::set_property(const std::string& name, std::string value) {
    const std::scoped_lock lock(mutex_);
    if (const auto old = properties_.find(name); old == properties_.end() || old->second != value) {
        properties_[name] = value;
        unsaved_.properties[name] = std::move(value);
    }
}

Unsaved EditStore::unsaved() {
    const std::scoped_lock lock(mutex_);
    return unsaved_;
}

void EditStore::save(const Unsaved& saving, std::span<const Block> blocks) {
    file_->write(saving, blocks);
    const std::scoped_lock lock(mutex_);
    erase_saved(unsaved_.chunks, saving.chunks);
    erase_saved(unsaved_.properties, saving.properties);
}

} // namespace tessera::voxel
