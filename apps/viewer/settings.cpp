// The panels for how the picture is drawn, and for what that costs.

#include "command_line.hpp"
#include "options.hpp"
#include "panels.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <numeric>

namespace tessera::viewer {
namespace {

template <typename Enum>
bool choose_enum(const char* label, Enum& value, const char* names) {
    auto index = static_cast<std::size_t>(value);
    const bool changed = choose(label, index, split_names(names));
    value = static_cast<Enum>(index);
    return changed;
}

bool edit_sun(PlacedLight& sun) {
    const vec3 to_sun = -glm::normalize(sun.direction);
    float azimuth = std::atan2(to_sun.x, to_sun.z);
    float elevation = std::asin(to_sun.y);
    bool moved = ImGui::SliderAngle("Azimuth", &azimuth, -180, 180);
    moved |= ImGui::SliderAngle("Elevation", &elevation, -89, 89);
    if (moved) {
        sun.direction = -vec3(std::sin(azimuth) * std::cos(elevation), std::sin(elevation),
                              std::cos(azimuth) * std::cos(elevation));
    }
    return edit_light(sun.light) || moved;
}

bool edit_lighting(Viewer& viewer) {
    const std::filesystem::path& file = viewer.options().environment;
    ImGui::SeparatorText("Environment");
    ImGui::TextDisabled("%s",
                        file.empty() ? "Studio; drop an .hdr or .exr to change it" : file.filename().c_str());
    if (!file.empty() && ImGui::Button("Back to the studio")) {
        viewer.use_studio_lighting();
    }
    Lighting& lighting = viewer.app().scene().lighting;
    Background& background = viewer.camera().background;
    bool changed = ImGui::SliderFloat("Strength", &lighting.environment_intensity, 0, 4, "%.2f");
    if (vec3 color = background.color; edit_color("Background", color)) {
        background.color = {color, 1};
        changed = true;
    }
    changed |= ImGui::Checkbox("Show the sky", &background.sky);
    if (!lighting.lights.empty()) {
        ImGui::SeparatorText("Sun");
        changed |= edit_sun(lighting.lights.front());
    }
    return changed;
}

bool edit_quality(RenderSettings& settings) {
    ImGui::SeparatorText("Drawing");
    bool changed = choose_enum("Debug view", settings.debug_view, cli::debug_view_names);
    changed |= choose_enum("Rasteriser", settings.raster, cli::raster_names);
    changed |= choose_enum("Anti-aliasing", settings.anti_aliasing, cli::anti_aliasing_names);
    if (int samples = static_cast<int>(settings.samples.value_or(samples_in_a_still)); ImGui::SliderInt(
            "Samples", &samples, 1, 256, "%d", ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp)) {
        settings.samples = samples;
        changed = true;
    }
    changed |= ImGui::Checkbox("Shadows", &settings.shadows);
    ImGui::SameLine();
    changed |= ImGui::Checkbox("LOD", &settings.lod);
    ImGui::SameLine();
    return ImGui::Checkbox("Culling", &settings.culling) || changed;
}

bool edit_variant(ModelInstance& model) {
    std::optional<std::uint32_t> variant = model.variant();
    const std::vector<std::string>& names = model.model()->data.variants;
    if (names.empty() || !choose_optional("Variant", variant, "Default", names)) {
        return false;
    }
    model.set_variant(variant);
    return true;
}

/// A name on the left and a value on the right, over a bar that fills `share` of the line.
void draw_figure(const std::string& name, const std::string& value, double share = 0) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::GetWindowDrawList()->AddRectFilled(
        corner, {corner.x + width * static_cast<float>(share), corner.y + ImGui::GetTextLineHeight()},
        ImGui::GetColorU32(ImGuiCol_Header));
    ImGui::TextUnformatted(name.c_str());
    ImGui::SameLine(ImGui::GetCursorPosX() + width - ImGui::CalcTextSize(value.c_str()).x);
    ImGui::TextDisabled("%s", value.c_str());
}

void draw_memory(App& app) {
    const auto mebibytes = [](std::uint64_t bytes) {
        return fmt::format("{:.1f} MiB", static_cast<double>(bytes) / (1U << 20U));
    };
    const Resources& resources = app.resources();
    ImGui::SeparatorText("GPU memory");
    draw_figure("Geometry", mebibytes(resources.geometries.stats().gpu_bytes));
    draw_figure("Textures", mebibytes(resources.textures.stats().gpu_bytes));
    draw_figure("Environments", mebibytes(resources.environments.stats().gpu_bytes));
    draw_figure("All, with the frame's own", mebibytes(app.renderer().device().allocated_bytes()));
}

void draw_pass_times(std::vector<graph::PassTime> passes) {
    std::ranges::sort(passes, std::greater(), &graph::PassTime::milliseconds);
    const double total = std::transform_reduce(passes.begin(), passes.end(), 0.0, std::plus(),
                                               std::mem_fn(&graph::PassTime::milliseconds));
    ImGui::SeparatorText("Time for one sample");
    draw_figure("All passes", fmt::format("{:.2f} ms", total));
    for (const graph::PassTime& pass : passes) {
        draw_figure(pass.name, fmt::format("{:.2f} ms", pass.milliseconds),
                    total > 0 ? pass.milliseconds / total : 0);
    }
}

} // namespace

bool choose(const char* label, std::size_t& index, const std::vector<std::string>& names) {
    const std::size_t before = index;
    if (ImGui::BeginCombo(label, names.at(index).c_str())) {
        for (std::size_t item = 0; item < names.size(); ++item) {
            ImGui::PushID(static_cast<int>(item));
            index = ImGui::Selectable(names[item].c_str(), item == before) ? item : index;
            ImGui::PopID();
        }
        ImGui::EndCombo();
    }
    return index != before;
}

bool choose_optional(const char* label, std::optional<std::uint32_t>& index, const char* none,
                     std::vector<std::string> names) {
    for (std::size_t item = 0; item < names.size(); ++item) {
        names[item] = names[item].empty() ? std::to_string(item) : names[item];
    }
    names.insert(names.begin(), none);
    std::size_t row = index ? *index + 1 : 0;
    const bool changed = choose(label, row, names);
    index = row > 0 ? std::optional(static_cast<std::uint32_t>(row - 1)) : std::nullopt;
    return changed;
}

void draw_settings(Viewer& viewer) {
    RenderSettings& settings = viewer.app().scene().settings;
    ImGui::SeparatorText("Camera");
    bool changed = ImGui::SliderFloat("Exposure", &settings.exposure, -6, 6, "%+.1f EV");
    changed |= choose_enum("Tone map", settings.tone_map, cli::tone_map_names);
    changed |= ImGui::SliderFloat("Field of view", &viewer.camera().projection.fov_degrees, 5, 120,
                                  "%.0f deg", ImGuiSliderFlags_AlwaysClamp);
    changed |= edit_lighting(viewer);
    changed |= edit_quality(settings);
    changed |= viewer.model() != nullptr && edit_variant(*viewer.model());
    if (changed) {
        viewer.app().redraw();
    }
}

void draw_statistics(Viewer& viewer) {
    App& app = viewer.app();
    if (ImGui::IsWindowAppearing()) {
        app.redraw(); // passes are timed only while this panel shows
    }
    ImGui::SeparatorText("Device");
    ImGui::TextWrapped("%s", app.renderer().device().info().name.c_str());
    if (const LoadTimes& load = viewer.load_times(); load.total_ms > 0) {
        draw_figure("Loading and refining", fmt::format("{:.0f} ms", load.total_ms));
        draw_figure("Worst frame meanwhile", fmt::format("{:.0f} ms", load.worst_frame_ms));
    }
    draw_memory(app);
    draw_pass_times(app.pass_times());
}

} // namespace tessera::viewer
