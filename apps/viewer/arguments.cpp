#include "arguments.hpp"

#include "interface.hpp"
#include "map_viewer.hpp"
#include "options.hpp"

#include <CLI/CLI.hpp>

namespace tessera::cli {
namespace {

/// Returns the file to open next, if it is not a model.
std::filesystem::path view_model(AppDesc desc, const RenderOptions& options, bool shows_panels) {
    App app(std::move(desc));
    viewer::Viewer viewer(app, options);
    viewer::Interface interface(viewer, shows_panels);
    app.add_system(Stage::update, [&] {
        interface.update();
        viewer.update();
    });
    app.run();
    return viewer.successor();
}

void view(RenderOptions options, AppDesc desc, bool shows_panels) {
    desc.size = options.size;
    desc.redraw = Redraw::on_request;
    desc.renderer.device = options.device;
    do {
        const std::filesystem::path next = is_tile_map(options.input)
                                               ? viewer::view_map(desc, options)
                                               : view_model(desc, options, shows_panels);
        options = {.input = next,
                   .environment = options.environment,
                   .background = options.background,
                   .settings = options.settings};
        desc.script.clear(); // it would drop the file again
    } while (!options.input.empty());
}

} // namespace

int run(int argc, char** argv) {
    CLI::App command("Open a model or a map in a window", "tessera view");
    RenderOptions options{.size = {1280, 800}, .background = {viewer::default_background()}};
    AppDesc desc;
    bool no_panels = false;
    add_picture_options(command, options);
    add_app_options(command, desc);
    command.add_flag("--no-panels", no_panels, "Start with the picture alone; Tab shows the panels");
    command.add_flag("--stats", options.stats, "After each load, print its time and its worst frame as JSON");
    command.callback([&] {
        try {
            view(options, desc, !no_panels);
        } catch (const NoDisplay&) {
            throw Error(
                "there is no display to open a window on; `tessera render FILE -o OUT.png` needs none");
        }
    });
    return parse_and_run(command, argc, argv);
}

} // namespace tessera::cli
