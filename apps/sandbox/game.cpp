#include "game.hpp"

#include <fmt/format.h>

#include <sstream>

namespace tessera::sandbox {
namespace {

constexpr double seconds_in_a_day = 1200;
constexpr double arm_length = 7;
constexpr double click_interval = 0.22;
constexpr double store_interval = 5;
constexpr float radians_per_pixel = 0.0025F;
constexpr const char* state_property = "sandbox";

constexpr const char* help = "Click to play, or press Q to quit\n\n"
                             "W A S D to move, Space to jump, Ctrl to hurry\n"
                             "F to fly, with Space and Shift for up and down\n"
                             "Left button to break, right to place, middle to pick\n"
                             "1 to 9, or the wheel, to choose a block\n"
                             "Z to undo, Y to redo, T to hurry the day\n"
                             "F1 hides the hotbar, F3 shows statistics, Esc frees the mouse";

/// Pictures may take their time, but a window needs its frame rate.
bool must_be_frugal(App& app) {
    return app.renderer().device().is_cpu() && !app.desc().headless;
}

TerrainDesc describe_terrain(App& app, const Options& options) {
    TerrainDesc desc{.world = {.seed = options.seed, .file = options.world},
                     .settings = {.distance = options.distance.value_or(must_be_frugal(app) ? 512 : 4096),
                                  .detail_distance = must_be_frugal(app) ? 80.0 : 384.0}};
    desc.world.generator = voxel::make_landscape(desc.world.blocks);
    return desc;
}

} // namespace

Game::Game(App& app, const Options& options)
    : app_(app),
      options_(options),
      terrain_(Terrain::add(app.scene(), app.resources(), describe_terrain(app, options))),
      world_(terrain_.world()),
      camera_(app.scene().create({}, Camera{{.fov_degrees = 70, .near = 0.02F}})),
      sky_(app),
      ripples_(app.resources(), terrain_.material(voxel::Layer::transparent)),
      hud_(app, world_.blocks()),
      has_mouse_(app.desc().frames.has_value()) {
    constexpr std::array first_blocks{"grass",  "stone", "cobbles", "planks", "log",
                                      "bricks", "glass", "water",   "lamp"};
    std::ranges::transform(first_blocks, hotbar_.blocks.begin(),
                           [&](const char* name) { return world_.blocks().id(name); });
    restore_state();
    hour_ = options.hour.value_or(hour_);
    if (options.eye) {
        player_.eye = *options.eye;
        player_.flying = true;
    }
    if (options.target) {
        player_.look_at(*options.target);
    }
    const bool frugal = must_be_frugal(app);
    app.scene().settings = {.anti_aliasing = frugal ? AntiAliasing::none : AntiAliasing::fxaa,
                            .ambient_occlusion_radius = 0,
                            .shadow_map_size = frugal ? 512 : 2048,
                            .shadow_distance = frugal ? 36.0F : 729.0F,
                            .shadow_cascades = frugal ? 1U : 4U};
}

void Game::restore_state() {
    Player saved;
    double hour = 0;
    std::istringstream text(world_.property(state_property).value_or(""));
    text >> saved.eye.x >> saved.eye.y >> saved.eye.z >> saved.yaw >> saved.pitch >> saved.flying >> hour;
    if (text && glm::length(saved.eye) < voxel::world_box.max.x) {
        player_ = saved;
        hour_ = hour;
    } else if (!options_.eye) {
        player_ = Player::spawn(world_);
    }
}

void Game::store_state() {
    if (has_played_) {
        world_.set_property(state_property,
                            fmt::format("{} {} {} {} {} {:d} {}", player_.eye.x, player_.eye.y, player_.eye.z,
                                        player_.yaw, player_.pitch, player_.flying, hour_));
    }
}

void Game::play() {
    app_.add_system(Stage::update, [&] { update(); });
    app_.add_system(Stage::render, [&] { draw_overlay(); });
    app_.run();
    store_state();
    if (!options_.world.empty()) {
        world_.save();
    }
}

std::optional<voxel::RayHit> Game::aim() const {
    return voxel::cast_ray(world_, player_.eye, player_.forward(), arm_length);
}

void Game::handle_keys() {
    const Input& input = app_.input();
    player_.flying = player_.flying != input.was_pressed(Key::f);
    options_.hides_hud = options_.hides_hud != input.was_pressed(Key::f1);
    shows_statistics_ = shows_statistics_ != input.was_pressed(Key::f3);
    if (!has_mouse_ && input.was_pressed(Key::q)) {
        app_.quit();
    }
    if (input.was_pressed(Key::z)) {
        world_.undo();
    }
    if (input.was_pressed(Key::y)) {
        world_.redo();
    }
    const auto slots = static_cast<int>(hotbar_.blocks.size());
    for (int slot = 0; slot < slots; ++slot) {
        hotbar_.selected = input.was_pressed(static_cast<Key>(static_cast<int>(Key::digit1) + slot))
                               ? slot
                               : hotbar_.selected;
    }
    hotbar_.selected = (hotbar_.selected + slots - static_cast<int>(glm::sign(input.wheel().y))) % slots;
}

void Game::handle_mouse() {
    const Input& input = app_.input();
    const double now = app_.time().elapsed;
    if (has_mouse_ ? input.was_pressed(Key::escape) : input.was_pressed(Key::mouse_left)) {
        has_mouse_ = !has_mouse_;
        app_.lock_cursor(has_mouse_);
        next_click_ = std::numeric_limits<double>::infinity();
        return;
    }
    if (!has_mouse_) {
        return;
    }
    player_.turn(input.mouse_delta() * radians_per_pixel);
    const std::optional<voxel::RayHit> hit = aim();
    const auto acts = [&](Key button) {
        const bool is_due =
            hit && (input.was_pressed(button) || (input.is_down(button) && now >= next_click_));
        next_click_ = is_due ? now + click_interval : next_click_;
        return is_due;
    };
    if (acts(Key::mouse_left) && hit->position.y > voxel::world_box.min.y) {
        world_.set(hit->position, voxel::air);
    } else if (acts(Key::mouse_right)) {
        const ivec3 place = hit->position + hit->normal;
        const Bounds body = player_.body();
        const bool is_in_the_way =
            voxel::Box{glm::floor(body.min + 0.01), glm::ceil(body.max - 0.01)}.contains(place);
        if (voxel::world_box.contains(place) && !is_in_the_way) {
            world_.set(place, hotbar_.held());
        }
    } else if (acts(Key::mouse_middle)) {
        hotbar_.held() = hit->block;
    }
}

void Game::update() {
    const Time& time = app_.time();
    handle_keys();
    handle_mouse();
    // Short steps keep jumps the same height at any frame rate.
    const int steps = static_cast<int>(std::ceil(time.delta * 120));
    for (int step = 0; step < steps; ++step) {
        player_.move(world_, app_.input(), time.delta / steps);
    }
    app_.scene().transform(camera_).set_pose(player_.pose());
    sky_.update(hour_, camera_, terrain_.settings().distance, is_in_liquid(world_, player_.eye));
    if (!must_be_frugal(app_)) { // a change to any material has the shadows drawn again
        ripples_.drift(time.elapsed);
    }
    hour_ =
        glm::mod(hour_ + time.delta * (app_.input().is_down(Key::t) ? 100 : 1) * 24 / seconds_in_a_day, 24.0);

    if (!app_.desc().screenshot.empty() && time.frame + 1 == app_.desc().frames) {
        app_.scene().settings.samples = 4;
        app_.scene().settings.anti_aliasing = AntiAliasing::none;
    }

    has_played_ = has_played_ || !app_.desc().headless || !app_.desc().script.empty();
    if (time.elapsed >= next_store_) {
        next_store_ = time.elapsed + store_interval;
        store_state();
    }
}

std::string Game::statistics() const {
    const TerrainStats stats = terrain_.stats();
    return fmt::format("{:.0f} fps on {}\nx {:.1f}   y {:.1f}   z {:.1f}\n{:02.0f}:{:02.0f}, seed {}, "
                       "distance {:.0f}\n{} columns, {} to load\n{} quads in {} MiB",
                       app_.frame_rate(), app_.renderer().device().info().name, player_.eye.x, player_.eye.y,
                       player_.eye.z, std::floor(hour_), std::floor(glm::fract(hour_) * 60), world_.seed(),
                       terrain_.settings().distance, stats.columns, stats.missing_columns, stats.quads,
                       stats.gpu_bytes >> 20U);
}

void Game::draw_overlay() {
    if (!options_.hides_hud) {
        if (const std::optional<voxel::RayHit> hit = aim()) {
            hud_.draw_outline(*hit, app_.scene().viewpoint(camera_));
        }
        has_mouse_ ? hud_.draw_crosshair() : hud_.draw_panel(help, {0.5F, 0.4F});
        hud_.draw_hotbar(hotbar_);
    }
    if (shows_statistics_) {
        hud_.draw_panel(statistics(), {0, 0});
    }
}

} // namespace tessera::sandbox
