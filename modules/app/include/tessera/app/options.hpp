#pragma once

#include "tessera/app/input.hpp"
#include "tessera/render/renderer.hpp"

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
} // namespace CLI

namespace tessera {

enum class Redraw : std::uint8_t {
    always,    ///< every frame draws the scene with one sample, as a game needs
    on_request ///< after App::redraw() the picture refines to a still, and then the program sleeps
};

struct AppDesc {
    std::string title = "Tessera";
    uvec2 size{1280, 720}; ///< a window is larger by its display's scale
    bool fullscreen = false;
    bool vsync = true;
    Redraw redraw = Redraw::always;
    double fixed_step = 1.0 / 60; ///< seconds between runs of Stage::fixed_update
    bool hot_reload = true;
    RendererDesc renderer;

    /// Ends the run after so many frames, and makes it repeatable: each frame takes `frame_step` seconds,
    /// and is drawn however long that takes.
    std::optional<std::uint64_t> frames;
    double frame_step = 1.0 / 60;
    bool headless = false;             ///< opens no window; `frames` is then 1 by default
    std::filesystem::path screenshot;  ///< saved when the run ends
    std::vector<ScriptedEvent> script; ///< in the order of the frames

    std::vector<std::string> arguments; ///< those on the command line that are not options
};

/// Changes `desc` as --frames, --screenshot, --headless, --input, --fullscreen and --no-vsync say.
/// For --help or wrong usage it prints a message and ends the program.
[[nodiscard]] AppDesc parse_arguments(int argc, char** argv, AppDesc desc = {});

/// The same options, for a program that has a CLI11 parser of its own.
void add_app_options(CLI::App& command, AppDesc& desc);

} // namespace tessera
