#include "options.hpp"

#include "values.hpp"

#include <CLI/CLI.hpp>

namespace tessera::cli {

using Text = const std::string&;

CLI::Option* add_value(CLI::App& command, Text name, Text placeholder, Text help,
                       const std::function<void(Text)>& apply) {
    const auto checked = [=](Text text) {
        try {
            apply(text);
        } catch (const Error& error) {
            throw CLI::ValidationError(name.substr(name.rfind("--")), error.what());
        }
    };
    return command.add_option_function<std::string>(name, checked, help)->type_name(placeholder);
}

void add_options(CLI::App& command, const std::vector<Option>& table) {
    for (const Option& option : table) {
        const std::string name = (option.name == "output" ? "-o,--" : "--") + option.name;
        if (option.kind == Option::Kind::flag) {
            command.add_flag_callback(name, [apply = option.apply] { apply("true"); }, option.help);
        } else {
            add_value(command, name, option.placeholder, option.help, option.apply);
        }
    }
}

void add_device_option(CLI::App& command, gpu::DeviceDesc& device) {
    add_value(command, "--device", "cpu|INDEX", "(the best GPU, or else the CPU)",
              [&](Text text) { device = parse_device(text); });
}

void check_usage(const std::function<void()>& check) {
    try {
        check();
    } catch (const Error& error) {
        throw CLI::ValidationError(error.what());
    }
}

void add_picture_options(CLI::App& command, RenderOptions& options) {
    command.add_option("FILE", options.input, std::string(drawable_files) + " (a built-in showcase)")
        ->type_name("");
    add_options(command, picture_options(options));
    add_device_option(command, options.device);
    command.parse_complete_callback([&] { check_usage([&] { check_combination(options, "--"); }); });
}

int parse_and_run(CLI::App& app, int argc, char** argv) {
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& help) {
        return app.exit(help);
    } catch (const CLI::ParseError& error) {
        log_to_stderr(Severity::error, std::string(error.what()) + "; see --help");
        return 2;
    }
    return 0;
}

} // namespace tessera::cli
