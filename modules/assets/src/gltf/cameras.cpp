#include "gltf/parts.hpp"

#include <fmt/format.h>

#include <numbers>

namespace tessera::gltf {
namespace {

ModelData::Camera read_camera(const Json& json) {
    constexpr std::array<std::string_view, 2> types{"perspective", "orthographic"};
    const std::string_view type = types[json["type"].choice(types)];
    const Json lens = json[type];
    ModelData::Camera camera{.name = std::string(json["name"].string("")),
                             .orthographic = type == "orthographic",
                             .near = lens["znear"].real(0)};
    if (lens["zfar"]) {
        camera.far = lens["zfar"].real(0);
    }
    if (camera.orthographic) {
        camera.half_size = {lens["xmag"].real(0), lens["ymag"].real(0)};
        return camera;
    }
    camera.vertical_fov = lens["yfov"].real(0);
    if (const float aspect = lens["aspectRatio"].real(0); aspect > 0) {
        camera.aspect = aspect;
    }
    return camera;
}

bool can_project(const ModelData::Camera& camera) {
    if (camera.orthographic) {
        return camera.half_size.x != 0 && camera.half_size.y != 0 && camera.near >= 0 &&
               camera.far > camera.near && camera.far <= std::numeric_limits<float>::max();
    }
    return camera.vertical_fov > 0 && camera.vertical_fov < std::numbers::pi_v<float> && camera.near > 0 &&
           camera.far > camera.near;
}

} // namespace

void read_cameras(Document& document, ModelData& model) {
    for (const Json& json : document["cameras"].items()) {
        ModelData::Camera camera = read_camera(json);
        // Most users of a model never look through its cameras, so a useless one does not refuse the file.
        if (!can_project(camera)) {
            document.warn(
                fmt::format("cameras[{}] has no usable field of view or clip planes, and gets ordinary ones",
                            model.cameras.size()));
            camera = {.name = camera.name, .vertical_fov = glm::radians(45.0F), .near = 0.01F};
        }
        model.cameras.push_back(std::move(camera));
    }
}

} // namespace tessera::gltf
