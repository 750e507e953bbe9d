#include "tessera/app/input.hpp"

#include "keys.hpp"

namespace tessera {

vec2 Input::drag(Key button) const {
    return app::is_mouse_button(button) ? drags_[app::distance(Key::mouse_left, button)] : vec2(0);
}

void Input::begin_frame() {
    pressed_.reset();
    released_.reset();
    delta_ = wheel_ = vec2(0);
    drags_.fill(vec2(0));
    text_.clear();
    dropped_.clear();
}

void Input::apply(const Event& event) {
    std::visit([this](const auto& kind) { take(kind); }, event);
}

void Input::take(const KeyEvent& event) {
    const auto key = static_cast<std::size_t>(event.key);
    if (down_[key] != event.down) {
        down_[key] = event.down;
        (event.down ? pressed_ : released_).set(key);
    }
}

void Input::take(const MouseMoveEvent& event) {
    position_ = event.position;
    delta_ += event.delta;
    for (int button = 0; button < static_cast<int>(drags_.size()); ++button) {
        drags_[button] += is_down(app::after(Key::mouse_left, button)) ? event.delta : vec2(0);
    }
}

} // namespace tessera
