#include "viewer.hpp"

#include "map_viewer.hpp"
#include "outline.hpp"
#include "showcase.hpp"
#include "staging.hpp"
#include "tessera/core/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera::viewer {
namespace {

namespace fs = std::filesystem;

bool is_panorama(const fs::path& file) {
    const std::string extension = extension_of(file);
    return extension == ".hdr" || extension == ".exr";
}

} // namespace

Viewer::Viewer(App& app, cli::RenderOptions options)
    : app_(app), scene_(app.scene()), options_(std::move(options)), orbit_(app) {
    scene_.settings = options_.settings;
    camera().background = options_.background;
    app_.events().sink<ReloadEvent>().connect<&Viewer::on_reload>(*this);
    if (!options_.input.empty()) {
        start_model(options_);
    }
    if (!options_.environment.empty()) {
        next_environment_.emplace(Loading<Environment>(options_.environment), options_);
    }
    options_.input.clear();
    use_studio_lighting();
}

Viewer::~Viewer() {
    app_.events().disconnect(*this);
}

void Viewer::update() {
    // Not before the first frame, as the framing depends on the room that the panels leave.
    if (app_.time().frame == 0 && !next_model_) {
        show_showcase();
    }
    for (const fs::path& file : app_.input().dropped_files()) {
        open(file);
    }
    std::erase_if(abandoned_, std::mem_fn(&Loading<Model>::cancel));
    poll(next_environment_);
    poll(next_model_);
    time_load();
    orbit_.update();
    pick_on_click();
    play();
}

void Viewer::open(const fs::path& file) {
    app_.clear_error("open");
    if (is_panorama(file)) {
        next_environment_.emplace(Loading<Environment>(file), cli::RenderOptions{.environment = file});
    } else if (is_tile_map(file)) {
        successor_ = hand_over(app_, file);
    } else {
        // Choices such as the camera were meant for the first file.
        start_model({.input = file, .projection = options_.projection});
    }
}

void Viewer::start_model(const cli::RenderOptions& options) {
    load_start_ = last_frame_ = Clock::now();
    load_times_ = {};
    if (next_model_) {
        abandoned_.push_back(std::move(next_model_->loading));
    }
    next_model_.emplace(Loading<Model>(options.input, {.automatic_lods = options_.settings.lod}), options);
}

template <typename T>
void Viewer::poll(std::optional<Load<T>>& load) {
    if (!load) {
        return;
    }
    app_.stay_awake();
    const bool repeatable = app_.desc().frames.has_value();
    if (!repeatable && app_.is_renderer_busy()) {
        return;
    }
    try {
        const Ref<T> loaded =
            repeatable ? load->loading.wait(app_.resources()) : load->loading.poll(app_.resources());
        if (!loaded) {
            return;
        }
        show(loaded, load->options);
    } catch (const Error& error) {
        if (repeatable && app_.time().frame == 0) {
            throw; // a script that names a bad file must fail
        }
        app_.show_error("open", error.what());
    }
    load.reset();
}

void Viewer::show(const Ref<Model>& model, cli::RenderOptions options) {
    const Entity root = scene_.add(model, {}, options.scene);
    scene_.registry().emplace<Name>(root, options.input.filename());
    options.size = app_.picture_size();
    try {
        adopt(root, cli::stage_model(scene_, root, options));
    } catch (const Error&) {
        scene_.destroy(root);
        throw;
    }
    options_.input = options.input;
    options_.scene = options.scene;
    options_.camera = options.camera;
    app_.set_title(options.input.filename().string() + " - Tessera");

    ModelInstance& instance = scene_.model_instance(root);
    const float time = instance.time();
    choose_animation(instance.animation());
    instance.seek(time);
}

void Viewer::show(const Ref<Environment>& environment, const cli::RenderOptions& options) {
    scene_.lighting = {.environment = environment};
    options_.environment = options.environment;
    app_.redraw();
}

void Viewer::show_showcase() {
    options_.size = app_.picture_size();
    const Viewpoint viewpoint =
        cli::choose_viewpoint(options_, cli::build_showcase(scene_, app_.resources()));
    const Entity root = scene_.create({}, Name{"Showcase"});
    for (const auto [entity, name, transform] : scene_.registry().view<Name, Transform>().each()) {
        if (entity != root && transform.parent() == entt::null) {
            scene_.set_parent(entity, root);
        }
    }
    adopt(root, viewpoint);
}

void Viewer::adopt(Entity root, const Viewpoint& viewpoint) {
    select(entt::null);
    if (const Entity old = std::exchange(root_, root); old != entt::null) {
        scene_.destroy(old);
    }
    const Bounds bounds = scene_.bounds();
    orbit_.place(viewpoint, bounds.empty() ? dvec3(0) : bounds.center());
    staged_pose_ = scene_.transform(orbit_.entity()).pose();
}

void Viewer::use_studio_lighting() {
    scene_.lighting = app_.resources().studio_lighting();
    options_.environment.clear();
    app_.redraw();
}

void Viewer::time_load() {
    if (!load_start_) {
        return;
    }
    const Clock::time_point now = Clock::now();
    const auto milliseconds = [&](Clock::time_point start) {
        return std::chrono::duration<double, std::milli>(now - start).count();
    };
    load_times_ = {milliseconds(*load_start_),
                   std::max(load_times_.worst_frame_ms, milliseconds(std::exchange(last_frame_, now)))};
    app_.stay_awake();
    if (!next_model_ && !app_.is_refining()) {
        load_start_.reset();
        if (options_.stats) {
            fmt::print("{{\"load_ms\":{:.1f},\"worst_frame_ms\":{:.1f}}}\n", load_times_.total_ms,
                       load_times_.worst_frame_ms);
            std::fflush(stdout);
        }
    }
}

std::optional<std::pair<std::string, float>> Viewer::progress() const {
    if (next_model_) {
        return {{next_model_->options.input.filename(), next_model_->loading.progress()}};
    }
    if (next_environment_) {
        return {{next_environment_->options.environment.filename(), next_environment_->loading.progress()}};
    }
    return std::nullopt;
}

ModelInstance* Viewer::model() const {
    return scene_.registry().try_get<ModelInstance>(root_);
}

void Viewer::select(Entity entity) {
    selection_ = entity;
    camera().add_passes = nullptr;
    if (entity != entt::null) {
        outline_ = outline_ ? outline_ : make_outline_pipeline(app_.renderer().device());
        camera().add_passes =
            outline_passes(outline_, scene_.subtree(entity), static_cast<int>(2.5F * app_.scale()));
    }
    app_.redraw();
}

void Viewer::on_reload(const ReloadEvent& /*event*/) {
    select(scene_.registry().valid(selection_) ? selection_ : entt::null);
}

void Viewer::pick_on_click() {
    const Input& input = app_.input();
    travel_ = (input.was_pressed(Key::mouse_left) ? 0 : travel_) + glm::length(input.drag(Key::mouse_left));
    if (input.was_released(Key::mouse_left) && travel_ < 4 * app_.scale()) {
        click_ = input.mouse_position();
    }
    if (click_ && !app_.is_renderer_busy()) {
        const std::optional<ScenePick> hit = app_.pick(*std::exchange(click_, {}));
        select(hit ? hit->entity : entt::null);
    }
}

void Viewer::frame_selection() {
    Bounds bounds;
    for (const Entity entity :
         selection_ != entt::null ? scene_.subtree(selection_) : std::vector<Entity>()) {
        if (const auto* mesh = scene_.registry().try_get<MeshRenderer>(entity)) {
            bounds.include(mesh->geometry->bounds().transformed(scene_.world_matrix(entity)));
        }
    }
    orbit_.frame(bounds.empty() ? scene_.bounds() : bounds);
}

/// The animation itself has no speed: play() moves it, so that pausing needs no state of the model's.
void Viewer::choose_animation(std::optional<std::uint32_t> animation) {
    animation ? model()->play(*animation, {.speed = 0}) : model()->stop();
    playing_ = false;
    app_.redraw();
}

void Viewer::toggle_playing() {
    if (model() != nullptr && !model()->animation() && !model()->model()->data.animations.empty()) {
        choose_animation(0);
    }
    playing_ = !playing_ && model() != nullptr && model()->animation();
}

void Viewer::play() {
    if (playing_) {
        model()->seek(model()->time() + static_cast<float>(app_.time().delta));
        app_.redraw();
    }
}

fs::path Viewer::save_picture() {
    const std::string stem = options_.input.empty() ? "showcase" : options_.input.stem().string();
    fs::path file;
    for (int number = 1; file.empty() || fs::exists(file); ++number) {
        file = fmt::format("{}-{}.png", stem, number);
    }
    Frame frame = scene_.frame(app_.picture_size());
    frame.views.front().add_passes = nullptr;
    save_image(app_.renderer().render(frame, {app_.picture_size()}), file);
    return fs::absolute(file);
}

cli::RenderOptions Viewer::current_options() const {
    const Pose& pose = scene_.transform(orbit_.entity()).pose();
    cli::RenderOptions options{.input = options_.input,
                               .size = app_.picture_size(),
                               .scene = options_.scene,
                               .environment = options_.environment,
                               .background = camera().background,
                               .settings = scene_.settings};
    if (options_.camera && pose.position == staged_pose_.position && pose.rotation == staged_pose_.rotation) {
        options.camera = options_.camera;
    } else {
        options.eye = pose.position;
        options.target = orbit_.pivot();
        options.projection = camera().projection;
    }
    if (model() != nullptr && model()->variant()) {
        options.variant = std::to_string(*model()->variant());
    }
    if (model() != nullptr && model()->animation()) {
        options.animation = std::to_string(*model()->animation());
        options.time = model()->time();
    }
    return options;
}

} // namespace tessera::viewer
