#include "loop.hpp"

#include <fmt/format.h>

namespace tessera {
namespace {

using app::Clock;

/// How long a frame waits for the renderer before it goes on with the picture that it has.
constexpr std::chrono::milliseconds patience{50};
/// Hot reloading looks at its files when the loop wakes.
constexpr double longest_sleep = 0.25;
/// A longer frame slows the game down, so that fixed steps cannot fall ever further behind.
constexpr double longest_delta = 0.25;
/// ImGui takes a few frames to play a burst of events and to settle its layout.
constexpr int frames_after_event = 8;

AppDesc completed(AppDesc desc) {
    if (!(desc.fixed_step > 0) || !(desc.frame_step > 0)) {
        throw Error("an application's fixed_step and frame_step must be more than 0 seconds");
    }
    if (desc.headless) {
        desc.frames = desc.frames.value_or(1);
    }
    return desc;
}

RendererDesc renderer_desc(const AppDesc& desc) {
    RendererDesc renderer = desc.renderer;
    if (!desc.headless) {
        renderer.device.surface_extensions = app::Window::surface_extensions();
    }
    return renderer;
}

/// See Picture for why a CPU's window gets a device of its own.
gpu::Device screen_device(const AppDesc& desc, const gpu::Device& renderer) {
    if (desc.headless || !renderer.is_cpu()) {
        return renderer;
    }
    gpu::DeviceDesc device = renderer_desc(desc).device;
    device.index.reset();
    device.force_cpu = true;
    return gpu::Device(device);
}

} // namespace

App::Impl::Impl(App& owner, AppDesc options)
    : desc(completed(std::move(options))),
      window(desc.headless ? nullptr : std::make_unique<app::Window>(desc)),
      renderer(renderer_desc(desc)),
      screen(screen_device(desc, renderer.device())),
      reloader(owner),
      size(desc.size) {
    if (window) {
        swapchain.emplace(screen, [&](VkInstance instance) { return window->create_surface(instance); });
        scale = window->scale();
        size = glm::max(window->size(), 1U);
    }
}

void App::Impl::run() {
    if (window) {
        window->set_visible(true);
        window->set_fullscreen(desc.fullscreen);
    }
    frame_start_ = delta_start_ = Clock::now();
    for (quitting = false; !quitting && time.frame < desc.frames.value_or(UINT64_MAX); ++time.frame) {
        const std::optional<std::vector<Event>> happened = await_events();
        if (!happened) {
            break;
        }
        begin_frame(*happened);
        run_stage(Stage::input);
        run_stage(Stage::pre_update);
        run_fixed_steps();
        run_stage(Stage::update);
        scene.advance(static_cast<float>(time.delta));
        run_stage(Stage::post_update);
        picture.begin_canvas(picture_area().size);
        run_stage(Stage::render);
        draw();
    }
    if (window) {
        window->set_visible(false); // at once, however long the program takes to end
    }
    if (!desc.screenshot.empty()) {
        save_image(screenshot(), desc.screenshot);
    }
}

std::optional<std::vector<Event>> App::Impl::await_events() {
    std::vector<Event> happened;
    uvec2 next_size = size;
    double wait = worked_ || desc.frames ? 0 : (wakeful_frames > 0 ? 1.0 / 60 : longest_sleep);
    for (bool paused = window != nullptr; paused; wait = longest_sleep) {
        std::ranges::move(window->poll(wait), std::back_inserter(happened));
        if (window->should_close()) {
            return std::nullopt;
        }
        if (wait == longest_sleep) {
            delta_start_ = Clock::now();
        }
        scale = window->scale();
        next_size = window->size();
        paused = next_size.x == 0 || next_size.y == 0;
    }
    if (std::exchange(size, next_size) != next_size) {
        needs_presenting = true;
        events.trigger(ResizeEvent{size});
    }
    for (; next_in_script_ < desc.script.size() && desc.script[next_in_script_].frame <= time.frame;
         ++next_in_script_) {
        happened.push_back(desc.script[next_in_script_].event);
    }
    const bool stirred = !happened.empty() || next_in_script_ < desc.script.size();
    wakeful_frames = stirred ? frames_after_event : std::max(wakeful_frames - 1, 0);
    return happened;
}

void App::Impl::begin_frame(std::span<const Event> happened) {
    time.delta = desc.frames ? desc.frame_step : std::min(app::seconds_since(delta_start_), longest_delta);
    time.elapsed += time.delta;
    // Tool tips and double clicks go by the real clock, which runs on during sleep.
    ui.begin_frame(happened, size, scale, desc.frames ? time.delta : app::seconds_since(frame_start_));
    frame_start_ = delta_start_ = Clock::now();

    input.begin_frame();
    for (const Event& event : happened) {
        const auto* key = std::get_if<KeyEvent>(&event);
        if (!app::Ui::takes(event) && (key == nullptr || key->down != input.is_down(key->key))) {
            input.apply(event);
            std::visit([&](auto kind) { events.trigger(std::move(kind)); }, event);
        }
    }
    if (desc.hot_reload) {
        reloader.update();
    }
}

void App::Impl::run_stage(Stage stage) {
    for (const std::function<void()>& system : systems[static_cast<std::size_t>(stage)]) {
        system();
    }
}

void App::Impl::run_fixed_steps() {
    const double frame_delta = std::exchange(time.delta, desc.fixed_step);
    constexpr double rounding = 1e-9;
    for (time.fixed_fraction += frame_delta / desc.fixed_step; time.fixed_fraction > 1 - rounding;
         --time.fixed_fraction) {
        run_stage(Stage::fixed_update);
    }
    time.delta = frame_delta;
}

app::Area App::Impl::picture_area() const {
    const uvec2 taken{margins.left + margins.right, margins.top + margins.bottom};
    return {{margins.left, margins.top}, glm::max(size, taken + 1U) - taken};
}

void App::Impl::draw() {
    const app::Area area = picture_area();
    app::Ui::show_errors(errors, vec2(area.offset) + vec2(area.size.x / 2, 0),
                         static_cast<float>(area.size.x));
    const bool rearranged = presenter.update(app::Ui::end_frame(), area);

    if (desc.redraw == Redraw::always) {
        picture.restart();
    }
    // Neither a repeatable frame nor a picture that the loop will sleep on may be left half loaded.
    if (desc.frames || (desc.redraw == Redraw::on_request && !picture.is_finished())) {
        scene.finish_streaming();
    }
    RefineOptions options{.timed = std::exchange(timing_passes, false)};
    if (!desc.frames) {
        options.deadline = Clock::now() + patience;
    }
    const bool drew = picture.advance(area.size, time.delta, options);
    picture_delay = drew || picture.is_finished() ? 0 : picture_delay + time.delta;
    const bool has_rate = meter.count(drew);
    if (!window) {
        return;
    }

    needs_presenting = window->take_damage() || needs_presenting || rearranged || drew;
    worked_ = needs_presenting || !picture.is_finished();
    if (needs_presenting) {
        swapchain->configure(size, desc.vsync);
        needs_presenting = !presenter.present(*swapchain, picture.image());
    }
    if (has_rate) {
        const bool rests = picture.is_finished() && meter.rate() == 0;
        window->set_title(rests ? desc.title + " - idle"
                                : fmt::format("{} - {:.0f} fps", desc.title, meter.rate()));
    }
}

Image App::Impl::screenshot() {
    while (desc.redraw == Redraw::on_request && !picture.is_finished()) {
        picture.advance(picture_area().size, 0, {});
    }
    needs_presenting = true;
    return presenter.read(size, picture.image());
}

} // namespace tessera
