#pragma once

#include "tessera/app/input.hpp"

#include <imgui.h>

#include <map>
#include <memory>
#include <span>

namespace tessera::app {

/// Dear ImGui's context. It is fed from our events and not from GLFW's, so scripts can drive it too.
class Ui {
public:
    explicit Ui(bool has_window);

    void begin_frame(std::span<const Event> events, uvec2 size, float scale, double seconds);
    /// Whether an event of this frame is the interface's alone.
    [[nodiscard]] static bool takes(const Event& event);
    static void ignore_mouse(bool ignore);
    /// Shows the errors centred under a point, and removes those that the user closes.
    static void show_errors(std::map<std::string, std::string>& errors, vec2 top_center, float width);
    [[nodiscard]] static ImDrawData& end_frame();

private:
    void feed(const Event& event);

    std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context_;
    Input keys_; ///< all of them, taken or not
    float scale_ = 1;
};

} // namespace tessera::app
