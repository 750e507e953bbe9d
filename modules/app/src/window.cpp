#include "window.hpp"

#include "keys.hpp"
#include "tessera/app/app.hpp"

#include <GLFW/glfw3.h>

#include <cstdlib>

namespace tessera::app {
namespace {

std::string last_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "the cause is unknown";
}

VKAPI_ATTR VkResult VKAPI_CALL list_surface_extensions(const char* /*layer*/, std::uint32_t* count,
                                                       VkExtensionProperties* list) {
    constexpr VkExtensionProperties surfaces[] = {
        {"VK_KHR_surface"}, {"VK_KHR_xcb_surface"}, {"VK_KHR_wayland_surface"}};
    *count = std::size(surfaces);
    if (list != nullptr) {
        std::ranges::copy(surfaces, list);
    }
    return VK_SUCCESS;
}

/// GLFW refuses to make a surface unless an installed driver offers one. The bundled lavapipe is not
/// installed, so GLFW is told that there are surfaces, and starting the device finds out.
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_vulkan_function(VkInstance instance, const char* name) {
    return std::string_view(name) == "vkEnumerateInstanceExtensionProperties"
               ? reinterpret_cast<PFN_vkVoidFunction>(list_surface_extensions)
               : vkGetInstanceProcAddr(instance, name);
}

/// Sticks rest a little off centre, and GLFW's triggers rest at -1.
float axis_value(Axis axis, float raw) {
    constexpr float dead_zone = 0.15F;
    if (axis >= Axis::left_trigger) {
        return (raw + 1) / 2;
    }
    return std::copysign(std::max(std::abs(raw) - dead_zone, 0.0F) / (1 - dead_zone), raw);
}

} // namespace

Window::Window(const AppDesc& desc) {
    // The bundled lavapipe presents only to X11, which Wayland desktops offer too.
    glfwInitHint(GLFW_PLATFORM, std::getenv("DISPLAY") != nullptr ? GLFW_PLATFORM_X11 : GLFW_ANY_PLATFORM);
    glfwInitVulkanLoader(find_vulkan_function);
    if (glfwInit() == GLFW_FALSE) {
        throw NoDisplay("there is no display to open a window on (" + last_error() +
                        "); --headless needs none");
    }
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    const ivec2 size = desc.size;
    handle_ = glfwCreateWindow(size.x, size.y, desc.title.c_str(), nullptr, nullptr);
    if (handle_ == nullptr) {
        const std::string cause = last_error();
        glfwTerminate();
        throw Error("cannot open a window: " + cause);
    }
    listen();
    set_fullscreen(desc.fullscreen);
}

Window::~Window() {
    glfwTerminate();
}

Window& Window::of(GLFWwindow* handle) {
    return *static_cast<Window*>(glfwGetWindowUserPointer(handle));
}

void Window::listen() {
    glfwSetWindowUserPointer(handle_, this);
    glfwSetKeyCallback(handle_, [](GLFWwindow* handle, int code, int, int action, int) {
        if (const std::optional<Key> key = key_from_glfw(code); key && action != GLFW_REPEAT) {
            of(handle).events_.emplace_back(KeyEvent{*key, action == GLFW_PRESS});
        }
    });
    glfwSetMouseButtonCallback(handle_, [](GLFWwindow* handle, int button, int action, int) {
        if (const Key key = after(Key::mouse_left, button); is_mouse_button(key)) {
            of(handle).events_.emplace_back(KeyEvent{key, action == GLFW_PRESS});
        }
    });
    glfwSetCursorPosCallback(handle_, [](GLFWwindow* handle, double x, double y) {
        Window& window = of(handle);
        const vec2 position = window.to_pixels(x, y);
        window.events_.emplace_back(MouseMoveEvent{position, position - window.cursor_.value_or(position)});
        window.cursor_ = position;
    });
    glfwSetCursorEnterCallback(handle_, [](GLFWwindow* handle, int) { of(handle).cursor_.reset(); });
    glfwSetScrollCallback(handle_, [](GLFWwindow* handle, double x, double y) {
        of(handle).events_.emplace_back(WheelEvent{{x, y}});
    });
    glfwSetCharCallback(handle_, [](GLFWwindow* handle, unsigned character) {
        of(handle).events_.emplace_back(TextEvent{character});
    });
    glfwSetDropCallback(handle_, [](GLFWwindow* handle, int count, const char** paths) {
        of(handle).events_.emplace_back(DropEvent{{paths, paths + count}});
    });
    glfwSetWindowRefreshCallback(handle_, [](GLFWwindow* handle) { of(handle).damaged_ = true; });
}

vec2 Window::to_pixels(double x, double y) const {
    ivec2 points;
    ivec2 pixels;
    glfwGetWindowSize(handle_, &points.x, &points.y);
    glfwGetFramebufferSize(handle_, &pixels.x, &pixels.y);
    return vec2(x, y) * vec2(pixels) / vec2(glm::max(points, 1));
}

std::vector<const char*> Window::surface_extensions() {
    std::uint32_t count = 0;
    const char** names = glfwGetRequiredInstanceExtensions(&count);
    return {names, names + count};
}

VkSurfaceKHR Window::create_surface(VkInstance instance) const {
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    if (glfwCreateWindowSurface(instance, handle_, nullptr, &surface) != VK_SUCCESS) {
        throw Error("cannot draw to the window: " + last_error());
    }
    return surface;
}

std::vector<Event> Window::poll(double seconds) {
    seconds > 0 ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
    poll_gamepad();
    return std::exchange(events_, {});
}

/// The first gamepad counts. Unplugging it lets go of everything.
void Window::poll_gamepad() {
    GLFWgamepadstate state{.axes = {0, 0, 0, 0, -1, -1}};
    for (int joystick = GLFW_JOYSTICK_1; joystick <= GLFW_JOYSTICK_LAST; ++joystick) {
        if (glfwJoystickIsGamepad(joystick) == GLFW_TRUE) {
            glfwGetGamepadState(joystick, &state);
            break;
        }
    }
    for (int button = 0; button <= GLFW_GAMEPAD_BUTTON_LAST; ++button) {
        const KeyEvent event{after(Key::pad_a, button), state.buttons[button] == GLFW_PRESS};
        if (event.down != gamepad_.is_down(event.key)) {
            gamepad_.apply(events_.emplace_back(event));
        }
    }
    for (std::size_t index = 0; index < axis_count; ++index) {
        const auto axis = static_cast<Axis>(index);
        if (const float value = axis_value(axis, state.axes[index]); value != gamepad_.axis(axis)) {
            gamepad_.apply(events_.emplace_back(AxisEvent{axis, value}));
        }
    }
}

bool Window::should_close() const {
    return glfwWindowShouldClose(handle_) == GLFW_TRUE;
}

uvec2 Window::size() const {
    ivec2 pixels{0};
    if (glfwGetWindowAttrib(handle_, GLFW_VISIBLE) == GLFW_TRUE &&
        glfwGetWindowAttrib(handle_, GLFW_ICONIFIED) == GLFW_FALSE) {
        glfwGetFramebufferSize(handle_, &pixels.x, &pixels.y);
    }
    return pixels;
}

float Window::scale() const {
    float scale = 1;
    glfwGetWindowContentScale(handle_, &scale, nullptr);
    return scale;
}

void Window::set_visible(bool visible) {
    if (visible != (glfwGetWindowAttrib(handle_, GLFW_VISIBLE) == GLFW_TRUE)) {
        set_fullscreen(false); // GLFW cannot hide a window that has a monitor
        visible ? glfwShowWindow(handle_) : glfwHideWindow(handle_);
    }
}

void Window::set_title(const std::string& title) {
    glfwSetWindowTitle(handle_, title.c_str());
}

void Window::set_fullscreen(bool fullscreen) {
    GLFWmonitor* monitor = fullscreen ? glfwGetPrimaryMonitor() : nullptr;
    if (monitor == glfwGetWindowMonitor(handle_)) {
        return;
    }
    if (monitor == nullptr) {
        glfwSetWindowMonitor(handle_, nullptr, windowed_position_.x, windowed_position_.y, windowed_size_.x,
                             windowed_size_.y, GLFW_DONT_CARE);
        return;
    }
    glfwGetWindowPos(handle_, &windowed_position_.x, &windowed_position_.y);
    glfwGetWindowSize(handle_, &windowed_size_.x, &windowed_size_.y);
    const GLFWvidmode* mode = glfwGetVideoMode(monitor);
    glfwSetWindowMonitor(handle_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void Window::lock_cursor(bool locked) {
    glfwSetInputMode(handle_, GLFW_CURSOR, locked ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
    cursor_.reset();
}

const char* Window::clipboard() {
    return glfwGetClipboardString(nullptr);
}

void Window::set_clipboard(const char* text) {
    glfwSetClipboardString(nullptr, text);
}

} // namespace tessera::app
