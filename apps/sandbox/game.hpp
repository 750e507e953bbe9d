#pragma once

#include "hud.hpp"
#include "player.hpp"
#include "sky.hpp"
#include "water.hpp"

#include <tessera/terrain/terrain.hpp>

namespace tessera::sandbox {

/// What is not given comes from the saved world, or suits the device.
struct Options {
    std::filesystem::path world;
    std::optional<std::uint64_t> seed;
    std::optional<double> distance;
    std::optional<dvec3> eye;
    std::optional<dvec3> target;
    std::optional<double> hour;
    bool hides_hud = false;
};

class Game {
public:
    Game(App& app, const Options& options);

    /// Runs until the window closes, and then saves.
    void play();

private:
    void restore_state();
    void store_state();
    void handle_keys();
    void handle_mouse();
    void update();
    void draw_overlay();
    [[nodiscard]] std::optional<voxel::RayHit> aim() const;
    [[nodiscard]] std::string statistics() const;

    App& app_;
    Options options_;
    Terrain& terrain_;
    voxel::World& world_;
    Entity camera_;
    Sky sky_;
    Ripples ripples_;
    Hud hud_;
    Player player_;
    Hotbar hotbar_;
    double hour_ = 8.5;
    bool has_mouse_;
    bool shows_statistics_ = false;
    bool has_played_ = false; ///< a run that only takes a picture leaves the saved player alone
    double next_click_ = 0;   ///< when a button that is held acts again
    double next_store_ = 0;
};

} // namespace tessera::sandbox
