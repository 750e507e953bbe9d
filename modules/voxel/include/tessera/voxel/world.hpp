#pragma once

#include "tessera/core/log.hpp"
#include "tessera/voxel/column.hpp"

#include <chrono>
#include <filesystem>

namespace tessera::voxel {

/// The most blocks that one edit, or one region, may span.
inline constexpr double max_edit_volume = 1U << 30U;

/// A box of blocks, apart from any world.
class Region {
public:
    /// All air.
    explicit Region(ivec3 size);

    [[nodiscard]] ivec3 size() const { return size_; }
    /// `cell` must lie in [0, size).
    [[nodiscard]] BlockId& operator[](ivec3 cell) { return blocks_[index_of(cell)]; }
    [[nodiscard]] const BlockId& operator[](ivec3 cell) const { return blocks_[index_of(cell)]; }

    bool operator==(const Region&) const = default;

private:
    [[nodiscard]] std::size_t index_of(ivec3 cell) const {
        return (static_cast<std::size_t>(cell.y) * size_.z + cell.z) * size_.x + cell.x;
    }

    ivec3 size_;
    std::vector<BlockId> blocks_;
};

struct WorldDesc {
    BlockRegistry blocks;
    Generator generator; ///< by default all is air
    /// For a new world; by default 0. A saved one has its own, and refuses any other.
    std::optional<std::uint64_t> seed;
    /// Created if it does not exist. With none, the edits last as long as the World.
    std::filesystem::path file;
    std::chrono::milliseconds save_interval{1000};
    /// Hears of damaged chunks and failed saves, on any thread.
    Log log = log_to_stderr;
};

/// Endless blocks: what a generator makes, with edits on top. Any thread may use it.
class World {
public:
    /// Throws if the file is no world, is open elsewhere, or comes from a newer version or another generator.
    explicit World(WorldDesc desc);
    /// Saves. A failure can only be logged here, so call save() first to catch it.
    ~World();
    World(const World&) = delete;
    World& operator=(const World&) = delete;

    /// The given blocks, then any others that the file names.
    [[nodiscard]] const BlockRegistry& blocks() const;
    /// Gives the id of the block of that name if there is one. No other thread may be using blocks().
    BlockId find_or_add(const Block& block);
    [[nodiscard]] std::uint64_t seed() const;

    /// These load or generate what they touch, wherever the camera is.
    [[nodiscard]] BlockId get(ivec3 position) const;
    [[nodiscard]] Region copy(const Box& box) const;

    /// Each of these is one step to undo. The fills leave out what lies outside world_box; the others throw.
    void set(ivec3 position, BlockId block);
    void fill(const Box& box, BlockId block);
    /// The blocks whose centres are within `radius`.
    void fill_sphere(const dvec3& center, double radius, BlockId block);
    /// Air in the region is pasted too, unless `skip_air` is set.
    void paste(const Region& region, ivec3 corner, bool skip_air = false);
    /// Leaves air behind.
    void move(const Box& box, ivec3 offset);
    /// Makes one step of all the edits that `edit` makes. A save holds all of a step or none of it.
    void as_one_step(const std::function<void()>& edit);
    /// These return whether there was a step. The oldest are forgotten beyond 256 MiB of history.
    bool undo();
    bool redo();

    /// Text that is saved with the world, such as where the player stands.
    [[nodiscard]] std::optional<std::string> property(const std::string& name) const;
    void set_property(const std::string& name, std::string value);

    /// Saving is automatic. This waits until all edits so far are safely on disk, and throws if they are not.
    void save();

    /// For whatever draws the world. A snapshot holds the edits up to the last take_changes() at least.
    [[nodiscard]] Neighborhood neighborhood(const ColumnKey& key) const;
    /// Boxes around the blocks that have changed since the last call, and those whose daylight has.
    [[nodiscard]] std::vector<Box> take_changes();

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace tessera::voxel
