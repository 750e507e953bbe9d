#include "loop.hpp"

namespace tessera {

App::App(AppDesc desc) : impl_(std::make_unique<Impl>(*this, std::move(desc))) {}

App::~App() = default;

const AppDesc& App::desc() const {
    return impl_->desc;
}

Renderer& App::renderer() {
    return impl_->renderer;
}

Scene& App::scene() {
    return impl_->scene;
}

Canvas& App::canvas() {
    return impl_->picture.canvas(picture_size());
}

const Time& App::time() const {
    return impl_->time;
}

const Input& App::input() const {
    return impl_->input;
}

entt::dispatcher& App::events() {
    return impl_->events;
}

void App::add_system(Stage stage, std::function<void()> system) {
    impl_->systems.at(static_cast<std::size_t>(stage)).push_back(std::move(system));
}

void App::run() {
    impl_->run();
}

void App::quit() {
    impl_->quitting = true;
}

uvec2 App::size() const {
    return impl_->size;
}

float App::scale() const {
    return impl_->scale;
}

void App::set_title(std::string title) {
    impl_->desc.title = std::move(title);
}

void App::set_fullscreen(bool fullscreen) {
    impl_->desc.fullscreen = fullscreen;
    if (impl_->window) {
        impl_->window->set_fullscreen(fullscreen);
    }
}

void App::set_vsync(bool vsync) {
    impl_->desc.vsync = vsync;
}

void App::lock_cursor(bool locked) {
    app::Ui::ignore_mouse(locked);
    if (impl_->window) {
        impl_->window->lock_cursor(locked);
    }
}

void App::set_margins(const Margins& margins) {
    impl_->margins = margins;
}

uvec2 App::picture_size() const {
    return impl_->picture_area().size;
}

std::optional<ScenePick> App::pick(vec2 position) {
    const app::Area area = impl_->picture_area();
    // A pixel outside the picture wraps round, and is in no view.
    return scene().pick(area.size, uvec2(ivec2(glm::floor(position))) - area.offset);
}

Image App::screenshot() {
    return impl_->screenshot();
}

void App::redraw() {
    impl_->picture.restart();
}

void App::stay_awake() {
    impl_->wakeful_frames = std::max(impl_->wakeful_frames, 1);
}

bool App::is_refining() const {
    return !impl_->picture.is_finished();
}

double App::picture_delay() const {
    return impl_->picture_delay;
}

bool App::is_renderer_busy() const {
    return impl_->picture.is_busy();
}

double App::frame_rate() const {
    return impl_->meter.rate();
}

const std::vector<graph::PassTime>& App::pass_times() {
    impl_->timing_passes = true;
    return impl_->picture.pass_times();
}

void App::show_error(const std::string& subject, const std::string& message) {
    renderer().device().log()(Severity::error, message);
    impl_->errors[subject] = message;
    impl_->wakeful_frames += 2; // ImGui sizes a new window before it shows it
}

void App::clear_error(const std::string& subject) {
    impl_->errors.erase(subject);
}

} // namespace tessera
