#include "panels.hpp"

#include <glm/gtc/quaternion.hpp>
#include <imgui.h>

#include <algorithm>

namespace tessera::viewer {
namespace {

bool edit_transform(Transform& transform, float metres_per_pixel) {
    Pose pose = transform.pose();
    vec3 degrees = glm::degrees(glm::eulerAngles(pose.rotation)) + 0.0F; // adding 0 turns -0 into 0
    const vec3 before = degrees;
    bool changed = ImGui::DragScalarN("Position", ImGuiDataType_Double, &pose.position, 3, metres_per_pixel,
                                      nullptr, nullptr, "%.3f");
    if (ImGui::DragFloat3("Rotation", &degrees.x, 0.5F, 0, 0, "%.1f")) {
        // A turn on top of the old one, as Euler angles fold back at a quarter turn about y.
        pose.rotation = glm::normalize(quat(glm::radians(degrees - before)) * pose.rotation);
        changed = true;
    }
    changed |= ImGui::DragFloat3("Scale", &pose.scale.x, 0.005F);
    if (changed) {
        transform.set_pose(pose);
    }
    return changed;
}

/// `clearcoat_roughness` becomes `Clearcoat roughness`.
std::string label_of(std::string name) {
    std::ranges::replace(name, '_', ' ');
    name.front() = static_cast<char>(std::toupper(name.front()));
    return name;
}

bool edit_value(const std::string& name, ParameterValue& value) {
    const std::string label = label_of(name);
    if (auto* color = std::get_if<vec4>(&value)) {
        vec3 rgb = *color;
        bool changed = edit_color(label.c_str(), rgb);
        changed |= ImGui::SliderFloat("Alpha", &color->a, 0, 1, "%.2f");
        *color = {rgb, color->a};
        return changed;
    }
    if (auto* color = std::get_if<vec3>(&value)) {
        return edit_color(label.c_str(), *color);
    }
    if (name == "metallic" || name.ends_with("roughness")) {
        return ImGui::SliderFloat(label.c_str(), &std::get<float>(value), 0, 1, "%.2f");
    }
    return ImGui::DragFloat(label.c_str(), &std::get<float>(value), 0.005F, 0, FLT_MAX, "%.2f");
}

bool edit_parameters(MaterialInstance& material, std::initializer_list<const char*> names) {
    bool changed = false;
    for (const char* name : names) {
        if (ParameterValue value = material.get(name); edit_value(name, value)) {
            material.set(name, value);
            changed = true;
        }
    }
    return changed;
}

/// Models and the showcase use only the built-in material.
bool edit_material(MaterialInstance& material) {
    bool changed = edit_parameters(material, {"base_color", "metallic", "roughness", "emissive"});
    RenderState state = material.state();
    auto mode = static_cast<std::size_t>(state.alpha_mode);
    bool restated = choose("Alpha mode", mode, {"opaque", "mask", "blend"});
    restated |= ImGui::Checkbox("Double-sided", &state.double_sided);
    if (restated) {
        state.alpha_mode = static_cast<AlphaMode>(mode);
        material.set_state(state);
    }
    if (ImGui::TreeNodeEx("More", ImGuiTreeNodeFlags_NoTreePushOnOpen)) {
        changed |= edit_parameters(material, {"normal_scale", "ior", "specular", "clearcoat", "sheen_color",
                                              "sheen_roughness", "transmission", "thickness", "iridescence",
                                              "anisotropy"});
    }
    return changed || restated;
}

bool edit_mesh(EntityRegistry& registry, Entity entity) {
    MeshRenderer mesh = registry.get<MeshRenderer>(entity);
    ImGui::SeparatorText("Mesh");
    bool changed = ImGui::Checkbox("Visible", &mesh.visible);
    ImGui::SameLine();
    changed |= ImGui::Checkbox("Shadow", &mesh.casts_shadows);
    ImGui::SameLine();
    ImGui::TextDisabled("%s triangles", std::to_string(mesh.geometry->triangle_count()).c_str());
    if (changed) {
        registry.replace<MeshRenderer>(entity, mesh);
    }
    ImGui::SeparatorText("Material");
    return edit_material(mesh.material ? *mesh.material : *mesh.geometry->material()) || changed;
}

} // namespace

bool edit_color(const char* label, vec3& linear) {
    vec3 encoded = linear_to_srgb(linear);
    if (!ImGui::ColorEdit3(label, &encoded.x, ImGuiColorEditFlags_DisplayHex)) {
        return false;
    }
    linear = srgb_to_linear(encoded);
    return true;
}

bool edit_light(Light& light) {
    bool changed = edit_color("Colour", light.color);
    changed |= ImGui::DragFloat("Intensity", &light.intensity, 0.01F * std::max(light.intensity, 1.0F), 0,
                                FLT_MAX, "%.2f");
    if (light.type != LightType::directional) {
        changed |= ImGui::DragFloat("Range", &light.range, 0.02F, 0, FLT_MAX, "%.2f m");
    }
    if (light.type == LightType::spot) {
        changed |=
            ImGui::DragFloatRange2("Cone", &light.inner_degrees, &light.outer_degrees, 0.2F, 0, 90, "%.0f");
    }
    return ImGui::Checkbox("Casts shadows", &light.casts_shadows) || changed;
}

void draw_inspector(Viewer& viewer) {
    Scene& scene = viewer.app().scene();
    const Entity entity = viewer.selection();
    ImGui::SeparatorText(entity == entt::null ? "Nothing selected" : "Transform");
    if (entity == entt::null) {
        ImGui::TextDisabled("Click an object to select and edit it.\n\n"
                            "Drag to orbit, right-drag to pan,\nand scroll to zoom.\n\n"
                            "Drop a model or an .hdr panorama\non the window to open it.");
        return;
    }
    const Bounds bounds = scene.bounds();
    bool changed =
        edit_transform(scene.transform(entity),
                       bounds.empty() ? 0.01F : static_cast<float>(glm::length(bounds.size()) / 1000));
    if (scene.registry().all_of<MeshRenderer>(entity)) {
        changed |= edit_mesh(scene.registry(), entity);
    }
    if (auto* light = scene.registry().try_get<Light>(entity)) {
        ImGui::SeparatorText("Light");
        changed |= edit_light(*light);
    }
    if (changed) {
        viewer.app().redraw();
    }
}

} // namespace tessera::viewer
