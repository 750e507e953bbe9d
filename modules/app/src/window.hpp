#pragma once

#include "tessera/app/options.hpp"

#include <utility>

struct GLFWwindow;

namespace tessera::app {

/// A GLFW window, and GLFW itself for as long as the window lives. Sizes and positions are in pixels.
class Window {
public:
    explicit Window(const AppDesc& desc);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    [[nodiscard]] static std::vector<const char*> surface_extensions();
    [[nodiscard]] VkSurfaceKHR create_surface(VkInstance instance) const;

    /// Waits up to `seconds` for something to happen, and gives the events since the last call.
    [[nodiscard]] std::vector<Event> poll(double seconds);
    /// Whether the window has lost its contents since the last call.
    [[nodiscard]] bool take_damage() { return std::exchange(damaged_, false); }
    [[nodiscard]] bool should_close() const;
    /// Zero while it is minimised or hidden.
    [[nodiscard]] uvec2 size() const;
    [[nodiscard]] float scale() const;

    void set_visible(bool visible);
    void set_title(const std::string& title);
    void set_fullscreen(bool fullscreen);
    void lock_cursor(bool locked);
    [[nodiscard]] static const char* clipboard();
    static void set_clipboard(const char* text);

private:
    static Window& of(GLFWwindow* handle);
    void listen();
    [[nodiscard]] vec2 to_pixels(double x, double y) const;
    void poll_gamepad();

    GLFWwindow* handle_ = nullptr;
    std::vector<Event> events_;
    std::optional<vec2> cursor_; ///< none when the next position does not follow from the last
    Input gamepad_;              ///< as last reported
    bool damaged_ = true;
    ivec2 windowed_position_{0};
    ivec2 windowed_size_{0};
};

} // namespace tessera::app
