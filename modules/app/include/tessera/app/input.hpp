#pragma once

#include "tessera/core/math.hpp"

#include <array>
#include <bitset>
#include <filesystem>
#include <string>
#include <variant>
#include <vector>

namespace tessera {

// clang-format off
/// Anything that is either down or up. Keys are named for their place on a US keyboard.
enum class Key : std::uint8_t {
    a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z,
    digit0, digit1, digit2, digit3, digit4, digit5, digit6, digit7, digit8, digit9,
    f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12,
    space, escape, enter, tab, backspace, insert, del, right, left, down, up, page_up, page_down, home, end,
    apostrophe, comma, minus, period, slash, semicolon, equal, left_bracket, backslash, right_bracket, grave,
    left_shift, left_control, left_alt, left_super, right_shift, right_control, right_alt, right_super,
    keypad0, keypad1, keypad2, keypad3, keypad4, keypad5, keypad6, keypad7, keypad8, keypad9, keypad_enter,
    mouse_left, mouse_right, mouse_middle, mouse_back, mouse_forward,
    pad_a, pad_b, pad_x, pad_y, pad_left_bumper, pad_right_bumper, pad_back, pad_start, pad_guide,
    pad_left_thumb, pad_right_thumb, pad_up, pad_right, pad_down, pad_left
};
// clang-format on

/// A gamepad's sticks go from -1 to 1, rightwards and downwards, and its triggers from 0 to 1.
enum class Axis : std::uint8_t { left_x, left_y, right_x, right_y, left_trigger, right_trigger };

inline constexpr std::size_t key_count = static_cast<std::size_t>(Key::pad_left) + 1;
inline constexpr std::size_t axis_count = static_cast<std::size_t>(Axis::right_trigger) + 1;

struct KeyEvent {
    Key key = Key::space;
    bool down = true;
};

/// In pixels from the window's top left, whatever the display's scale.
struct MouseMoveEvent {
    vec2 position{0};
    vec2 delta{0}; ///< of the hand: locking or freeing the cursor adds nothing
};

struct WheelEvent {
    vec2 notches{0}; ///< y is positive away from the user
};

struct TextEvent {
    char32_t character = 0;
};

struct AxisEvent {
    Axis axis = Axis::left_x;
    float value = 0;
};

struct DropEvent {
    std::vector<std::filesystem::path> files;
};

using Event = std::variant<KeyEvent, MouseMoveEvent, WheelEvent, TextEvent, AxisEvent, DropEvent>;

/// The state of the devices, and what changed since the last frame.
class Input {
public:
    [[nodiscard]] bool is_down(Key key) const { return down_[static_cast<std::size_t>(key)]; }
    /// A tap that is shorter than a frame is both pressed and released.
    [[nodiscard]] bool was_pressed(Key key) const { return pressed_[static_cast<std::size_t>(key)]; }
    [[nodiscard]] bool was_released(Key key) const { return released_[static_cast<std::size_t>(key)]; }
    [[nodiscard]] bool shift() const { return is_down(Key::left_shift) || is_down(Key::right_shift); }
    [[nodiscard]] bool control() const { return is_down(Key::left_control) || is_down(Key::right_control); }

    [[nodiscard]] vec2 mouse_position() const { return position_; }
    [[nodiscard]] vec2 mouse_delta() const { return delta_; }
    /// The part of the delta during which a mouse button was down.
    [[nodiscard]] vec2 drag(Key button) const;
    [[nodiscard]] vec2 wheel() const { return wheel_; }
    [[nodiscard]] const std::u32string& text() const { return text_; }
    [[nodiscard]] float axis(Axis axis) const { return axes_[static_cast<std::size_t>(axis)]; }
    /// Two keys as an axis: -1, 0 or 1.
    [[nodiscard]] float axis(Key less, Key more) const {
        return (is_down(more) ? 1.0F : 0.0F) - (is_down(less) ? 1.0F : 0.0F);
    }
    [[nodiscard]] const std::vector<std::filesystem::path>& dropped_files() const { return dropped_; }

    /// App calls these.
    void begin_frame();
    void apply(const Event& event);

private:
    void take(const KeyEvent& event);
    void take(const MouseMoveEvent& event);
    void take(const WheelEvent& event) { wheel_ += event.notches; }
    void take(const TextEvent& event) { text_ += event.character; }
    void take(const AxisEvent& event) { axes_[static_cast<std::size_t>(event.axis)] = event.value; }
    void take(const DropEvent& event) { dropped_ = event.files; }

    std::bitset<key_count> down_;
    std::bitset<key_count> pressed_;
    std::bitset<key_count> released_;
    vec2 position_{0};
    vec2 delta_{0};
    std::array<vec2, 5> drags_{}; ///< by mouse button
    vec2 wheel_{0};
    std::u32string text_;
    std::array<float, axis_count> axes_{};
    std::vector<std::filesystem::path> dropped_;
};

struct ScriptedEvent {
    std::uint64_t frame = 0;
    Event event;
};

/// Reads lines such as `12 down w`, which docs/app.md describes. Errors name the file and the line.
[[nodiscard]] std::vector<ScriptedEvent> load_script(const std::filesystem::path& path);

} // namespace tessera
