#include "cases.hpp"
#include "suite/process.hpp"

#include <fmt/format.h>

#include <unistd.h>

#include <cstdlib>
#include <map>

namespace {

using namespace tessera;
using namespace tessera::bench;

Options parse(std::span<const std::string> arguments) {
    const char* assets = std::getenv("TESSERA_SAMPLE_ASSETS");
    Options options{.arguments = {arguments.begin(), arguments.end()},
                    .assets = assets != nullptr ? assets : "../shared/assets",
                    .report = this_program().parent_path().parent_path() / "bench-report",
                    .scratch = fmt::format("/dev/shm/tessera-bench-{}", getpid())};
    const std::map<std::string, bool*> flags{
        {"--cpu", &options.on_cpu}, {"--passes", &options.passes}, {"--rasterisers", &options.rasterisers}};
    const std::map<std::string, std::function<void(const std::string&)>> setters{
        {"--only", [&](const std::string& text) { options.only.push_back(text); }},
        {"--side", [&](const std::string& text) { options.sides.push_back(text); }},
        {"--filament", [&](const std::string& text) { options.filament = text; }},
        {"--report", [&](const std::string& text) { options.report = text; }},
        {"--pictures", [&](const std::string& text) { options.pictures = text; }},
        {"--scenes", [&](const std::string& text) { options.scenes = text; }},
        {"--scratch", [&](const std::string& text) { options.scratch = text; }},
        {"--first-picture", [&](const std::string& text) { options.first_picture = text; }},
        {"--case", [&](const std::string& text) { options.case_name = text; }},
        {"--who", [&](const std::string& text) { options.who = text; }}};
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (const std::string& name = arguments[index]; flags.contains(name)) {
            *flags.at(name) = true;
        } else if (setters.contains(name) && index + 1 < arguments.size()) {
            setters.at(name)(arguments[++index]);
        } else {
            throw Error(
                "usage: tessera_bench [--cpu] [--only TEXT]... [--side WHO]... [--rasterisers] "
                "[--passes] [--report FOLDER] [--pictures FOLDER] [--scenes FOLDER] [--filament PROGRAM]");
        }
    }
    return options;
}

/// Another process is asked, because a driver loaded here would count towards every side's peak memory.
std::string find_device(Options& options) {
    const Finished run = run_program(side_command(options, "device", ""));
    if (!run.succeeded) {
        throw Error("no device starts; `tessera devices` says why");
    }
    options.on_cpu = run.lines.at(1) == "true";
    return run.lines.at(0);
}

} // namespace

int main(int argc, char** argv) try {
    Options options = parse(std::vector<std::string>(argv + 1, argv + argc));
    if (options.case_name == "device") {
        const gpu::DeviceInfo device = gpu::Device({.force_cpu = options.on_cpu}).info();
        fmt::print("{}, {}\n{}\n", device.name, device.driver, device.kind == gpu::DeviceKind::cpu);
        return 0;
    }
    if (!options.case_name.empty()) {
        run_side(all_cases(), options);
        return 0;
    }

    const std::string device = find_device(options);
    fmt::print("{}\n", device);
    const Outcome outcome = run_cases(all_cases(), options, device);
    fmt::print("The table and the chart are in {}\n", options.report.string());
    for (const std::string& failure : outcome.failures) {
        log_to_stderr(Severity::error, failure);
    }
    return outcome.failures.empty() ? 0 : 1;
} catch (const std::exception& error) {
    log_to_stderr(Severity::error, error.what());
    return 1;
}
