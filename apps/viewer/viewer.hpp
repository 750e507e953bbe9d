#pragma once

#include "render_options.hpp"

#include "tessera/app/cameras.hpp"
#include "tessera/render/loading.hpp"

namespace tessera::viewer {

[[nodiscard]] inline vec4 default_background() {
    return {srgb_to_linear(vec3(0x2E, 0x33, 0x3B) / 255.0F), 1};
}

/// From opening a file until its picture has finished refining.
struct LoadTimes {
    double total_ms = 0;
    double worst_frame_ms = 0;
};

/// What the viewer shows and all that can be done to it, apart from the panels.
class Viewer {
public:
    Viewer(App& app, cli::RenderOptions options);
    ~Viewer();
    Viewer(const Viewer&) = delete;
    Viewer& operator=(const Viewer&) = delete;

    void update();

    /// A model, or a panorama to light it with. What is shown stays until the file has loaded.
    /// A map ends the run, and becomes the successor().
    void open(const std::filesystem::path& file);
    void use_studio_lighting();
    /// entt::null selects nothing.
    void select(Entity entity);
    /// Or everything, if nothing is selected.
    void frame_selection();
    /// Paused at its start. None is the rest pose.
    void choose_animation(std::optional<std::uint32_t> animation);
    void toggle_playing();
    /// Saves the picture, without panels or outline, under a new name in the working folder.
    [[nodiscard]] std::filesystem::path save_picture();
    /// The options with which `tessera render` draws this view.
    [[nodiscard]] cli::RenderOptions current_options() const;

    [[nodiscard]] App& app() const { return app_; }
    [[nodiscard]] Camera& camera() const { return orbit_.camera(); }
    /// What was opened; its files are empty for the showcase and the studio.
    [[nodiscard]] const cli::RenderOptions& options() const { return options_; }
    /// The file to open once the run has ended, if any.
    [[nodiscard]] const std::filesystem::path& successor() const { return successor_; }
    [[nodiscard]] Entity root() const { return root_; }
    /// Null for the showcase.
    [[nodiscard]] ModelInstance* model() const;
    [[nodiscard]] Entity selection() const { return selection_; }
    [[nodiscard]] bool is_playing() const { return playing_; }
    /// The name of the file that is loading, and how much of it is done.
    [[nodiscard]] std::optional<std::pair<std::string, float>> progress() const;
    [[nodiscard]] const LoadTimes& load_times() const { return load_times_; }

private:
    using Clock = std::chrono::steady_clock;

    template <typename T>
    struct Load {
        Loading<T> loading;
        cli::RenderOptions options;
    };

    void start_model(const cli::RenderOptions& options);
    template <typename T>
    void poll(std::optional<Load<T>>& load);
    void show(const Ref<Model>& model, cli::RenderOptions options);
    void show(const Ref<Environment>& environment, const cli::RenderOptions& options);
    void show_showcase();
    void adopt(Entity root, const Viewpoint& viewpoint);
    void time_load();
    void pick_on_click();
    void play();
    void on_reload(const ReloadEvent& event);

    App& app_;
    Scene& scene_;
    cli::RenderOptions options_;
    OrbitCamera orbit_;
    Pose staged_pose_; ///< of the camera, before the user moved it
    gpu::Pipeline outline_;
    Entity root_ = entt::null;
    Entity selection_ = entt::null;
    bool playing_ = false;
    std::optional<vec2> click_; ///< until the renderer is free to answer it
    float travel_ = 0;          ///< pixels that the mouse has moved since its left button went down

    std::filesystem::path successor_;
    std::optional<Load<Model>> next_model_;
    std::optional<Load<Environment>> next_environment_;
    std::vector<Loading<Model>> abandoned_; ///< until their threads have stopped
    std::optional<Clock::time_point> load_start_;
    Clock::time_point last_frame_;
    LoadTimes load_times_;
};

} // namespace tessera::viewer
