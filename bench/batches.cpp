// The `tessera batch` command, from its start to its exit.

#include "jobs.hpp"
#include "tessera/core/file.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <unistd.h>

namespace tessera::bench {
namespace {

namespace fs = std::filesystem;

/// A folder in memory, so that no disk is timed.
struct Scratch {
    fs::path path = fmt::format("/dev/shm/tessera-bench-{}", getpid());

    Scratch() { fs::create_directories(path); }
    ~Scratch() {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    [[nodiscard]] std::string write(const char* name, std::string_view text) const {
        write_file(path / name, std::as_bytes(std::span(text)));
        return path / name;
    }
};

struct Timed {
    double milliseconds = 0;
    std::vector<std::string> lines;
};

Timed time_command(const std::string& command) {
    Timed timed;
    timed.milliseconds = milliseconds_of([&] {
        const Pipe output = run_command(command);
        for (std::array<char, 8192> line{}; std::fgets(line.data(), line.size(), output.get()) != nullptr;) {
            timed.lines.emplace_back(line.data());
        }
    });
    return timed;
}

std::string batch_command(const Bench& bench, const std::string& arguments) {
    return fmt::format("'{}' batch {} {}",
                       fs::read_symlink("/proc/self/exe").replace_filename("tessera").string(), arguments,
                       bench.on_cpu() ? "--device cpu" : "");
}

std::size_t count_done(const Timed& run) {
    return std::ranges::count_if(
        run.lines, [](const std::string& line) { return nlohmann::json::parse(line).at("status") == "ok"; });
}

} // namespace

void batch_of_views(Bench& bench) {
    const Scratch scratch;
    const std::size_t count = bench.on_cpu() ? 200 : 4000;
    std::string jobs;
    for (std::size_t index = 0; index < count; ++index) {
        const auto angle = static_cast<double>(index);
        jobs += nlohmann::json{{"input", fs::absolute(bench.helmet())},
                               {"output", fmt::format("{}.png", index)},
                               {"depth", fmt::format("{}-depth.npy", index)},
                               {"ids", fmt::format("{}-ids.npy", index)},
                               {"eye", {3 * std::sin(angle), 0.5, 3 * std::cos(angle)}}}
                    .dump() +
                "\n";
    }
    const std::string command =
        batch_command(bench, scratch.write("jobs.jsonl", jobs) + " --size 256x256 --samples 1");
    std::ignore = time_command(fmt::format("{} --shard 0/{}", command, count / 2)); // fills the shader caches
    const Timed run = time_command(command);
    if (count_done(run) != count) {
        throw Error(command + " failed");
    }
    const double each = run.milliseconds / static_cast<double>(count);
    bench.report("to PNG and .npy", {"Tessera", each, 1}, {},
                 fmt::format("{:.0f} views a second, start-up included", 1000 / each));
}

void thumbnails(Bench& bench) {
    const Scratch scratch;
    const std::string arguments =
        fmt::format("'{}' -o '{}'", bench.asset(".").string(), scratch.path.string());
    const Timed cold = time_command(
        fmt::format("XDG_CACHE_HOME='{}/cache' {}", scratch.path.string(), batch_command(bench, arguments)));

    // F3D reads no maps, which Tessera draws as well. One X server serves its whole loop.
    std::string loop = "done=0\n";
    std::size_t models = 0;
    for (const std::string& line : cold.lines) {
        if (const fs::path input = nlohmann::json::parse(line).at("input").get<std::string>();
            !is_tile_map(input) && input.extension() != ".vox") {
            loop += fmt::format(
                "f3d '{}' --resolution 256,256 --output '{}/f3d-{}.png' >/dev/null && done=$((done + 1))\n",
                input.string(), scratch.path.string(), models++);
        }
    }
    const bool has_peer =
        bench.on_cpu() && time_command("command -v f3d && command -v xvfb-run").lines.size() == 2;
    const Timed peer =
        has_peer ? time_command("xvfb-run -a sh " + scratch.write("f3d.sh", loop + "printf $done\n"))
                 : Timed{};

    for (const auto& [name, options] : {std::pair("8 samples, occlusion, shadows", ""),
                                        {"1 sample, as F3D draws", " --samples 1 --no-shadows"}}) {
        const std::string command = batch_command(bench, arguments + options);
        std::ignore = time_command(command); // fills the shader caches
        const Timed run = time_command(command);
        bench.report(
            name, {"Tessera", run.milliseconds, 1},
            has_peer ? std::optional(Result{"F3D", peer.milliseconds, 1}) : std::nullopt,
            fmt::format("{} of {} files{}{}", count_done(run), run.lines.size(),
                        has_peer ? fmt::format("; F3D {} of {}", peer.lines.at(0), models) : "",
                        *options == 0 ? fmt::format("; {:.0f} with cold caches", cold.milliseconds) : ""));
    }
}

} // namespace tessera::bench
