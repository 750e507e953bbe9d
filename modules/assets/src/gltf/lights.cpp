#include "gltf/parts.hpp"
#include "text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera::gltf {
namespace {

ModelData::Light::Kind read_kind(const Json& type) {
    constexpr std::array<std::string_view, 3> names{"directional", "point", "spot"};
    const auto* found = std::ranges::find(names, type.string());
    if (found == names.end()) {
        type.fail(fmt::format("must be directional, point or spot, not \"{}\"", excerpt(type.string())));
    }
    return static_cast<ModelData::Light::Kind>(found - names.begin());
}

} // namespace

void read_lights(const Document& document, ModelData& model) {
    for (const Json& json : document["extensions"]["KHR_lights_punctual"]["lights"].items()) {
        ModelData::Light light{.name = std::string(json["name"].string("")),
                               .kind = read_kind(json["type"]),
                               .color = glm::max(json["color"].vector(vec3(1)), 0.0F),
                               .intensity = std::max(json["intensity"].real(1), 0.0F)};
        if (const float range = json["range"].real(0); range > 0) {
            light.range = range;
        }
        const Json spot = json["spot"];
        light.outer_cone =
            std::clamp(spot["outerConeAngle"].real(light.outer_cone), 0.0F, glm::radians(90.0F));
        light.inner_cone = std::clamp(spot["innerConeAngle"].real(0), 0.0F, light.outer_cone);
        model.lights.push_back(std::move(light));
    }
}

} // namespace tessera::gltf
