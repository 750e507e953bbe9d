// The `tessera batch` command, from its start to its exit.

#include "cases.hpp"
#include "suite/process.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tessera::bench {
namespace {

std::size_t count_done(const Finished& run) {
    return std::ranges::count_if(
        run.lines, [](const std::string& line) { return nlohmann::json::parse(line).at("status") == "ok"; });
}

Result result_of(const Finished& run, double shares = 1) {
    return {.milliseconds = run.milliseconds / shares,
            .coverage = 1,
            .cpu_milliseconds = run.cpu_milliseconds / shares,
            .peak_mebibytes = run.peak_mebibytes};
}

void batch_of_views(const Options& options) {
    const std::size_t count = options.on_cpu ? 200 : 4000;
    std::string jobs;
    for (std::size_t index = 0; index < count; ++index) {
        const auto angle = static_cast<double>(index);
        jobs += nlohmann::json{{"input", options.helmet()},
                               {"output", fmt::format("{}.png", index)},
                               {"depth", fmt::format("{}-depth.npy", index)},
                               {"ids", fmt::format("{}-ids.npy", index)},
                               {"eye", {3 * std::sin(angle), 0.5, 3 * std::cos(angle)}}}
                    .dump() +
                "\n";
    }
    const Arguments command =
        tessera_command(options, {"batch", write_text(options.scratch / "jobs.jsonl", jobs), "--size",
                                  "256x256", "--samples", "1"});
    run_program(with(command, {"--shard", fmt::format("0/{}", count / 2)})); // fills the shader caches
    const Finished run = run_program(command);
    if (count_done(run) != count) {
        throw Error("tessera batch failed");
    }
    Result result = result_of(run, static_cast<double>(count));
    result.note = fmt::format("{:.0f} views a second, start-up included", 1000 / result.milliseconds);
    print_result(result);
}

/// A shell loop under one X server, over the models among a batch's jobs. F3D reads no maps or voxels.
std::string time_f3d(const Options& options, const Finished& batch) {
    std::string loop = "command -v f3d >/dev/null || exit 1\ndone=0\n";
    std::size_t models = 0;
    for (const std::string& line : batch.lines) {
        if (const std::filesystem::path input = nlohmann::json::parse(line).at("input").get<std::string>();
            !is_tile_map(input) && input.extension() != ".vox") {
            loop += fmt::format(
                "f3d '{}' --resolution 256,256 --output '{}/f3d-{}.png' >/dev/null && done=$((done + 1))\n",
                input.string(), options.scratch.string(), models++);
        }
    }
    const Finished run =
        run_program({"xvfb-run", "-a", "sh", write_text(options.scratch / "f3d.sh", loop + "echo $done\n")});
    if (!run.succeeded) {
        return {};
    }
    Result result = result_of(run);
    result.who = "F3D";
    print_result(result);
    return fmt::format("; F3D {} of {}", run.lines.at(0), models);
}

void thumbnails(const Options& options) {
    const Arguments command = tessera_command(options, {"batch", options.asset("."), "-o", options.scratch});
    const Finished cold =
        run_program(with({"env", "XDG_CACHE_HOME=" + (options.scratch / "cache").string()}, command));
    const std::string peer_note = options.on_cpu ? time_f3d(options, cold) : "";
    for (const auto& [name, more] : {std::pair("8 samples, occlusion, shadows", Arguments{}),
                                     {"1 sample, as F3D draws", {"--samples", "1", "--no-shadows"}}}) {
        run_program(with(command, more)); // fills the shader caches
        const Finished run = run_program(with(command, more));
        Result result = result_of(run);
        result.variant = name;
        result.note =
            fmt::format("{} of {} files{}{}", count_done(run), run.lines.size(), peer_note,
                        more.empty() ? fmt::format("; {:.0f} with cold caches", cold.milliseconds) : "");
        print_result(result);
    }
}

} // namespace

Cases batches() {
    return {{"Views through tessera batch, to PNG and .npy", {{ours, batch_of_views}}},
            {"Thumbnails of the samples", {{ours, thumbnails}}, true}};
}

} // namespace tessera::bench
