#include "passes/lights.hpp"

#include "passes/visibility.hpp"
#include "views/light_grid.hpp"
#include "views/shadow_views.hpp"

namespace tessera::render {
namespace {

shader::Light encode(const PlacedLight& placed, const shader::View& camera) {
    const Light& light = placed.light;
    shader::Light record{.position = placed.position - origin_of(camera),
                         .inverse_range_squared = 1 / (range_of(light) * range_of(light)),
                         .direction = glm::normalize(placed.direction),
                         .intensity = light.color * light.intensity,
                         .cone_offset = 1};
    if (light.type == LightType::spot) {
        const float outer = std::cos(glm::radians(light.outer_degrees));
        record.cone_scale = 1 / std::max(std::cos(glm::radians(light.inner_degrees)) - outer, 1e-3F);
        record.cone_offset = -outer * record.cone_scale;
    }
    return record;
}

/// The views, less what a shadow map of this scene does not depend on.
std::vector<shader::View> cache_key(const PassContext& context, std::vector<shader::View> views) {
    const bool masks_may_move = std::ranges::any_of(context.bins, [](const auto& bin) {
        return bin.second.alpha_mode != AlphaMode::opaque && !bin.second.program->is_built_in();
    });
    for (shader::View& view : views) {
        view.time = masks_may_move ? view.time : 0;
    }
    return views;
}

void add_shadow_maps(PassContext& context, ShadowViews shadows, ShadowCache& cache, LightBuffers& buffers) {
    if (shadows.views.empty()) {
        cache = {};
        return;
    }
    // The number of maps differs from one stack of views to the next, and allocating is slow.
    if (const std::uint64_t bytes = shadows.texel_count * 4;
        cache.depths.size() < bytes || cache.depths.size() > 2 * bytes) {
        cache = {gpu::Buffer(context.store.device, {"shadow maps", bytes})};
    }
    buffers.shadow_views = context.graph.upload("shadow views", shadows.views);
    buffers.shadow_depths = context.graph.import(cache.depths);

    std::vector<shader::View> key = cache_key(context, shadows.maps);
    const bool current =
        context.scene.version != 0 && cache.scene_version == context.scene.version &&
        std::ranges::equal(std::as_bytes(std::span(key)), std::as_bytes(std::span(cache.views)));
    if (!current) {
        add_shadow_passes(context,
                          {context.graph.upload("shadow map views", shadows.maps), std::move(shadows.maps)},
                          buffers.shadow_depths);
        cache.views = std::move(key);
        cache.scene_version = context.scene.version;
    }
}

/// The lights of all views, one view after the other.
struct LightLists {
    std::vector<shader::Light> records;
    std::vector<std::uint32_t> grid_words;
    ShadowViews shadows;
};

void list_lights(const PassContext& context, const LightGrid& grid, const shader::View& camera,
                 LightLists& lists) {
    ShadowViews& shadows = lists.shadows;
    for (const PlacedLight* light : grid.lights) {
        shader::Light& record = lists.records.emplace_back(encode(*light, camera));
        record.first_shadow_view = static_cast<std::uint32_t>(shadows.views.size());
        if (light->light.casts_shadows && context.settings.shadows) {
            add_shadow_views(*light, camera, context.scene.bounds, context.settings, shadows);
        }
        record.shadow_view_count =
            static_cast<std::uint32_t>(shadows.views.size()) - record.first_shadow_view;
    }
    lists.grid_words.insert(lists.grid_words.end(), grid.words.begin(), grid.words.end());
}

} // namespace

std::uint32_t LightBuffers::shade_options() const {
    return when(static_cast<bool>(specular), shader::shade_environment) |
           when(static_cast<bool>(shadow_depths), shader::shade_shadows) |
           when(static_cast<bool>(grid), shader::shade_local_lights) |
           when(static_cast<bool>(brdf_entries), shader::shade_from_tables);
}

graph::Pass LightBuffers::declare(const graph::Pass& pass) const {
    return pass.reads(lights, grid, shadow_views, shadow_depths, specular, irradiance, brdf_table,
                      light_table, brdf_entries);
}

shader::ShadeInputs LightBuffers::shared_inputs(const graph::Recorder& pass) const {
    return {.lights = pass.address(lights),
            .light_grid = pass.address(grid),
            .shadow_views = pass.address(shadow_views),
            .shadow_depths = pass.address(shadow_depths),
            .light_table = pass.address(light_table),
            .brdf_entries = pass.address(brdf_entries),
            .specular_cube = pass.sampled(specular),
            .irradiance_cube = pass.sampled(irradiance),
            .brdf_table = pass.sampled(brdf_table),
            .specular_side = specular_side};
}

void LightBuffers::write_inputs(const shader::ShadeInputs& shared, std::span<std::byte> target) const {
    for (std::size_t index = 0; index < views.size(); ++index) {
        shader::ShadeInputs inputs = shared;
        inputs.lighting = views[index].constants;
        inputs.lights += views[index].first_light * sizeof(shader::Light);
        inputs.light_grid += views[index].first_grid_word * 4;
        std::memcpy(&target[index * sizeof inputs], &inputs, sizeof inputs);
    }
}

LightBuffers add_light_passes(PassContext& context, const Lighting& lighting,
                              std::span<const shader::View> cameras, ShadowCache& cache) {
    graph::Graph& graph = context.graph;
    LightBuffers buffers{.brdf_table = graph.import(context.store.brdf_table),
                         .brdf_entries = graph.import(context.store.brdf_entries)};
    shader::Lighting constants{.fog_color = lighting.fog.color,
                               .fog_density = lighting.fog.density,
                               .fog_inverse_end = 1 / lighting.fog.end,
                               .fog_from_environment = when(lighting.fog.from_environment, 1),
                               .block_light = lighting.block_light,
                               .exposure = std::exp2(context.settings.exposure)};
    if (lighting.environment) {
        context.store.check_owns(lighting.environment->store(), "environment");
        const Environment::Images& images = lighting.environment->images();
        constants.environment_intensity = lighting.environment_intensity * images.scale;
        buffers.panorama = graph.import(images.panorama);
        buffers.specular = graph.import(images.specular);
        buffers.irradiance = graph.import(images.irradiance);
        buffers.light_table = graph.import(images.table);
        buffers.specular_side = images.specular.desc().size.x;
    }

    LightLists lists{.shadows = {.depend_on_viewer = context.store.geometries.has_levels_by_distance()}};
    for (const shader::View& camera : cameras) {
        const LightGrid grid = build_light_grid(lighting.lights, camera);
        constants.directional_count = grid.directional_count;
        constants.mask_words = grid.mask_words;
        constants.slice_scale = grid.slice_scale;
        constants.slice_start = grid.slice_start;
        buffers.views.push_back({constants, lists.records.size(), lists.grid_words.size()});
        list_lights(context, grid, camera, lists);
    }
    buffers.lights = graph.upload("lights", lists.records);
    buffers.grid = graph.upload("light grid", lists.grid_words);
    add_shadow_maps(context, std::move(lists.shadows), cache, buffers);
    return buffers;
}

} // namespace tessera::render
