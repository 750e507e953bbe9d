#pragma once

#include "layout.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <unordered_map>

namespace tessera::terrain {

struct BuiltChunk {
    voxel::ChunkMesh mesh;
    std::array<voxel::LitQuads, sides.size()> seams; ///< all of them, as any may be needed later
};

[[nodiscard]] BuiltChunk build_chunk(const voxel::Neighborhood& blocks, int index,
                                     const voxel::BlockRegistry& registry);

/// A column's meshes, and the blocks that they were made from.
struct BuiltColumn {
    voxel::Neighborhood blocks;
    std::vector<BuiltChunk> chunks;

    [[nodiscard]] const ColumnKey& key() const { return blocks.middle().key(); }
};

/// Generates and meshes columns on threads of its own. One thread calls its functions.
class Builder {
public:
    /// The world must outlive it.
    explicit Builder(const voxel::World& world);

    /// Replaces the list of what to build, in order.
    void request(std::span<const ColumnKey> keys);
    /// A job that has started may have read the old blocks, so its result is dropped and it runs again.
    void invalidate(const ColumnKey& key);
    /// Rethrows what a generator threw.
    [[nodiscard]] std::optional<BuiltColumn> take();
    /// Freeing a column takes as long as uploading one, so the next job does it.
    void discard(voxel::Neighborhood blocks);
    /// Joins in the work until all that was requested can be taken.
    void finish();

private:
    struct Result {
        ColumnKey key;
        std::uint64_t version = 0;
        BuiltColumn column;
        std::exception_ptr failure;
    };

    void build_next(std::unique_lock<std::mutex>& lock);

    const voxel::World& world_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<ColumnKey> queue_;
    std::unordered_map<ColumnKey, std::uint64_t, KeyHash>
        versions_; ///< of the valid jobs, from start until taken
    std::uint64_t last_version_ = 0;
    int running_ = 0;
    std::deque<Result> results_;
    std::vector<voxel::Neighborhood> discarded_;
    std::vector<std::jthread> workers_; ///< last, so that they stop first
};

} // namespace tessera::terrain
