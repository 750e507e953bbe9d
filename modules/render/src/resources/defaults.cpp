// The resources that every renderer has.

#include "resources/pbr.hpp"
#include "resources/store.hpp"
#include "tessera/assets/shapes.hpp"
#include "tessera/render/resources.hpp"

#include <fmt/format.h>

#include <numbers>

namespace tessera {
namespace {

/// The resident resource of that name, which `create(name)` makes if there is none.
template <typename T, typename Create>
Ref<T> built_in(Registry<T>& registry, const std::string& name, const Create& create) {
    Ref<T> resource = registry.find(name);
    if (!resource) {
        resource = create(name);
        registry.set_resident(resource->handle());
    }
    return resource;
}

Image checkerboard() {
    Image image = Image::blank({64, 64});
    for (std::uint32_t y = 0; y < image.size.y; ++y) {
        for (std::uint32_t x = 0; x < image.size.x; ++x) {
            image.set({x, y}, vec4(vec3((x / 8 + y / 8) % 2 == 0 ? 0.85F : 0.45F), 1));
        }
    }
    return image;
}

Ref<Material> built_in_material(Resources& resources, const std::string& name, bool unlit) {
    return built_in(resources.materials, name, [&](const std::string&) {
        MaterialDesc desc{.name = name, .state = {.unlit = unlit}};
        render::for_each_parameter(PbrDesc{}, [&](const char* parameter, const ParameterValue& value) {
            desc.parameters.push_back({parameter, value});
        });
        render::for_each_map(
            PbrDesc{}, [&](const char* map, const TextureMap&, ColorSpace) { desc.maps.emplace_back(map); });
        return resources.materials.add(name, std::make_unique<Material>(desc, resources.store()->built_in));
    });
}

/// A lamp behind a diffuser, seen from the middle of the studio.
struct Softbox {
    vec3 direction;
    vec2 half_size; ///< at distance 1
    vec3 radiance;

    [[nodiscard]] vec3 seen_along(const vec3& ray) const {
        const vec3 forward = glm::normalize(direction);
        const float ahead = glm::dot(ray, forward);
        if (ahead < 0.3F) {
            return vec3(0);
        }
        const vec3 right = glm::normalize(glm::cross(forward, vec3(0, 1, 0)));
        const vec2 place = vec2(glm::dot(ray, right), glm::dot(ray, glm::cross(right, forward))) / ahead;
        const vec2 inside = 1.0F - glm::smoothstep(half_size - 0.08F, half_size + 0.08F, glm::abs(place));
        return radiance * inside.x * inside.y;
    }
};

/// A grey room with a darker floor, with a warm key, a cool fill and two rim lights.
Image studio_panorama() {
    const std::array<Softbox, 4> lamps{{{{-0.75F, 0.65F, 0.6F}, {0.3F, 0.24F}, {3.4F, 3.25F, 3.05F}},
                                        {{1, 0.25F, 0.35F}, {0.22F, 0.45F}, {1.7F, 1.8F, 2}},
                                        {{0.35F, 0.9F, -0.7F}, {0.55F, 0.16F}, {3, 3, 3}},
                                        {{-1, 0.15F, -0.6F}, {0.14F, 0.45F}, {2.2F, 2.2F, 2.3F}}}};
    Image image = Image::blank({256, 128}, PixelFormat::rgba32f);
    parallel_for(image.size.y, [&](std::size_t y) {
        for (std::uint32_t x = 0; x < image.size.x; ++x) {
            const vec2 angles =
                (vec2(x, y) + 0.5F) / static_cast<float>(image.size.y) * std::numbers::pi_v<float>;
            const vec3 ray(-std::cos(angles.x) * std::sin(angles.y), std::cos(angles.y),
                           -std::sin(angles.x) * std::sin(angles.y));
            const vec3 floor = vec3(0.18F, 0.175F, 0.17F) * (1 - 0.6F * ray.y);
            const vec3 walls = vec3(0.42F, 0.43F, 0.45F) * (1 - 0.5F * ray.y);
            vec3 radiance = glm::mix(floor, walls, glm::smoothstep(-0.12F, 0.04F, ray.y));
            for (const Softbox& lamp : lamps) {
                radiance += lamp.seen_along(ray);
            }
            image.set({x, y}, vec4(radiance, 1));
        }
    });
    return image;
}

template <typename T>
Ref<T> find_or_warn(const Registry<T>& registry, const std::string& name, std::string_view kind,
                    const Log& log) {
    Ref<T> found = registry.find(name);
    if (!found && !name.empty()) {
        log(Severity::warning, fmt::format("there is no {} named '{}', so the default is used", kind, name));
    }
    return found;
}

} // namespace

Ref<Texture> Resources::texture_or_default(const std::string& name) {
    const Ref<Texture> found = find_or_warn(textures, name, "texture", store_->device.log());
    return found ? found : default_texture();
}

Ref<MaterialInstance> Resources::material_or_default(const std::string& name) {
    const Ref<MaterialInstance> found =
        find_or_warn(material_instances, name, "material", store_->device.log());
    return found ? found : default_material();
}

Ref<Texture> Resources::default_texture() {
    return built_in(textures, "tessera:checker", [&](const std::string& name) {
        return create_texture(checkerboard(), ColorSpace::srgb, name);
    });
}

Ref<MaterialInstance> Resources::default_material() {
    return built_in(material_instances, "tessera:default", [&](const std::string& name) {
        return create_pbr({.name = name, .base_color = {0.7F, 0.7F, 0.7F, 1}, .double_sided = true});
    });
}

Ref<Geometry> Resources::default_geometry() {
    return built_in(geometries, "tessera:quad", [&](const std::string& name) {
        return create_geometry({.name = name, .mesh = shapes::quad()});
    });
}

Ref<Material> Resources::pbr_material() {
    return built_in_material(*this, "tessera:pbr", false);
}

Ref<Material> Resources::unlit_material() {
    return built_in_material(*this, "tessera:unlit", true);
}

Lighting Resources::studio_lighting() {
    const PlacedLight sun{.light = {.color = {1, 0.96F, 0.9F}, .intensity = 2, .casts_shadows = true},
                          .direction = glm::normalize(vec3(0.62F, -0.75F, -0.42F))};
    return {.environment = built_in(
                environments, "tessera:studio",
                [&](const std::string& name) { return create_environment(studio_panorama(), name); }),
            .lights = {sun}};
}

} // namespace tessera
