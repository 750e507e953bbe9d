#include "views/light_grid.hpp"

#include "shared/shading.h"

#include <algorithm>

namespace tessera::render {
namespace {

/// The part of a view that a local light may reach.
struct Reach {
    const PlacedLight* light = nullptr;
    float nearest = 0;
    float farthest = 0;
    uvec2 first_tile{0};
    uvec2 last_tile{0};
};

std::optional<Reach> find_reach(const PlacedLight& light, const shader::View& view) {
    const vec3 center = vec3(light.position - origin_of(view)) * view.axes;
    const float radius = range_of(light.light);
    Reach reach{&light, std::max(center.z - radius, view.near), center.z + radius};
    vec2 low = vec2(center) - radius;
    vec2 high = vec2(center) + radius;
    if (view.orthographic == 0) {
        low = glm::min(low / reach.nearest, low / reach.farthest);
        high = glm::max(high / reach.nearest, high / reach.farthest);
    }
    const vec2 shift = view.principal - vec2(view.first_pixel);
    low = glm::max(low * view.focal + shift - 1.0F, 0.0F); // a pixel of margin allows for jitter
    high = glm::min(high * view.focal + shift + 1.0F, vec2(view.size - 1));
    if (!(reach.farthest > reach.nearest && low.x <= high.x && low.y <= high.y)) {
        return std::nullopt;
    }
    reach.first_tile = uvec2(low) / shader::tile_side;
    reach.last_tile = uvec2(high) / shader::tile_side;
    return reach;
}

void fill_grid(std::span<const Reach> reaches, uvec2 tiles, LightGrid& grid) {
    const float end = std::ranges::max(reaches, {}, &Reach::farthest).farthest;
    grid.slice_start = std::ranges::min(reaches, {}, &Reach::nearest).nearest;
    grid.slice_scale = shader::light_slice_count / (end - grid.slice_start);
    grid.mask_words = divide_up(static_cast<std::uint32_t>(reaches.size()), 32U);
    constexpr std::size_t masks = std::size_t{2} * shader::light_slice_count;
    grid.words.resize(masks + std::size_t{tiles.x + tiles.y} * grid.mask_words);

    const auto slice_of = [&](float depth) {
        return std::min(static_cast<std::size_t>((depth - grid.slice_start) * grid.slice_scale),
                        std::size_t{shader::light_slice_count} - 1);
    };
    for (std::size_t slice = 0; slice < shader::light_slice_count; ++slice) {
        grid.words[2 * slice] = shader::no_index;
    }
    for (std::uint32_t index = 0; index < reaches.size(); ++index) {
        const Reach& reach = reaches[index];
        for (std::size_t slice = slice_of(reach.nearest); slice <= slice_of(reach.farthest); ++slice) {
            grid.words[2 * slice] = std::min(grid.words[2 * slice], index);
            grid.words[2 * slice + 1] = index + 1;
        }
        const auto mark = [&](std::size_t first_line, std::size_t last_line) {
            for (std::size_t line = first_line; line <= last_line; ++line) {
                grid.words[masks + line * grid.mask_words + index / 32] |= 1U << index % 32;
            }
        };
        mark(reach.first_tile.x, reach.last_tile.x);
        mark(tiles.x + reach.first_tile.y, tiles.x + reach.last_tile.y);
        grid.lights.push_back(reach.light);
    }
}

} // namespace

float range_of(const Light& light) {
    constexpr float faintest_illuminance = 0.002F; // about the darkest step of an 8-bit picture, on grey
    const float peak = light.intensity * std::max({light.color.r, light.color.g, light.color.b});
    return light.range > 0 ? light.range : std::sqrt(peak / faintest_illuminance);
}

LightGrid build_light_grid(std::span<const PlacedLight> lights, const shader::View& view) {
    LightGrid grid;
    std::vector<Reach> reaches;
    for (const PlacedLight& light : lights) {
        if (!(glm::length(light.direction) > 0)) {
            throw Error("a light's direction must not be zero");
        }
        if (light.light.type == LightType::directional) {
            grid.lights.push_back(&light);
            ++grid.directional_count;
        } else if (const std::optional<Reach> reach = find_reach(light, view)) {
            reaches.push_back(*reach);
        }
    }
    if (!reaches.empty()) {
        std::ranges::stable_sort(reaches, {},
                                 [](const Reach& reach) { return reach.nearest + reach.farthest; });
        fill_grid(reaches, divide_up(uvec2(view.size), uvec2(shader::tile_side)), grid);
    }
    return grid;
}

} // namespace tessera::render
