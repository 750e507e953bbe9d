#include "ui.hpp"

#include "keys.hpp"
#include "window.hpp"

namespace tessera::app {
namespace {

#include "font.inc"

void set_colors(ImGuiStyle& style) {
    const auto paint = [&](std::uint32_t rgb, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) {
            style.Colors[part] = ImColor(IM_COL32(rgb >> 16U, (rgb >> 8U) & 0xFFU, rgb & 0xFFU, 0xFF));
        }
    };
    paint(0xE4E7EB, {ImGuiCol_Text});
    paint(0x8B939E, {ImGuiCol_TextDisabled});
    paint(0x191C21, {ImGuiCol_WindowBg, ImGuiCol_MenuBarBg, ImGuiCol_ScrollbarBg, ImGuiCol_Tab});
    paint(0x20242B, {ImGuiCol_PopupBg, ImGuiCol_TitleBg});
    paint(0x2A2F38, {ImGuiCol_FrameBg, ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TitleBgActive,
                     ImGuiCol_TabSelected});
    paint(0x343B46, {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_ScrollbarGrab, ImGuiCol_HeaderHovered,
                     ImGuiCol_TabHovered, ImGuiCol_ResizeGrip});
    paint(0x424B59, {ImGuiCol_ButtonHovered, ImGuiCol_FrameBgActive});
    paint(0x1F5C69, {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive, ImGuiCol_TextSelectedBg,
                     ImGuiCol_CheckboxSelectedBg});
    paint(0x2A8799, {ImGuiCol_SliderGrab, ImGuiCol_PlotHistogram});
    paint(0x5CC8D7, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_TabSelectedOverline});
}

ImGuiStyle make_style(float scale) {
    ImGuiStyle style;
    set_colors(style);
    style.WindowPadding = {12, 10};
    style.FramePadding = {7, 4};
    style.ItemSpacing = {8, 5};
    style.WindowRounding = style.PopupRounding = 6;
    style.FrameRounding = style.GrabRounding = style.TabRounding = 4;
    style.IndentSpacing = 14;
    style.ScrollbarSize = 11;
    style.SeparatorTextBorderSize = 1;
    style.SeparatorTextPadding.x = 0;
    style.ScaleAllSizes(scale);
    style.FontSizeBase = 15;
    style.FontScaleDpi = scale;
    return style;
}

} // namespace

Ui::Ui(bool has_window) : context_(ImGui::CreateContext(), ImGui::DestroyContext) {
    ImGui::SetCurrentContext(context_.get());
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
    ImGui::GetStyle() = make_style(scale_);

    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    io.Fonts->AddFontFromMemoryTTF(const_cast<unsigned char*>(font), sizeof font, 0, &config);
    if (has_window) {
        ImGuiPlatformIO& platform = ImGui::GetPlatformIO();
        platform.Platform_GetClipboardTextFn = [](ImGuiContext*) { return Window::clipboard(); };
        platform.Platform_SetClipboardTextFn = [](ImGuiContext*, const char* text) {
            Window::set_clipboard(text);
        };
    }
}

void Ui::begin_frame(std::span<const Event> events, uvec2 size, float scale, double seconds) {
    ImGui::SetCurrentContext(context_.get());
    if (std::exchange(scale_, scale) != scale) {
        ImGui::GetStyle() = make_style(scale);
    }
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {static_cast<float>(size.x), static_cast<float>(size.y)};
    io.DeltaTime = std::max(static_cast<float>(seconds), 1e-5F);
    keys_.begin_frame();
    for (const Event& event : events) {
        feed(event);
    }
    ImGui::NewFrame();
}

void Ui::feed(const Event& event) {
    ImGuiIO& io = ImGui::GetIO();
    keys_.apply(event);
    if (const auto* move = std::get_if<MouseMoveEvent>(&event)) {
        io.AddMousePosEvent(move->position.x, move->position.y);
    } else if (const auto* wheel = std::get_if<WheelEvent>(&event)) {
        io.AddMouseWheelEvent(wheel->notches.x, wheel->notches.y);
    } else if (const auto* text = std::get_if<TextEvent>(&event)) {
        io.AddInputCharacter(text->character);
    } else if (const auto* key = std::get_if<KeyEvent>(&event); key != nullptr && is_mouse_button(key->key)) {
        io.AddMouseButtonEvent(distance(Key::mouse_left, key->key), key->down);
    } else if (key != nullptr) {
        io.AddKeyEvent(ImGuiMod_Ctrl, keys_.control());
        io.AddKeyEvent(ImGuiMod_Shift, keys_.shift());
        io.AddKeyEvent(ImGuiMod_Alt, keys_.is_down(Key::left_alt) || keys_.is_down(Key::right_alt));
        io.AddKeyEvent(to_imgui(key->key), key->down);
    }
}

bool Ui::takes(const Event& event) {
    const ImGuiIO& io = ImGui::GetIO();
    if (const auto* key = std::get_if<KeyEvent>(&event)) {
        // A release always gets through, or a key that was down before would stick.
        return key->down && key->key < Key::pad_a &&
               (is_mouse_button(key->key) ? io.WantCaptureMouse : io.WantCaptureKeyboard);
    }
    return (std::holds_alternative<WheelEvent>(event) && io.WantCaptureMouse) ||
           (std::holds_alternative<TextEvent>(event) && io.WantCaptureKeyboard);
}

void Ui::ignore_mouse(bool ignore) {
    ImGuiConfigFlags& flags = ImGui::GetIO().ConfigFlags;
    flags = ignore ? flags | ImGuiConfigFlags_NoMouse : flags & ~ImGuiConfigFlags_NoMouse;
}

void Ui::show_errors(std::map<std::string, std::string>& errors, vec2 top_center, float width) {
    if (errors.empty()) {
        return;
    }
    const float line = ImGui::GetFontSize();
    ImGui::SetNextWindowPos({top_center.x, top_center.y + line}, ImGuiCond_Always, {0.5F, 0});
    ImGui::SetNextWindowSize({std::min(width - 2 * line, 44 * line), 0});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(0x6E, 0x22, 0x26, 0xFF));
    ImGui::Begin("Errors", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    for (const auto& [subject, message] : errors) {
        ImGui::TextWrapped("%s", message.c_str());
    }
    if (ImGui::SmallButton("Close")) {
        errors.clear();
    }
    ImGui::End();
    ImGui::PopStyleColor();
}

ImDrawData& Ui::end_frame() {
    ImGui::Render();
    return *ImGui::GetDrawData();
}

} // namespace tessera::app
