#pragma once

#include "tessera/app/options.hpp"
#include "tessera/draw2d/canvas.hpp"
#include "tessera/scene/scene.hpp"

#include <entt/signal/dispatcher.hpp>

namespace tessera {

/// A frame runs its systems in this order, and those of one stage in the order added.
enum class Stage : std::uint8_t {
    input,
    pre_update,
    fixed_update, ///< once for each AppDesc::fixed_step that has passed, which may be never or several times
    update,
    post_update, ///< the scene's animations have moved on by now
    render       ///< the scene is drawn straight after
};

struct Time {
    /// Seconds since the last frame, less any sleep and at most 0.25. In Stage::fixed_update, the fixed step.
    double delta = 0;
    double elapsed = 0;        ///< the sum of the frames' deltas
    std::uint64_t frame = 0;   ///< counted from 0
    double fixed_fraction = 0; ///< how much of the next fixed step has passed, for interpolating
};

/// In pixels.
struct Margins {
    std::uint32_t left = 0;
    std::uint32_t top = 0;
    std::uint32_t right = 0;
    std::uint32_t bottom = 0;
};

/// Signals, besides each kind of Event.
struct ResizeEvent {
    uvec2 size{0};
};

struct ReloadEvent {
    std::filesystem::path file;
};

/// Thrown when there is no display to open a window on.
class NoDisplay : public Error {
public:
    using Error::Error;
};

/// A renderer, a scene and a window, and the loop that drives them. Any system may call Dear ImGui.
/// A program has one window at a time, on its main thread.
class App {
public:
    explicit App(AppDesc desc = {});
    ~App();
    App(const App&) = delete;
    App& operator=(const App&) = delete;

    [[nodiscard]] const AppDesc& desc() const;
    [[nodiscard]] Renderer& renderer();
    [[nodiscard]] Resources& resources() { return renderer().resources(); }
    [[nodiscard]] Scene& scene();
    /// For 2D and other commands, around the scene. It is begun afresh for each frame's Stage::render, so
    /// draw in that stage. Once it has been asked for, pictures are drawn in one step and do not refine.
    [[nodiscard]] Canvas& canvas();
    [[nodiscard]] const Time& time() const;
    /// These two leave out what ImGui takes.
    [[nodiscard]] const Input& input() const;
    [[nodiscard]] entt::dispatcher& events();

    void add_system(Stage stage, std::function<void()> system);
    /// Runs frames until the window closes, quit() is called or AppDesc::frames have passed. Then hides the
    /// window.
    void run();
    void quit();

    /// The window's, in pixels.
    [[nodiscard]] uvec2 size() const;
    /// Pixels to a point of the interface: 2 on a typical high-density display.
    [[nodiscard]] float scale() const;
    void set_title(std::string title);
    void set_fullscreen(bool fullscreen);
    void set_vsync(bool vsync);
    /// Hides the cursor, and lets the mouse move without limit.
    void lock_cursor(bool locked);

    /// Keeps the scene's picture away from the window's edges, to leave room for panels.
    void set_margins(const Margins& margins);
    [[nodiscard]] uvec2 picture_size() const;
    /// What lies at a position in the window.
    [[nodiscard]] std::optional<ScenePick> pick(vec2 position);
    /// The last frame as the window shows it, once its picture has finished refining.
    [[nodiscard]] Image screenshot();

    /// With Redraw::on_request, tells the loop that the picture has changed.
    void redraw();
    /// Keeps the loop from sleeping after this frame.
    void stay_awake();
    [[nodiscard]] bool is_refining() const;
    /// Seconds for which the next picture has been awaited: many while new shaders compile.
    [[nodiscard]] double picture_delay() const;
    /// Whether a CPU device is still at work, so that giving it more, as Loading::poll() does, would block.
    [[nodiscard]] bool is_renderer_busy() const;
    /// Pictures drawn in a second.
    [[nodiscard]] double frame_rate() const;
    /// The GPU's times for a recent picture. Passes are timed only in frames that call this.
    [[nodiscard]] const std::vector<graph::PassTime>& pass_times();

    /// Logs a message, and shows it over the picture until it is closed or cleared under the same subject.
    void show_error(const std::string& subject, const std::string& message);
    void clear_error(const std::string& subject);

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace tessera
