#pragma once

#include "tessera/app/input.hpp"

#include <imgui.h>

#include <optional>

/// What scripts, GLFW and ImGui call each key.
namespace tessera::app {

[[nodiscard]] constexpr Key after(Key first, int steps) {
    return static_cast<Key>(static_cast<int>(first) + steps);
}

[[nodiscard]] constexpr int distance(Key from, Key to) {
    return static_cast<int>(to) - static_cast<int>(from);
}

[[nodiscard]] constexpr bool is_mouse_button(Key key) {
    return key >= Key::mouse_left && key < Key::pad_a;
}

[[nodiscard]] std::optional<Key> key_named(std::string_view name);
[[nodiscard]] std::optional<Axis> axis_named(std::string_view name);
/// These two are for the keyboard alone.
[[nodiscard]] std::optional<Key> key_from_glfw(int code);
[[nodiscard]] ImGuiKey to_imgui(Key key);

} // namespace tessera::app
