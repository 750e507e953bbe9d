#include "tessera/voxel/world.hpp"

#include "tessera/core/error.hpp"
#include "workspace.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <thread>
#include <utility>

namespace tessera::voxel {
namespace {

void check_volume(const Box& box) {
    if (box.volume() > max_edit_volume) {
        throw Error(fmt::format("an edit or a region may span at most {:.0f} blocks, not {:.0f}",
                                max_edit_volume, box.volume()));
    }
}

/// The box of `size` at `corner`, which must lie in the world.
Box place_in_world(const dvec3& corner, ivec3 size) {
    if (glm::clamp(corner, dvec3(world_box.min), dvec3(world_box.max) - dvec3(size)) != corner ||
        size.y > world_box.size().y) {
        throw Error(fmt::format("the blocks at ({}, {}, {}) would leave the world, which reaches from y = {} "
                                "to {} and {} blocks to each side",
                                corner.x, corner.y, corner.z, world_box.min.y, world_box.max.y - 1,
                                world_box.max.x));
    }
    return {ivec3(corner), ivec3(corner) + size};
}

/// Calls `visit(first, count)` for the stretches along x that chunks cut a box into, one column at a time.
template <typename Visit>
void for_each_stretch(const Box& box, const Visit& visit) {
    const Box inside = box.intersection(world_box);
    check_volume(inside);
    Box columns = inside.coarsened(chunk_shift);
    columns.max.y = columns.min.y + 1;
    for_each_cell(columns, [&](ivec3 column) {
        const Box part = inside.intersection(ColumnKey{0, column.x, column.z}.box());
        for_each_cell({part.min, {part.min.x + 1, part.max.y, part.max.z}},
                      [&](ivec3 first) { visit(first, part.size().x); });
    });
}

} // namespace

Region::Region(ivec3 size) : size_(glm::max(size, 0)) {
    check_volume({ivec3(0), size_});
    blocks_.resize(static_cast<std::size_t>(Box{ivec3(0), size_}.volume()));
}

struct World::Impl {
    explicit Impl(WorldDesc given) : desc(std::move(given)) {}

    /// Holds the lock, and ends the step when the outermost one goes.
    class Step {
    public:
        explicit Step(Impl& world) : world_(world), lock_(world.mutex) { ++world_.step_depth; }
        ~Step() {
            if (--world_.step_depth == 0) {
                world_.history.end_step();
            }
        }
        Step(const Step&) = delete;
        Step& operator=(const Step&) = delete;

    private:
        Impl& world_;
        std::scoped_lock<std::recursive_mutex> lock_;
    };

    /// Sets each block in a box to `change(position, block)`.
    template <typename Change>
    void edit(const Box& box, const Change& change) {
        const Step step(*this);
        for_each_stretch(box, [&](ivec3 first, int count) {
            BlockChunk::Row before;
            std::copy_n(workspace.read(first).begin(), count, before.begin());
            const auto after = [&](int x) { return change(first + ivec3(x, 0, 0), before[x]); };
            for (int x = 0; x < count;) {
                Run run{first + ivec3(x, 0, 0), 1, before[x], after(x)};
                for (++x; x < count && before[x] == run.before && after(x) == run.after; ++x) {
                    ++run.count;
                }
                if (run.before != run.after) {
                    history.record(run);
                    workspace.write(run, run.after);
                }
            }
        });
    }

    bool replay(bool (History::*direction)(const History::Write&)) {
        const std::scoped_lock lock(mutex);
        return (history.*direction)([&](const Run& run, BlockId block) { workspace.write(run, block); });
    }

    void save() {
        std::unique_lock lock(mutex);
        if (step_depth > 0) {
            throw Error("a world cannot be saved in the middle of a step");
        }
        lock.unlock();
        const std::scoped_lock one_at_a_time(save_mutex);
        lock.lock();
        workspace.seal();
        const Unsaved unsaved = edits.unsaved();
        if (unsaved.chunks.empty() && unsaved.properties.empty()) {
            return;
        }
        const std::vector<Block> blocks = desc.blocks.all();
        lock.unlock();
        edits.save(unsaved, blocks);
    }

    /// The last round comes after the request to stop. A failure that repeats is logged once.
    void keep_saving(const std::stop_token& stop) {
        std::mutex idle;
        std::condition_variable_any never;
        std::string failure;
        for (bool last = false; !last;) {
            std::unique_lock lock(idle);
            last = never.wait_for(lock, stop, desc.save_interval, [&] { return stop.stop_requested(); });
            try {
                save();
                failure.clear();
            } catch (const std::exception& error) {
                if (std::exchange(failure, error.what()) != error.what() || last) {
                    desc.log(Severity::error,
                             fmt::format("cannot save: {}. What was saved is safe; newer edits are {}",
                                         error.what(),
                                         last ? "lost" : "kept in memory, and saving will be tried again"));
                }
            }
        }
    }

    WorldDesc desc;
    EditStore edits{desc};
    Columns columns{desc, edits};
    std::recursive_mutex mutex; ///< guards the next three, and additions to the registry
    Workspace workspace{desc.blocks, edits, columns};
    History history;
    int step_depth = 0;
    std::mutex save_mutex; ///< taken before `mutex`
    std::jthread saver;
};

World::World(WorldDesc desc) : impl_(std::make_unique<Impl>(std::move(desc))) {
    if (impl_->edits.has_file()) {
        impl_->saver =
            std::jthread([impl = impl_.get()](const std::stop_token& stop) { impl->keep_saving(stop); });
    }
}

World::~World() = default;

const BlockRegistry& World::blocks() const {
    return impl_->desc.blocks;
}

BlockId World::find_or_add(const Block& block) {
    const std::scoped_lock lock(impl_->mutex);
    return impl_->desc.blocks.find_or_add(block);
}

std::uint64_t World::seed() const {
    return impl_->desc.seed.value_or(0);
}

BlockId World::get(ivec3 position) const {
    const std::scoped_lock lock(impl_->mutex);
    return world_box.contains(position) ? impl_->workspace.read(position).front() : air;
}

Region World::copy(const Box& box) const {
    check_volume(box);
    Region region(box.empty() ? ivec3(0) : box.size());
    const std::scoped_lock lock(impl_->mutex);
    for_each_stretch(box, [&](ivec3 first, int count) {
        std::copy_n(impl_->workspace.read(first).begin(), count, &region[first - box.min]);
    });
    return region;
}

void World::set(ivec3 position, BlockId block) {
    fill(place_in_world(position, ivec3(1)), block);
}

void World::fill(const Box& box, BlockId block) {
    std::ignore = blocks()[block];
    impl_->edit(box, [&](ivec3, BlockId) { return block; });
}

void World::fill_sphere(const dvec3& center, double radius, BlockId block) {
    std::ignore = blocks()[block];
    if (!(radius >= 0) || !std::isfinite(center.x + center.y + center.z + radius)) {
        throw Error("a sphere needs a finite centre, and a finite radius that is not negative");
    }
    const auto inside = [](const dvec3& point) {
        return ivec3(glm::clamp(point, dvec3(world_box.min), dvec3(world_box.max)));
    };
    impl_->edit({inside(glm::floor(center - radius)), inside(glm::ceil(center + radius))},
                [&](ivec3 position, BlockId before) {
                    const dvec3 offset = dvec3(position) + 0.5 - center;
                    return glm::dot(offset, offset) <= radius * radius ? block : before;
                });
}

void World::paste(const Region& region, ivec3 corner, bool skip_air) {
    const Box box = place_in_world(corner, region.size());
    BlockId highest = air;
    for_each_cell({ivec3(0), region.size()}, [&](ivec3 cell) { highest = std::max(highest, region[cell]); });
    std::ignore = blocks()[highest];
    impl_->edit(box, [&](ivec3 position, BlockId before) {
        const BlockId block = region[position - corner];
        return skip_air && block == air ? before : block;
    });
}

void World::move(const Box& box, ivec3 offset) {
    const Impl::Step step(*impl_);
    const Region region = copy(box);
    const Box destination = place_in_world(dvec3(box.min) + dvec3(offset), region.size());
    fill(box, air);
    paste(region, destination.min);
}

void World::as_one_step(const std::function<void()>& edit) {
    const Impl::Step step(*impl_);
    edit();
}

bool World::undo() {
    return impl_->replay(&History::undo);
}

bool World::redo() {
    return impl_->replay(&History::redo);
}

std::optional<std::string> World::property(const std::string& name) const {
    return impl_->edits.property(name);
}

void World::set_property(const std::string& name, std::string value) {
    impl_->edits.set_property(name, std::move(value));
}

void World::save() {
    if (!impl_->edits.has_file()) {
        throw Error("this world cannot be saved, as it was given no file");
    }
    impl_->save();
}

Neighborhood World::neighborhood(const ColumnKey& key) const {
    Neighborhood found;
    for (int index = 0; index < 9; ++index) {
        found.columns[index] = impl_->columns.get(key.beside({index % 3 - 1, index / 3 - 1}));
    }
    return found;
}

std::vector<Box> World::take_changes() {
    const std::scoped_lock lock(impl_->mutex);
    return impl_->workspace.take_changes();
}

} // namespace tessera::voxel
