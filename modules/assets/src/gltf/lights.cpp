#include "gltf/codes.hpp"
#include "gltf/parts.hpp"

#include <algorithm>

namespace tessera::gltf {

void read_lights(const Document& document, ModelData& model) {
    for (const Json& json : document["extensions"]["KHR_lights_punctual"]["lights"].items()) {
        ModelData::Light light{.name = std::string(json["name"].string("")),
                               .kind =
                                   static_cast<ModelData::Light::Kind>(json["type"].choice(light_kind_names)),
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
