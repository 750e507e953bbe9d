#include "interface.hpp"

#include "command_line.hpp"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

namespace tessera::viewer {
namespace {

// In points.
constexpr float bar_height = 43;
constexpr float side_width = 320;
constexpr float label_width = 100;

constexpr double noticeable_seconds = 0.7;

/// Draws a window that is fixed to a rectangle.
void draw_bar(const char* name, vec2 corner, vec2 size, const std::function<void()>& contents) {
    ImGui::SetNextWindowPos({corner.x, corner.y});
    ImGui::SetNextWindowSize({size.x, size.y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoBackground);
    ImGui::PopStyleVar(2);
    contents();
    ImGui::End();
}

/// A region that scrolls. A height of 0 takes all that is left.
void draw_region(const char* name, float height, const std::function<void()>& contents) {
    if (ImGui::BeginChild(name, {0, height})) {
        ImGui::PushItemWidth(-label_width * ImGui::GetStyle().FontScaleDpi);
        contents();
        ImGui::PopItemWidth();
    }
    ImGui::EndChild();
}

void draw_tab(const char* name, const std::function<void()>& contents) {
    if (ImGui::BeginTabItem(name)) {
        draw_region(name, 0, contents);
        ImGui::EndTabItem();
    }
}

bool tool_button(const char* label, const char* tip) {
    const bool pressed = ImGui::Button(label);
    ImGui::SetItemTooltip("%s", tip);
    ImGui::SameLine();
    return pressed;
}

} // namespace

void Interface::update() {
    take_shortcuts();
    const vec2 window = app_.size();
    const float bar = std::round(bar_height * app_.scale());
    const float side = std::round(side_width * app_.scale());
    const uvec2 taken = shows_panels_ ? uvec2(side, bar) : uvec2(0);
    app_.set_margins({.top = taken.y, .right = taken.x, .bottom = taken.y});
    if (shows_panels_) {
        draw_bar("Tools", {0, 0}, {window.x - side, bar}, [&] { draw_tool_bar(); });
        draw_bar("Side", {window.x - side, 0}, {side, window.y}, [&] { draw_side_bar(); });
        draw_bar("Timeline", {0, window.y - bar}, {window.x - side, bar}, [&] { draw_timeline(); });
    }
    draw_open_dialog();
    draw_notes();
}

void Interface::take_shortcuts() {
    const Input& input = app_.input();
    const std::pair<Key, std::function<void()>> shortcuts[] = {
        {Key::f, [&] { viewer_.frame_selection(); }},
        {Key::escape, [&] { viewer_.select(entt::null); }},
        {Key::space, [&] { viewer_.toggle_playing(); }},
        {Key::tab, [&] { shows_panels_ = !shows_panels_; }},
        {Key::f11, [&] { app_.set_fullscreen(!app_.desc().fullscreen); }},
        {Key::o, [&] { asks_for_file_ = true; }},
        {Key::s, [&] { save_picture(); }},
        {Key::c, [&] { copy_command(); }},
        {Key::q, [&] { app_.quit(); }}};
    for (const auto& [key, action] : shortcuts) {
        if (input.was_pressed(key)) {
            action();
        }
    }
    for (int view = 0; view <= static_cast<int>(DebugView::rasteriser); ++view) {
        if (input.was_pressed(static_cast<Key>(static_cast<int>(Key::digit0) + view))) {
            app_.scene().settings.debug_view = static_cast<DebugView>(view);
            app_.redraw();
        }
    }
}

void Interface::draw_tool_bar() {
    asks_for_file_ |= tool_button("Open", "A model, a map or a panorama (O)");
    if (tool_button("Frame", "Show all of the selection, or of the model (F)")) {
        viewer_.frame_selection();
    }
    if (tool_button("Save picture", "As a PNG in the working folder (S)")) {
        save_picture();
    }
    if (tool_button("Copy command", "The tessera render line for this view (C)")) {
        copy_command();
    }
    const uvec2 size = app_.picture_size();
    const std::string status = fmt::format("{} x {}", size.x, size.y);
    const float room = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(status.c_str()).x;
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(room, 0.0F));
    ImGui::TextDisabled("%s", status.c_str());
}

void Interface::draw_open_dialog() {
    if (std::exchange(asks_for_file_, false)) {
        ImGui::OpenPopup("Open");
    }
    ImGui::SetNextWindowPos({12 * app_.scale(), (bar_height + 12) * app_.scale()});
    if (!ImGui::BeginPopup("Open")) {
        return;
    }
    if (ImGui::IsWindowAppearing()) {
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(480 * app_.scale());
    if (ImGui::InputTextWithHint("##path", "The path of a model, a Tiled map or a panorama", &typed_path_,
                                 ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll)) {
        viewer_.open(typed_path_);
    }
    if (ImGui::IsItemDeactivated()) {
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

void Interface::draw_side_bar() {
    if (!ImGui::BeginTabBar("Panels")) {
        return;
    }
    draw_tab("Scene", [&] {
        draw_region("Tree", ImGui::GetContentRegionAvail().y * 0.4F, [&] { tree_.draw(viewer_); });
        draw_region("Inspector", 0, [&] { draw_inspector(viewer_); });
    });
    draw_tab("Picture", [&] { draw_settings(viewer_); });
    draw_tab("Statistics", [&] { draw_statistics(viewer_); });
    ImGui::EndTabBar();
}

void Interface::draw_timeline() {
    ModelInstance* model = viewer_.model();
    if (model == nullptr || model->model()->data.animations.empty()) {
        ImGui::AlignTextToFramePadding();
        ImGui::TextDisabled(
            "F frames      Tab hides the panels      1 to 6 show debug views, 0 the picture      Q quits");
        return;
    }
    const std::vector<Animation>& clips = model->model()->data.animations;
    if (ImGui::Button(viewer_.is_playing() ? "Pause###play" : "Play###play", {60 * app_.scale(), 0})) {
        viewer_.toggle_playing();
    }
    std::vector<std::string> names(clips.size());
    std::ranges::transform(clips, names.begin(), &Animation::name);
    std::optional<std::uint32_t> clip = model->animation();
    ImGui::SameLine();
    ImGui::SetNextItemWidth(160 * app_.scale());
    if (choose_optional("##animation", clip, "Rest pose", names)) {
        viewer_.choose_animation(clip);
    }

    const float duration = clip ? clips[*clip].duration : 0;
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    ImGui::BeginDisabled(!clip);
    if (float time = model->time();
        ImGui::SliderFloat("##time", &time, 0, duration, fmt::format("%.2f of {:.2f} s", duration).c_str())) {
        model->seek(time);
        app_.redraw();
    }
    ImGui::EndDisabled();
}

void Interface::draw_notes() {
    const auto progress = viewer_.progress();
    const bool has_note = app_.time().elapsed < note_until_;
    if (!progress && !has_note && app_.picture_delay() < noticeable_seconds) {
        return;
    }
    app_.stay_awake();
    const vec2 picture = app_.picture_size();
    ImGui::SetNextWindowPos({picture.x / 2, picture.y - 16 * app_.scale()}, ImGuiCond_Always, {0.5F, 1});
    ImGui::Begin("Note", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs |
                     ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::TextUnformatted(
        (progress ? "Loading " + progress->first : (has_note ? note_ : "Compiling shaders and drawing"))
            .c_str());
    if (progress) {
        ImGui::ProgressBar(progress->second, {320 * app_.scale(), 6 * app_.scale()}, "");
    }
    ImGui::End();
}

void Interface::save_picture() {
    try {
        tell("Saved " + viewer_.save_picture().string());
    } catch (const std::runtime_error& error) {
        app_.show_error("save", error.what());
    }
}

void Interface::copy_command() {
    const std::string line = command_line(viewer_.current_options());
    ImGui::SetClipboardText(line.c_str());
    fmt::print("{}\n", line); // an X11 clipboard is emptied when its owner quits
    std::fflush(stdout);
    tell("Copied the tessera render line");
}

void Interface::tell(std::string note) {
    constexpr double seconds = 3;
    note_ = std::move(note);
    note_until_ = app_.time().elapsed + seconds;
}

} // namespace tessera::viewer
