#pragma once

#include "clock.hpp"
#include "picture.hpp"
#include "presenter.hpp"
#include "reloader.hpp"
#include "ui.hpp"
#include "window.hpp"

#include <list>

namespace tessera {

/// All that an App owns, in the order in which it starts, and the steps of its loop.
struct App::Impl {
    Impl(App& owner, AppDesc options);

    void run();
    [[nodiscard]] Image screenshot();
    [[nodiscard]] app::Area picture_area() const;

    AppDesc desc;
    std::unique_ptr<app::Window> window; ///< none if headless
    Renderer renderer;
    Scene scene{renderer};
    gpu::Device screen;
    std::optional<gpu::Swapchain> swapchain;
    app::Picture picture{renderer, scene, screen};
    app::Ui ui{window != nullptr};
    app::Presenter presenter{screen};
    app::Reloader reloader;
    entt::dispatcher events;
    /// By stage. A list lets a system add another while it runs.
    std::array<std::list<std::function<void()>>, static_cast<std::size_t>(Stage::render) + 1> systems;

    Input input;
    Time time;
    uvec2 size;
    float scale = 1;
    Margins margins;
    app::RateMeter meter;
    double picture_delay = 0;
    std::map<std::string, std::string> errors; ///< by subject
    bool quitting = false;
    bool timing_passes = false;
    bool needs_presenting = true;
    int wakeful_frames = 1; ///< until the loop may sleep

private:
    /// Returns none if the window is closing.
    [[nodiscard]] std::optional<std::vector<Event>> await_events();
    void begin_frame(std::span<const Event> happened);
    void run_stage(Stage stage);
    void run_fixed_steps();
    void draw();

    app::Clock::time_point frame_start_;
    app::Clock::time_point delta_start_; ///< the same, or the end of a sleep since then
    std::size_t next_in_script_ = 0;
    bool worked_ = true; ///< the last frame drew, presented or waited for the renderer
};

} // namespace tessera
