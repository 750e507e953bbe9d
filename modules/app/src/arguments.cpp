#include "tessera/app/options.hpp"

#include <CLI/CLI.hpp>

namespace tessera {

void add_app_options(CLI::App& command, AppDesc& desc) {
    const auto check_screenshot = [](const std::string& path) -> std::string {
        try {
            return image_file_type(path) == ImageFileType::exr ? "it must be a .png or a .jpg" : "";
        } catch (const Error& error) {
            return error.what();
        }
    };
    command.add_option("--frames", desc.frames, "End after this many frames, at a fixed time step")
        ->check(CLI::Range(1, 1'000'000'000).description(""))
        ->type_name("N");
    command.add_option("--screenshot", desc.screenshot, "Save the last frame")
        ->check(check_screenshot)
        ->type_name("OUT.png");
    command.add_flag("--headless", desc.headless, "Open no window");
    command
        .add_option_function<std::string>(
            "--input", [&desc](const std::string& path) { desc.script = load_script(path); },
            "Play the keys and mouse movements in this script")
        ->type_name("FILE");
    command.add_flag("--fullscreen", desc.fullscreen, "Fill the screen");
    command.add_flag_callback("--no-vsync", [&desc] { desc.vsync = false; }, "Do not wait for the display");
}

AppDesc parse_arguments(int argc, char** argv, AppDesc desc) {
    CLI::App command(desc.title);
    add_app_options(command, desc);
    command.add_option("ARGUMENTS", desc.arguments)->type_name("");
    try {
        command.parse(argc, argv);
    } catch (const CLI::Success& help) {
        std::exit(command.exit(help));
    } catch (const std::runtime_error& error) {
        log_to_stderr(Severity::error, std::string(error.what()) + "; see --help");
        std::exit(2);
    }
    return desc;
}

} // namespace tessera
