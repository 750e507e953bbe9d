#pragma once

#include "tessera/render/texture.hpp"

namespace tessera {

/// Light from all around, filtered for surfaces of every roughness.
class Environment : public Resource<Environment> {
public:
    /// `panorama` is equirectangular, with its top row up and u = 0.5 + atan2(z, x) / 2 pi.
    Environment(const std::shared_ptr<render::Store>& store, const Image& panorama);

    struct Images {
        gpu::Image panorama;
        gpu::Image specular;
        gpu::Image irradiance;
        gpu::Buffer table; ///< on a CPU, a copy of those two
        float scale = 1;   ///< the texels were divided by this to fit their formats
    };

    [[nodiscard]] const Images& images() const { return images_; }
    [[nodiscard]] std::uint64_t gpu_bytes() const;
    [[nodiscard]] const render::Store& store() const { return *store_; }

private:
    std::shared_ptr<render::Store> store_;
    Images images_;
};

enum class LightType : std::uint8_t { directional, point, spot };

/// What a light gives off, wherever it is. Units follow KHR_lights_punctual, and an intensity of pi at
/// exposure 0 lights a white matte surface that faces it, from one metre, to white.
struct Light {
    LightType type = LightType::directional;
    vec3 color{1};
    float intensity = 3;
    float range = 0;         ///< where a local light ends; 0 lets it fade until it is too faint to see
    float inner_degrees = 0; ///< a spot's half-angles
    float outer_degrees = 45;
    bool casts_shadows = false;
};

struct PlacedLight {
    Light light;
    dvec3 position{0};
    vec3 direction{0, -1, 0}; ///< in which the light travels
};

struct Fog {
    vec3 color{0.6F, 0.7F, 0.8F};
    float density = 0; ///< the share of light lost per metre
    /// Over the last third of this distance it thickens until nothing shows, which hides the edge of a world.
    float end = std::numeric_limits<float>::infinity();
    bool from_environment = false; ///< takes the colour of what lies behind, so that things fade into the sky
};

struct Lighting {
    Ref<Environment> environment;
    float environment_intensity = 1;
    std::vector<PlacedLight> lights;
    Fog fog;
    vec3 block_light{2.2F, 1.5F, 0.8F}; ///< how a white voxel looks beside the brightest block
};

} // namespace tessera
