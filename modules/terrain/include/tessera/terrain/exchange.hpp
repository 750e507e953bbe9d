#pragma once

#include "tessera/assets/voxels.hpp"
#include "tessera/terrain/textures.hpp"
#include "tessera/voxel/world.hpp"

namespace tessera {

/// Sets a block for each voxel, as one step to undo, with the lowest corner of them all at `corner`. Each
/// colour becomes a kind of block, which a saved world remembers. Returns the box around them.
voxel::Box stamp(voxel::World& world, const VoxData& model, ivec3 corner);

/// Writes the blocks in a box as a textured model, with the box's lowest corner at its origin.
void export_glb(const voxel::World& world, const voxel::Box& box, const std::filesystem::path& path,
                const BlockTextures& textures = {});

} // namespace tessera
