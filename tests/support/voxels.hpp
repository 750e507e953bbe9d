#pragma once

#include "support/support.hpp"
#include "tessera/voxel/mesher.hpp"
#include "tessera/voxel/world.hpp"

#include <random>

namespace tessera::test {

/// The blocks of flat_world(), one of each kind.
enum TestBlock : voxel::BlockId { stone = 1, clay, glass, water, leaves, lamp, candle, test_block_count };

/// Stone below y = 0. Its textures are plain colours.
inline voxel::WorldDesc flat_world(std::filesystem::path file = {}) {
    using namespace voxel;
    WorldDesc desc{.generator = {"flat", 1,
                                 [](ColumnDraft& draft) {
                                     draft.fill({world_box.min, world_box.max * ivec3(1, 0, 1)}, stone);
                                 }},
                   .file = std::move(file)};
    desc.blocks.add({"stone", {"#ffffff"}});
    desc.blocks.add({"clay", {"#ff0000"}});
    desc.blocks.add({.name = "glass", .textures = {"#00ff0080"}, .look = Look::transparent, .clear = true});
    desc.blocks.add({.name = "water", .textures = {"#0000ff80"}, .look = Look::transparent, .solid = false});
    desc.blocks.add({.name = "leaves", .textures = {"#00ff00"}, .look = Look::cut_out});
    desc.blocks.add({.name = "lamp", .textures = {"#ffff00"}, .light = max_light});
    desc.blocks.add(
        {.name = "candle", .textures = {"#ff8000"}, .look = Look::cut_out, .light = 7, .clear = true});
    return desc;
}

/// The same on every run.
class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}

    /// From `low` up to, but not including, `high`.
    int roll(int low, int high) {
        return low + static_cast<int>(engine_() % static_cast<unsigned>(high - low));
    }
    ivec3 cell_in(const voxel::Box& box) {
        return {roll(box.min.x, box.max.x), roll(box.min.y, box.max.y), roll(box.min.z, box.max.z)};
    }
    voxel::BlockId block() { return static_cast<voxel::BlockId>(roll(0, test_block_count)); }

    /// One edit of any kind around the origin, where eight chunks meet.
    void edit(voxel::World& world) {
        const int reach = roll(0, 2) == 0 ? 2 : 20;
        const ivec3 at = cell_in({ivec3(-reach), ivec3(reach)});
        const voxel::Box box{at, at + cell_in({ivec3(1), {18, 4, 18}})};
        switch (roll(0, 7)) {
        case 0:
            world.fill(box, static_cast<voxel::BlockId>(roll(0, lamp)));
            break;
        case 1:
            world.fill_sphere(at, roll(1, 9), static_cast<voxel::BlockId>(roll(0, 2)));
            break;
        case 2:
            world.move(box, cell_in({ivec3(-5), ivec3(5)}));
            break;
        case 3:
            world.undo();
            break;
        default:
            world.set(at, block());
        }
    }

private:
    std::mt19937 engine_;
};

} // namespace tessera::test
