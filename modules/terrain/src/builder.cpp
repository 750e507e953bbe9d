#include "builder.hpp"

#include <utility>

namespace tessera::terrain {
namespace {

BuiltColumn build(const voxel::World& world, const ColumnKey& key) {
    BuiltColumn column{world.neighborhood(key)};
    for (int index = 0; index < key.chunk_count(); ++index) {
        column.chunks.push_back(build_chunk(column.blocks, index, world.blocks()));
    }
    return column;
}

/// A quarter of the cores are left to the game and the driver.
unsigned worker_count() {
    return std::clamp(std::thread::hardware_concurrency() * 3 / 4, 1U, 12U);
}

} // namespace

BuiltChunk build_chunk(const voxel::Neighborhood& blocks, int index, const voxel::BlockRegistry& registry) {
    BuiltChunk chunk{voxel::mesh_chunk(blocks, index, registry)};
    for (std::size_t side = 0; side < sides.size(); ++side) {
        chunk.seams[side] = voxel::mesh_seam(blocks, index, sides[side], registry);
    }
    return chunk;
}

Builder::Builder(const voxel::World& world) : world_(world) {
    for (unsigned index = 0; index < worker_count(); ++index) {
        workers_.emplace_back([this](const std::stop_token& stop) {
            std::unique_lock lock(mutex_);
            while (changed_.wait(lock, stop, [&] { return !queue_.empty(); }) && !stop.stop_requested()) {
                build_next(lock);
            }
        });
    }
}

void Builder::build_next(std::unique_lock<std::mutex>& lock) {
    Result result{queue_.front(), ++last_version_};
    queue_.pop_front();
    versions_[result.key] = result.version;
    ++running_;
    std::vector<voxel::Neighborhood> discarded = std::exchange(discarded_, {});
    const bool has_more = !queue_.empty();
    lock.unlock();
    if (has_more) {
        changed_.notify_one(); // workers wake each other, which spares the caller of request()
    }
    discarded.clear();
    try {
        result.column = build(world_, result.key);
    } catch (...) {
        result.failure = std::current_exception();
    }
    lock.lock();
    results_.push_back(std::move(result));
    if (--running_ == 0) {
        changed_.notify_all();
    }
}

void Builder::request(std::span<const ColumnKey> keys) {
    const std::scoped_lock lock(mutex_);
    queue_.clear();
    std::ranges::copy_if(keys, std::back_inserter(queue_),
                         [&](const ColumnKey& key) { return !versions_.contains(key); });
    if (!queue_.empty()) {
        changed_.notify_one();
    }
}

void Builder::invalidate(const ColumnKey& key) {
    const std::scoped_lock lock(mutex_);
    if (versions_.erase(key) != 0) {
        queue_.push_front(key);
        changed_.notify_all();
    }
}

std::optional<BuiltColumn> Builder::take() {
    const std::scoped_lock lock(mutex_);
    while (!results_.empty()) {
        Result result = std::move(results_.front());
        results_.pop_front();
        if (const auto job = versions_.find(result.key);
            job != versions_.end() && job->second == result.version) {
            versions_.erase(job);
            if (result.failure) {
                std::rethrow_exception(result.failure);
            }
            return std::move(result.column);
        }
    }
    return std::nullopt;
}

void Builder::discard(voxel::Neighborhood blocks) {
    const std::scoped_lock lock(mutex_);
    if (!queue_.empty()) {
        discarded_.push_back(std::move(blocks));
    }
}

void Builder::finish() {
    std::unique_lock lock(mutex_);
    while (!queue_.empty()) {
        build_next(lock);
    }
    changed_.wait(lock, [&] { return running_ == 0; });
}

} // namespace tessera::terrain
