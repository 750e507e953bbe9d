#include "cases.hpp"

#include "suite/process.hpp"
#include "tessera/core/file.hpp"

#include <fmt/format.h>

namespace tessera::bench {
namespace {

Arguments command_line(const std::filesystem::path& program, Arguments arguments) {
    if (!std::filesystem::exists(program)) {
        throw Skip("it is not built");
    }
    arguments.insert(arguments.begin(), program);
    return arguments;
}

Arguments on_device(const Options& options, const Arguments& arguments) {
    return options.on_cpu ? with(arguments, {"--device", "cpu"}) : arguments;
}

/// From a file to meshes and decoded images.
Cases loading() {
    Cases cases;
    for (const std::string model :
         {"AlphaBlendModeTest", "CesiumMan", "DamagedHelmet", "Fox", "GlamVelvetSofa",
          "MetalRoughSpheresNoTextures", "MorphStressTest", "WaterBottle"}) {
        Case& each = cases.emplace_back("Loading " + model);
        for (const std::string who : {ours, "TinyGLTF", "Assimp"}) {
            each.sides.push_back(peer_side(who, "loading_bench", [=](const Options& options) {
                const std::string file =
                    model == "WaterBottle" ? "glTF/WaterBottle.gltf" : "glTF-Binary/" + model + ".glb";
                return Arguments{who, options.asset(fmt::format("gltf/{}/{}", model, file))};
            }));
        }
    }
    return cases;
}

} // namespace

Cases all_cases() {
    Cases all;
    for (const auto group : {workloads, crowd, files, sprites, meshing, voxels, commands, startup, loading,
                             views, batches, soak}) {
        std::ranges::move(group(), std::back_inserter(all));
    }
    return all;
}

Side filament_side(std::function<Arguments(const Options&)> arguments) {
    return {.who = "Filament", .command = [arguments = std::move(arguments)](const Options& options) {
                return command_line(options.filament, on_device(options, arguments(options)));
            }};
}

Side peer_side(std::string who, std::string program, std::function<Arguments(const Options&)> arguments) {
    return {
        .who = std::move(who),
        .command = [program = std::move(program), arguments = std::move(arguments)](const Options& options) {
            return command_line(this_program().replace_filename(program), arguments(options));
        }};
}

Arguments tessera_command(const Options& options, const Arguments& arguments) {
    return command_line(this_program().replace_filename("tessera"), on_device(options, arguments));
}

Result time_command(const Arguments& command, const std::filesystem::path& picture,
                    const std::filesystem::path& kept) {
    Finished run = run_program(command);
    double spent = run.milliseconds;
    do { // the first may have compiled shaders
        const Finished again = run_program(command);
        spent += again.milliseconds;
        run = again.milliseconds < run.milliseconds ? again : run;
    } while (spent < 700);
    if (!run.succeeded) {
        throw Error(command.front() + " failed");
    }
    Result result{.milliseconds = run.milliseconds,
                  .cpu_milliseconds = run.cpu_milliseconds,
                  .first_frame = run.milliseconds,
                  .peak_mebibytes = run.peak_mebibytes,
                  .is_one_shot = true};
    inspect(result, load_image(picture), kept);
    std::filesystem::remove(picture);
    return result;
}

Arguments with(Arguments command, const Arguments& more) {
    command.insert(command.end(), more.begin(), more.end());
    return command;
}

std::string write_text(const std::filesystem::path& path, std::string_view text) {
    write_file(path, std::as_bytes(std::span(text)));
    return path;
}

std::string point_argument(const dvec3& point) {
    return fmt::format("{},{},{}", point.x, point.y, point.z);
}

std::string size_argument(uvec2 size) {
    return fmt::format("{}x{}", size.x, size.y);
}

} // namespace tessera::bench
