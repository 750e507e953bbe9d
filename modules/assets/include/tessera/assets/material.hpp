#pragma once

#include "tessera/core/math.hpp"

#include <string>

namespace tessera {

enum class Filter : std::uint8_t { nearest, linear };
enum class MipFilter : std::uint8_t { none, nearest, linear };
enum class Wrap : std::uint8_t { repeat, mirror, clamp };

/// How a material reads one of its textures.
struct Sampling {
    Filter magnify = Filter::linear;
    Filter minify = Filter::linear;
    MipFilter mips = MipFilter::linear;
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    std::uint8_t uv_set = 0; ///< 0 or 1
    /// UVs are scaled, rotated (radians, counter-clockwise in the image) and offset, as in
    /// KHR_texture_transform.
    vec2 scale{1};
    float rotation = 0;
    vec2 offset{0};
};

enum class AlphaMode : std::uint8_t { opaque, mask, blend };

/// glTF's metallic-roughness material. `Map` refers to a texture: an index in a model file's data, and a
/// counted reference once it is on the GPU.
template <typename Map>
struct PbrMaterial {
    std::string name;
    vec4 base_color{1};
    float metallic = 0;
    float roughness = 0.5F;
    vec3 emissive{0};
    float normal_scale = 1;
    float occlusion_strength = 1;
    Map base_color_map;
    Map metallic_roughness_map; ///< roughness in green, metalness in blue
    Map normal_map;
    Map occlusion_map; ///< in red
    Map emissive_map;
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5F;
    bool double_sided = false;
    bool unlit = false; ///< shows the base colour, whatever the lights
};

} // namespace tessera
