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

/// glTF's metallic-roughness material and its extensions. `Map` refers to a texture: an index in a model
/// file's data, and a counted reference once it is on the GPU. A map multiplies the factor of the same name.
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

    float ior = 1.5F; ///< at least 1; or 0, which stands for infinity

    float specular = 1;
    vec3 specular_color{1};
    Map specular_map;       ///< in alpha
    Map specular_color_map; ///< sRGB

    float clearcoat = 0;
    float clearcoat_roughness = 0;
    float clearcoat_normal_scale = 1;
    Map clearcoat_map;           ///< in red
    Map clearcoat_roughness_map; ///< in green
    Map clearcoat_normal_map;

    vec3 sheen_color{0};
    float sheen_roughness = 0;
    Map sheen_color_map;     ///< sRGB
    Map sheen_roughness_map; ///< in alpha

    float transmission = 0;
    Map transmission_map; ///< in red

    float thickness = 0; ///< in the mesh's units; 0 is a thin wall
    /// World metres after which white light has become `attenuation_color`.
    float attenuation_distance = std::numeric_limits<float>::infinity();
    vec3 attenuation_color{1};
    Map thickness_map; ///< in green

    float iridescence = 0;
    float iridescence_ior = 1.3F;
    float iridescence_thickness_min = 100; ///< nanometres
    float iridescence_thickness_max = 400; ///< also the thickness where there is no map
    Map iridescence_map;                   ///< in red
    Map iridescence_thickness_map;         ///< in green, from the minimum at 0 to the maximum at 1

    float anisotropy = 0;
    float anisotropy_rotation = 0; ///< radians, counter-clockwise from the tangent
    Map anisotropy_map;            ///< the direction in red and green, from -1 to 1; strength in blue

    /// The older workflow: `base_color` and its map are the diffuse colour, `specular_color` is the
    /// reflectance at normal incidence, and `glossiness` is 1 - roughness. Metalness and roughness are
    /// unused.
    bool specular_glossiness = false;
    float glossiness = 1;
    Map specular_glossiness_map; ///< sRGB specular colour, and linear glossiness in alpha
};

} // namespace tessera
