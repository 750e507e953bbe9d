#include "tessera/terrain/exchange.hpp"

#include "atlas.hpp"

#include <fmt/format.h>

namespace tessera {
namespace {

using namespace voxel;

Block block_for(const VoxData::Material& material) {
    const std::string color =
        fmt::format("#{:02x}{:02x}{:02x}", material.color.r, material.color.g, material.color.b);
    if (material.transmission > 0) {
        return {.name = color + "60", .look = Look::transparent, .clear = true};
    }
    // With no textures of its own, a block from a saved world goes by its name, so that has to be a colour.
    return material.emission > 0 ? Block{.name = color + "ff", .light = max_light - 2} : Block{color};
}

template <typename Visit>
void for_each_voxel(const VoxData& model, const Visit& visit) {
    for (const VoxData::Placement& placement : model.placements) {
        for (const VoxData::Voxel& voxel : model.models.at(placement.model).voxels) {
            visit(placement.cell_of(voxel), voxel.material);
        }
    }
}

constexpr std::uint16_t part_number(Layer layer, std::uint16_t texture) {
    return static_cast<std::uint16_t>(texture * layer_count + static_cast<std::size_t>(layer));
}

ModelData::Material exported_material(const std::string& name, Layer layer, std::uint32_t texture) {
    constexpr std::array modes{AlphaMode::opaque, AlphaMode::opaque, AlphaMode::mask, AlphaMode::blend};
    const AlphaMode mode = modes[static_cast<std::size_t>(layer)];
    const bool glows = layer == Layer::glowing;
    const ModelData::Map map{texture, {.magnify = Filter::nearest, .minify = Filter::nearest}};
    return {.name = name,
            .roughness = mode == AlphaMode::blend ? 0.1F : 1,
            .emissive = vec3(glows ? 1 : 0),
            .base_color_map = map,
            .emissive_map = glows ? map : ModelData::Map{},
            .alpha_mode = mode,
            .double_sided = mode == AlphaMode::mask};
}

} // namespace

Box stamp(World& world, const VoxData& model, ivec3 corner) {
    double count = 0;
    for (const VoxData::Placement& placement : model.placements) {
        count += static_cast<double>(model.models.at(placement.model).voxels.size());
    }
    if (count > max_edit_volume) {
        throw Error(fmt::format("a model to stamp may place at most {:.0f} voxels", max_edit_volume));
    }
    Box box;
    for_each_voxel(model, [&](ivec3 cell, std::uint8_t) { box = box.hull(Box::around(cell)); });
    if (!world_box.contains(corner) || !world_box.contains(corner + glm::max(box.size() - 1, 0))) {
        throw Error(fmt::format("a model {} blocks high does not fit into the world at ({}, {}, {})",
                                box.size().y, corner.x, corner.y, corner.z));
    }
    std::array<BlockId, 256> blocks{};
    for_each_voxel(model, [&](ivec3, std::uint8_t index) {
        blocks[index] =
            blocks[index] != air ? blocks[index] : world.find_or_add(block_for(model.materials[index]));
    });
    world.as_one_step([&] {
        for_each_voxel(model, [&](ivec3 cell, std::uint8_t index) {
            world.set(corner + (cell - box.min), blocks[index]);
        });
    });
    return {corner, corner + box.size()};
}

void export_glb(const World& world, const Box& box, const std::filesystem::path& path,
                const BlockTextures& textures) {
    const Region region = world.copy(box);
    BlockMesher mesher;
    for_each_cell({ivec3(0), region.size()}, [&](ivec3 cell) {
        if (region[cell] != air) {
            mesher.add(cell, region[cell]);
        }
    });
    const BlockRegistry& registry = world.blocks();
    const auto part_of = [&](BlockId id, Face face) {
        return part_number(layer_of(registry.traits(id)), registry.traits(id).textures[index_of(face)]);
    };

    ModelData model{.meshes = {{}}, .nodes = {{.mesh = 0}}};
    for (auto& [number, mesh] : mesher.build(registry.opaque_flags(), part_of)) {
        const std::string& name = registry.texture_names()[number / layer_count];
        const auto index = static_cast<std::uint32_t>(model.textures.size());
        model.textures.push_back({name, terrain::texture_or_marker(name, textures, log_to_stderr)});
        model.materials.push_back(exported_material(name, static_cast<Layer>(number % layer_count), index));
        model.meshes[0].primitives.push_back({std::move(mesh), index});
    }
    save_glb(model, path);
}

} // namespace tessera
