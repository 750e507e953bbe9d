#include "keys.hpp"

#include <GLFW/glfw3.h>

#include <sstream>

namespace tessera::app {
namespace {

/// Keys that follow each other in all three numberings.
struct Run {
    Key first;
    Key last;
    int glfw;
    ImGuiKey imgui;
};

constexpr Run runs[] = {{Key::a, Key::z, GLFW_KEY_A, ImGuiKey_A},
                        {Key::digit0, Key::digit9, GLFW_KEY_0, ImGuiKey_0},
                        {Key::f1, Key::f12, GLFW_KEY_F1, ImGuiKey_F1},
                        {Key::space, Key::space, GLFW_KEY_SPACE, ImGuiKey_Space},
                        {Key::escape, Key::escape, GLFW_KEY_ESCAPE, ImGuiKey_Escape},
                        {Key::enter, Key::enter, GLFW_KEY_ENTER, ImGuiKey_Enter},
                        {Key::tab, Key::tab, GLFW_KEY_TAB, ImGuiKey_Tab},
                        {Key::backspace, Key::backspace, GLFW_KEY_BACKSPACE, ImGuiKey_Backspace},
                        {Key::insert, Key::del, GLFW_KEY_INSERT, ImGuiKey_Insert},
                        {Key::right, Key::right, GLFW_KEY_RIGHT, ImGuiKey_RightArrow},
                        {Key::left, Key::left, GLFW_KEY_LEFT, ImGuiKey_LeftArrow},
                        {Key::down, Key::down, GLFW_KEY_DOWN, ImGuiKey_DownArrow},
                        {Key::up, Key::up, GLFW_KEY_UP, ImGuiKey_UpArrow},
                        {Key::page_up, Key::end, GLFW_KEY_PAGE_UP, ImGuiKey_PageUp},
                        {Key::apostrophe, Key::apostrophe, GLFW_KEY_APOSTROPHE, ImGuiKey_Apostrophe},
                        {Key::comma, Key::slash, GLFW_KEY_COMMA, ImGuiKey_Comma},
                        {Key::semicolon, Key::semicolon, GLFW_KEY_SEMICOLON, ImGuiKey_Semicolon},
                        {Key::equal, Key::equal, GLFW_KEY_EQUAL, ImGuiKey_Equal},
                        {Key::left_bracket, Key::right_bracket, GLFW_KEY_LEFT_BRACKET, ImGuiKey_LeftBracket},
                        {Key::grave, Key::grave, GLFW_KEY_GRAVE_ACCENT, ImGuiKey_GraveAccent},
                        {Key::left_shift, Key::left_shift, GLFW_KEY_LEFT_SHIFT, ImGuiKey_LeftShift},
                        {Key::left_control, Key::left_control, GLFW_KEY_LEFT_CONTROL, ImGuiKey_LeftCtrl},
                        {Key::left_alt, Key::left_super, GLFW_KEY_LEFT_ALT, ImGuiKey_LeftAlt},
                        {Key::right_shift, Key::right_shift, GLFW_KEY_RIGHT_SHIFT, ImGuiKey_RightShift},
                        {Key::right_control, Key::right_control, GLFW_KEY_RIGHT_CONTROL, ImGuiKey_RightCtrl},
                        {Key::right_alt, Key::right_super, GLFW_KEY_RIGHT_ALT, ImGuiKey_RightAlt},
                        {Key::keypad0, Key::keypad9, GLFW_KEY_KP_0, ImGuiKey_Keypad0},
                        {Key::keypad_enter, Key::keypad_enter, GLFW_KEY_KP_ENTER, ImGuiKey_KeypadEnter}};

template <typename Enum>
std::optional<Enum> find_name(const char* names, std::string_view name) {
    std::istringstream words(names);
    int index = 0;
    for (std::string word; words >> word; ++index) {
        if (word == name) {
            return static_cast<Enum>(index);
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Key> key_named(std::string_view name) {
    return find_name<Key>(R"(
    a b c d e f g h i j k l m n o p q r s t u v w x y z
    digit0 digit1 digit2 digit3 digit4 digit5 digit6 digit7 digit8 digit9
    f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12
    space escape enter tab backspace insert del right left down up page_up page_down home end
    apostrophe comma minus period slash semicolon equal left_bracket backslash right_bracket grave
    left_shift left_control left_alt left_super right_shift right_control right_alt right_super
    keypad0 keypad1 keypad2 keypad3 keypad4 keypad5 keypad6 keypad7 keypad8 keypad9 keypad_enter
    mouse_left mouse_right mouse_middle mouse_back mouse_forward
    pad_a pad_b pad_x pad_y pad_left_bumper pad_right_bumper pad_back pad_start pad_guide
    pad_left_thumb pad_right_thumb pad_up pad_right pad_down pad_left)",
                          name);
}

std::optional<Axis> axis_named(std::string_view name) {
    return find_name<Axis>("left_x left_y right_x right_y left_trigger right_trigger", name);
}

std::optional<Key> key_from_glfw(int code) {
    for (const Run& run : runs) {
        if (code >= run.glfw && code <= run.glfw + distance(run.first, run.last)) {
            return after(run.first, code - run.glfw);
        }
    }
    return std::nullopt;
}

ImGuiKey to_imgui(Key key) {
    for (const Run& run : runs) {
        if (key >= run.first && key <= run.last) {
            return static_cast<ImGuiKey>(run.imgui + distance(run.first, key));
        }
    }
    return ImGuiKey_None;
}

} // namespace tessera::app
