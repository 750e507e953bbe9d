#include "startup.hpp"

#include <fmt/format.h>

#include <cstdlib>

namespace {

using namespace tessera;

bench::Options parse(std::span<char*> arguments) {
    const char* assets = std::getenv("TESSERA_SAMPLE_ASSETS");
    bench::Options options{.assets = assets != nullptr ? assets : "../shared/assets"};
    for (std::size_t index = 1; index < arguments.size(); ++index) {
        const std::string_view name = arguments[index];
        const bool has_value = index + 1 < arguments.size();
        if (name == "--cpu") {
            options.device.force_cpu = true;
        } else if (name == "--passes") {
            options.passes = true;
        } else if (name == "--first-frame" && has_value) {
            options.first_frame = arguments[++index];
        } else if (name == "--bare-driver") {
            options.bare_driver = true;
        } else if (name == "--only" && has_value) {
            options.only = arguments[++index];
        } else if (name == "--pictures" && has_value) {
            options.pictures = arguments[++index];
        } else if (name == "--filament" && has_value) {
            options.filament = arguments[++index];
        } else {
            throw Error("usage: tessera_bench [--cpu] [--only TEXT] [--passes] [--pictures FOLDER] "
                        "[--filament PROGRAM]");
        }
    }
    return options;
}

} // namespace

int main(int argc, char** argv) try {
    bench::Options options = parse({argv, static_cast<std::size_t>(argc)});
    if (options.bare_driver || !options.first_frame.empty()) {
        options.bare_driver ? bench::start_bare_driver()
                            : bench::draw_first_frame(options.device, options.first_frame);
        return 0;
    }
    const gpu::DeviceInfo device = gpu::Device(options.device).info();
    options.device.force_cpu = device.kind == gpu::DeviceKind::cpu; // gives the notice only once
    fmt::print("{}, {}; 1920x1080; milliseconds a frame\n\n", device.name, device.driver);
    fmt::print("| {:<52} | {:>8} | {:<18} | {:>6} | Notes\n|---|---|---|---|---\n", "Workload", "Tessera",
               "Beside", "Ratio");
    for (const bench::Workload& workload : bench::workloads()) {
        if (std::string_view(workload.name).find(options.only) == std::string_view::npos ||
            (workload.on_request && options.only.empty())) {
            continue;
        }
        try {
            bench::Bench bench(options, workload.name, workload.anisotropy);
            workload.run(bench);
        } catch (const bench::Skip& reason) {
            fmt::print("| {:<52} | {:8} | {:18} | {:6} | skipped: {}\n", workload.name, "", "", "",
                       reason.what());
        }
    }
} catch (const std::exception& error) {
    log_to_stderr(Severity::error, error.what());
    return 1;
}
