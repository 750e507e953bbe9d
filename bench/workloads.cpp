// Scenes that a program builds through the library.

#include "cases.hpp"
#include "forward/model.hpp"
#include "scenes/scenes.hpp"

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

namespace tessera::bench {
namespace {

MeshData sphere() {
    return scenes::sphere();
}

MeshData cube() {
    return shapes::cube(vec3(0.5F));
}

std::vector<Entity> fill(Bench& bench, std::span<const dvec3> places, MeshData mesh) {
    const Ref<Geometry> geometry = bench.resources.create_geometry(
        {.mesh = std::move(mesh),
         .material = bench.resources.create_pbr({.base_color = scenes::terracotta().base_color})});
    std::vector<Entity> entities;
    entities.reserve(places.size());
    for (const dvec3& place : places) {
        entities.push_back(bench.scene.create({place}, MeshRenderer{geometry}));
    }
    return entities;
}

/// Returns the change for each frame.
FrameFunction fill_grid(Bench& bench, std::size_t count, MeshData mesh, bool shadows = false) {
    fill(bench, scenes::grid(count), std::move(mesh));
    return bench.set_stage(scenes::grid_eye(count), dvec3(0), shadows);
}

Side forward_grid(std::size_t count, MeshData (*mesh)(), bool needs_gpu = false) {
    const auto load = [=](const Options& options) {
        if (needs_gpu && options.on_cpu) {
            throw Skip("it is for GPUs");
        }
        ModelData scene;
        scenes::add(scene, mesh(), scenes::terracotta(), scenes::grid(count));
        return scene;
    };
    return forward_side(load, scenes::grid_eye(count));
}

Case helmet(const std::string& name, const BenchDesc& desc) {
    constexpr dvec3 eye{0, 0, 3.05};
    const auto run = [=](Bench& bench) {
        const FrameFunction change = bench.set_stage(eye);
        bench.scene.lighting.environment = bench.resources.load_environment(
            bench.options().asset("environments/aircraft_workshop_01_1k.hdr"));
        bench.scene.settings.anti_aliasing = AntiAliasing::fxaa;
        bench.scene.add(bench.resources.load_model(bench.options().helmet()));
        Bench::report("", bench.time_scene(change));
    };
    return {name,
            {bench_side(ours, run, desc), filament_side([=](const Options& options) {
                 return Arguments{"--model", options.helmet(),         "--eye", point_argument(eye),
                                  "--size",  size_argument(desc.size), "--fxaa"};
             })},
            false,
            tolerance_for(desc.size)};
}

Case spheres_beside_filament(const std::string& name, bool shadows) {
    constexpr std::size_t count = 5000;
    const auto run = [=](Bench& bench) {
        bench.scene.settings.shadow_map_size = 1024; // Filament's default
        Bench::report("", bench.time_scene(fill_grid(bench, count, sphere(), shadows)));
    };
    Arguments arguments{"--spheres", std::to_string(count), "--eye", point_argument(scenes::grid_eye(count))};
    arguments.insert(arguments.end(), shadows ? 1 : 0, "--shadows");
    return {name, {bench_side(ours, run), filament_side([=](const Options&) { return arguments; })}};
}

void spheres_with_less_help(Bench& bench) {
    const FrameFunction change = fill_grid(bench, 10'000, sphere());
    Bench::report("", bench.time_scene(change));
    bench.scene.settings.lod = false;
    Bench::report("no LOD", bench.time_scene(change));
    bench.scene.settings.culling = false;
    Bench::report("no LOD, no culling", bench.time_scene(change));
}

void many_spheres(Bench& bench) {
    bench.need_gpu();
    const FrameFunction change = fill_grid(bench, 100'000, sphere());
    Bench::report("", bench.time_scene(change));
    bench.scene.settings.shadows = true;
    report_beyond_forward("shadows", bench.time_scene(change));
}

Case static_cubes(const std::string& name, std::size_t count) {
    const auto run = [=](Bench& bench) {
        const FrameFunction change = fill_grid(bench, count, cube());
        const Result result = bench.time_scene(change);
        std::vector<double> submitting;
        std::ignore = time_frames([&](int left) {
            change(left);
            submitting.push_back(milliseconds_of([&] { bench.scene.submit(bench.target); }));
            bench.renderer.device().wait_idle();
        });
        Bench::report("", result, fmt::format("{:.2f} ms to submit", median(submitting)));
    };
    return {name, {bench_side(ours, run), forward_grid(count, cube)}};
}

constexpr std::size_t moving_count = 1'000'000;

/// Every cube bobs and spins, which the program works out on all cores.
void move_cubes(std::span<const dvec3> places, int left, const auto& place) {
    parallel_ranges(places.size(), 4096, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            const float angle = 0.02F * static_cast<float>(left) + 0.21F * static_cast<float>(index % 1021);
            const quat spin = glm::angleAxis(angle, vec3(0.6F, 0.8F, 0));
            place(index, Pose{places[index] + dvec3(0, 0.2 * spin.w, 0), spin});
        }
    });
}

void moving_cubes(Bench& bench) {
    const std::vector<dvec3> places = scenes::grid(moving_count);
    const std::vector<Entity> cubes = fill(bench, places, cube());
    bench.set_stage(scenes::grid_eye(moving_count));
    Bench::report("scene", bench.time_overlapped([&](int left) {
        move_cubes(places, left, [&](std::size_t index, const Pose& pose) {
            bench.scene.transform(cubes[index]).set_pose(pose);
        });
        bench.scene.submit(bench.target);
    }),
                  "update included, frames overlapped");

    std::vector<Draw> draws(cubes.size(),
                            {bench.scene.registry().get<MeshRenderer>(cubes[0]).geometry->handle()});
    Frame frame = bench.scene.frame(picture_size);
    frame.instances = nullptr;
    frame.packet.draws = draws;
    Bench::report("packet", bench.time_overlapped([&](int left) {
        move_cubes(places, left,
                   [&](std::size_t index, const Pose& pose) { draws[index].model = pose.matrix(); });
        bench.renderer.submit(bench.target, frame);
    }),
                  "update included, frames overlapped");
}

/// The matrices are written straight into staging memory.
void forward_moving_cubes(Bench& bench) {
    const std::vector<dvec3> places = scenes::grid(moving_count);
    const dvec3 eye = scenes::grid_eye(moving_count);
    bench.set_stage(eye);
    ModelData data;
    scenes::add(data, cube(), scenes::terracotta());
    Forward forward(bench);
    ForwardModel model(forward, std::move(data));
    const auto frame = [&](int left) {
        const std::span<glm::mat4x3> matrices = model.pose(moving_count);
        move_cubes(places, left, [&](std::size_t index, const Pose& pose) {
            matrices[index] = glm::mat4x3(pose.matrix());
        });
        forward.submit(model, Viewpoint::looking_at(eye, dvec3(0)));
    };
    Bench::report("", bench.time_overlapped(frame, [&] { return forward.read(); }));
}

Case different_meshes() {
    const dvec3 eye = scenes::grid_eye(10'000);
    const auto run = [=](Bench& bench) {
        const FrameFunction change = bench.set_stage(eye);
        bench.scene.add(bench.resources.create_model(scenes::different_meshes()));
        Bench::report("", bench.time_scene(change));
    };
    return {"10,000 different meshes, 1,000 materials",
            {bench_side(ours, run),
             forward_side([](const Options&) { return scenes::different_meshes(); }, eye)}};
}

} // namespace

Cases workloads() {
    // Filament's glTF loader asks for no anisotropic filtering.
    return {helmet("DamagedHelmet", {.anisotropy = 1}),
            helmet("DamagedHelmet, Tessera alone at 16x anisotropy", {}),
            helmet("DamagedHelmet at 64x64", {{64, 64}, 1}),
            helmet("DamagedHelmet at 3840x2160", {{3840, 2160}, 1}),
            spheres_beside_filament("5,000 spheres", false),
            spheres_beside_filament("5,000 spheres, shadows", true),
            {"10,000 spheres", {bench_side(ours, spheres_with_less_help), forward_grid(10'000, sphere)}},
            {"100,000 spheres", {bench_side(ours, many_spheres), forward_grid(100'000, sphere, true)}},
            static_cubes("10,000 static cubes", 10'000),
            static_cubes("1,000,000 static cubes", 1'000'000),
            {"1,000,000 moving cubes",
             {bench_side(ours, moving_cubes), bench_side("forward", forward_moving_cubes)}},
            different_meshes()};
}

} // namespace tessera::bench
