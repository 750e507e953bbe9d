#pragma once

#include "views/view.hpp"

namespace tessera::render {

/// The distance at which a local light ends.
[[nodiscard]] float range_of(const Light& light);

/// Which lights can reach which part of a view, laid out as shader::Lighting describes. Drobot 2017,
/// "Improved Culling for Tiled and Clustered Rendering": it is small, and it cannot overflow.
struct LightGrid {
    std::vector<const PlacedLight*> lights; ///< directional ones, then the local ones in view, nearest first
    std::uint32_t directional_count = 0;
    std::uint32_t mask_words = 0;
    float slice_start = std::numeric_limits<float>::max(); ///< without local lights, no depth is in a slice
    float slice_scale = 1;
    std::vector<std::uint32_t> words; ///< empty without local lights
};

[[nodiscard]] LightGrid build_light_grid(std::span<const PlacedLight> lights, const shader::View& view);

} // namespace tessera::render
