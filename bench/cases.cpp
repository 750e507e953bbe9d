#include "cases.hpp"

#include "suite/process.hpp"
#include "voxels.hpp"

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

Arguments on_device(const Options& options, Arguments arguments) {
    if (options.on_cpu) {
        arguments.insert(arguments.end(), {"--device", "cpu"});
    }
    return arguments;
}

Cases voxels() {
    return {{"Voxels: meshing", {bench_side(ours, time_meshing)}},
            {"Voxels: view", {bench_side(ours, time_voxel_views)}},
            {"Voxels: inside a cave", {bench_side(ours, time_voxel_cave)}},
            {"Voxels: flight", {bench_side(ours, time_voxel_flight)}},
            {"Voxels: edit", {bench_side(ours, time_voxel_edits)}}};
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
    for (const auto group : {workloads, files, sprites, voxels, startup, loading, views, batches, soak}) {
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

Arguments tessera_command(const Options& options, Arguments arguments) {
    return command_line(this_program().replace_filename("tessera"), on_device(options, std::move(arguments)));
}

std::string point_argument(const dvec3& point) {
    return fmt::format("{},{},{}", point.x, point.y, point.z);
}

std::string size_argument(uvec2 size) {
    return fmt::format("{}x{}", size.x, size.y);
}

} // namespace tessera::bench
