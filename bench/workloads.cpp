#include "forward/forward.hpp"
#include "jobs.hpp"
#include "startup.hpp"
#include "voxels.hpp"

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <chrono>

namespace tessera::bench {
namespace {

constexpr vec3 sun_direction{-0.5F, -1, -0.6F};

PbrDesc terracotta() {
    return {.base_color = {0.8F, 0.3F, 0.2F, 1}};
}

MeshData sphere_mesh() {
    return shapes::sphere({.radius = 0.4F, .segments = 32, .rings = 33}); // 2,048 triangles
}

/// Objects a metre apart in a cube, as the Filament peer places them, and an eye that sees them all.
struct Grid {
    std::vector<dvec3> positions;
    dvec3 eye{0};

    explicit Grid(std::size_t count) {
        const auto side = static_cast<std::size_t>(std::ceil(std::cbrt(count) - 1e-9));
        for (std::size_t index = 0; index < count; ++index) {
            positions.push_back(dvec3(index % side, index / side % side, index / side / side) -
                                (static_cast<double>(side) - 1) / 2);
        }
        eye = dvec3(1.17, 0.89, 1.56) * static_cast<double>(side);
    }

    [[nodiscard]] std::string filament_arguments() const {
        return fmt::format("--spheres {} --eye {},{},{}", positions.size(), eye.x, eye.y, eye.z);
    }
};

/// Lights the scene with a sun and an environment, and adds a camera. Returns a change for each frame that
/// turns both a little, so that neither the last frame's depth nor its shadow maps can simply be reused.
std::function<void(int)> set_stage(Bench& bench, const dvec3& eye, bool shadows) {
    bench.scene.lighting = bench.resources.studio_lighting();
    bench.scene.lighting.lights = {{.light = {.casts_shadows = true}, .direction = sun_direction}};
    bench.scene.settings.shadows = shadows;
    const Entity camera = bench.scene.create(Pose::looking_at(eye, dvec3(0)), Camera{});
    return [&scene = bench.scene, camera, eye](int left) {
        const quat turn = glm::angleAxis(0.001F * static_cast<float>(left), vec3(0, 1, 0));
        scene.transform(camera).set_pose(Pose::looking_at(turn * vec3(eye), dvec3(0)));
        scene.lighting.lights[0].direction = turn * sun_direction;
    };
}

std::vector<Entity> fill_grid(Bench& bench, const Grid& grid, MeshData mesh) {
    const Ref<Geometry> geometry = bench.resources.create_geometry(
        {.mesh = std::move(mesh), .material = bench.resources.create_pbr(terracotta())});
    std::vector<Entity> entities;
    entities.reserve(grid.positions.size());
    for (const dvec3& position : grid.positions) {
        entities.push_back(bench.scene.create({position}, MeshRenderer{geometry}));
    }
    return entities;
}

Result time_forward(Bench& bench, const Grid& grid, const MeshData& mesh) {
    ForwardBaseline baseline(bench.renderer, mesh, grid.positions, terracotta(), bench.scene.lighting,
                             Viewpoint::looking_at(grid.eye, dvec3(0)), picture_size);
    const double milliseconds = bench.time([&](int) { baseline.draw(); });
    return bench.result_of("forward", milliseconds, baseline.read());
}

void helmet(Bench& bench) {
    const std::filesystem::path file = bench.helmet();
    const auto change = set_stage(bench, {0, 0, 3.05}, false);
    bench.scene.lighting.environment =
        bench.resources.load_environment(bench.asset("environments/aircraft_workshop_01_1k.hdr"));
    bench.scene.settings.anti_aliasing = AntiAliasing::fxaa;
    bench.scene.add(bench.resources.load_model(file));
    const Result ours = bench.time_scene(change);
    bench.report("sun, IBL, FXAA", ours,
                 bench.run_filament(fmt::format("--model '{}' --eye 0,0,3.05 --fxaa", file.string())));
}

void spheres_beside_filament(Bench& bench) {
    const Grid grid(5000);
    fill_grid(bench, grid, sphere_mesh());
    const auto change = set_stage(bench, grid.eye, false);
    bench.scene.settings.shadow_map_size = 1024; // Filament's default
    for (const bool shadows : {false, true}) {
        bench.scene.settings.shadows = shadows;
        const Result ours = bench.time_scene(change);
        bench.report(shadows ? "shadows" : "", ours,
                     bench.run_filament(grid.filament_arguments() + (shadows ? " --shadows" : "")));
    }
}

void spheres_beside_forward(Bench& bench) {
    const Grid grid(10'000);
    fill_grid(bench, grid, sphere_mesh());
    const auto change = set_stage(bench, grid.eye, false);
    const Result forward = time_forward(bench, grid, sphere_mesh());
    bench.report("", bench.time_scene(change), forward);
    bench.scene.settings.lod = false;
    bench.report("no LOD", bench.time_scene(change), forward);
    bench.scene.settings.culling = false;
    bench.report("no LOD, no culling", bench.time_scene(change), forward);
}

void many_spheres(Bench& bench) {
    bench.need_gpu();
    const Grid grid(100'000);
    fill_grid(bench, grid, sphere_mesh());
    const Result ours = bench.time_scene(set_stage(bench, grid.eye, true));
    bench.report("shadows", ours, time_forward(bench, grid, sphere_mesh()),
                 "the forward draw has no shadows");
}

void static_cubes(Bench& bench, std::size_t count) {
    const Grid grid(count);
    const auto change = set_stage(bench, grid.eye, false);
    bench.scene.draw(bench.target);
    const std::uint64_t bytes_before = bench.renderer.device().allocated_bytes();
    fill_grid(bench, grid, shapes::cube(vec3(0.5F)));
    const Result ours = bench.time_scene(change);
    const std::uint64_t bytes = bench.renderer.device().allocated_bytes() - bytes_before;

    std::vector<double> cpu_times;
    std::ignore = bench.time([&](int left) {
        change(left);
        const auto start = std::chrono::steady_clock::now();
        bench.scene.submit(bench.target);
        cpu_times.push_back(
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
        bench.renderer.device().wait_idle();
    });
    std::ranges::sort(cpu_times);
    bench.report("", ours, time_forward(bench, grid, shapes::cube(vec3(0.5F))),
                 fmt::format("{:.3f} ms of CPU; {} bytes an instance", cpu_times[cpu_times.size() / 2],
                             bytes / count));
}

/// Every cube bobs and spins, which the program works out on all cores.
void moving_cubes(Bench& bench) {
    const Grid grid(1'000'000);
    const std::vector<Entity> cubes = fill_grid(bench, grid, shapes::cube(vec3(0.5F)));
    std::ignore = set_stage(bench, grid.eye, false);
    const auto move_all = [&](int left, const auto& place) {
        parallel_ranges(cubes.size(), 4096, [&](std::size_t begin, std::size_t end) {
            for (std::size_t index = begin; index < end; ++index) {
                const float angle =
                    0.02F * static_cast<float>(left) + 0.21F * static_cast<float>(index % 1021);
                const quat spin = glm::angleAxis(angle, vec3(0.6F, 0.8F, 0));
                place(index, Pose{grid.positions[index] + dvec3(0, 0.2 * spin.w, 0), spin});
            }
        });
    };
    bench.report("scene", bench.time_overlapped([&](int left) {
        move_all(left, [&](std::size_t index, const Pose& pose) {
            bench.scene.transform(cubes[index]).set_pose(pose);
        });
        bench.scene.submit(bench.target);
    }),
                 {}, "update included, frames overlapped");

    std::vector<Draw> draws(cubes.size(),
                            {bench.scene.registry().get<MeshRenderer>(cubes[0]).geometry->handle()});
    Frame frame = bench.scene.frame(picture_size);
    frame.instances = nullptr;
    frame.packet.draws = draws;
    bench.report("packet", bench.time_overlapped([&](int left) {
        move_all(left, [&](std::size_t index, const Pose& pose) { draws[index].model = pose.matrix(); });
        bench.renderer.submit(bench.target, frame);
    }),
                 {}, "update included, frames overlapped");
}

void different_meshes(Bench& bench) {
    const Grid grid(10'000);
    const MeshData sphere = shapes::sphere({.radius = 0.4F, .segments = 16, .rings = 17});
    const std::vector<Entity> entities = fill_grid(bench, grid, sphere);
    const auto change = set_stage(bench, grid.eye, false);
    std::vector<Ref<MaterialInstance>> materials;
    for (int index = 0; index < 1000; ++index) {
        const vec3 color = glm::fract(vec3(0.618F, 0.414F, 0.732F) * static_cast<float>(index));
        materials.push_back(bench.resources.create_pbr({.base_color = {color, 1},
                                                        .metallic = static_cast<float>(index % 2),
                                                        .roughness = 0.2F + 0.7F * color.r}));
    }
    std::vector<Ref<Geometry>> meshes(entities.size());
    for (std::size_t index = 0; index < meshes.size(); ++index) {
        MeshData mesh = sphere;
        for (vec3& position : mesh.positions) {
            position *= 1 + 0.04F * std::sin(9 * position.y + 7 * position.x + static_cast<float>(index));
        }
        meshes[index] = bench.resources.create_geometry(
            {.mesh = std::move(mesh), .material = materials[index % materials.size()]});
    }

    const auto time_with = [&](const auto& mesh_of) {
        for (std::size_t index = 0; index < entities.size(); ++index) {
            bench.scene.registry().replace<MeshRenderer>(entities[index], mesh_of(index));
        }
        return bench.time_scene(change);
    };
    const auto time_copies = [&] { return time_with([&](std::size_t) { return meshes.front(); }); };
    // Building the meshes left the GPU idle for so long that its clocks take seconds to rise again.
    for (int round = 0; round < (bench.on_cpu() ? 0 : 8); ++round) {
        std::ignore = time_copies();
    }
    Result copies = time_copies();
    copies.who = "copies";
    bench.report("1,000 materials", time_with([&](std::size_t index) { return meshes[index]; }), copies,
                 "beside 10,000 copies of one mesh");
}

void many_lights(Bench& bench) {
    const Grid grid(1000);
    fill_grid(bench, grid, sphere_mesh());
    const auto change = set_stage(bench, grid.eye, false);
    Result unlit = bench.time_scene(change);
    unlit.who = "sun only";
    for (const dvec3& position : grid.positions) {
        bench.scene.create({position + 0.5}, Light{.type = LightType::point,
                                                   .color = glm::fract(vec3(position) * 0.37F),
                                                   .intensity = 1,
                                                   .range = 1.5F});
    }
    bench.report("1,000 spheres", bench.time_scene(change), unlit);
}

void crowd(Bench& bench) {
    const Ref<Model> model =
        bench.resources.load_model(bench.asset("gltf/CesiumMan/glTF-Binary/CesiumMan.glb"));
    std::ignore = set_stage(bench, {0, 14, 32}, false);
    for (int index = 0; index < 1000; ++index) {
        const dvec3 place = dvec3(index % 40 - 19.5, 0, std::floor(index / 40.0) - 12);
        ModelInstance& walker = bench.scene.model_instance(bench.scene.add(model, {place}));
        walker.play(0U, {.speed = 0.8F + 0.01F * static_cast<float>(index % 41)});
        walker.seek(0.037F * static_cast<float>(index));
    }
    for (const bool shadows : {false, true}) {
        bench.scene.settings.shadows = shadows;
        bench.report(shadows ? "animated, shadows" : "animated",
                     bench.time_scene([&](int) { bench.scene.advance(1.0F / 60); }));
    }
    bench.report("animated, shadows",
                 bench.time_overlapped([&](int) { bench.scene.submit(bench.target, 1.0F / 60); }), {},
                 "frames overlapped");
}

constexpr std::array all{
    Workload{"DamagedHelmet", helmet, 1}, // Filament's glTF loader asks for no anisotropy
    Workload{"DamagedHelmet, 16x anisotropy", helmet},
    Workload{"5,000 spheres", spheres_beside_filament},
    Workload{"10,000 spheres", spheres_beside_forward},
    Workload{"100,000 spheres", many_spheres},
    Workload{"10,000 static cubes", [](Bench& bench) { static_cubes(bench, 10'000); }},
    Workload{"1,000,000 static cubes", [](Bench& bench) { static_cubes(bench, 1'000'000); }},
    Workload{"1,000,000 moving cubes", moving_cubes},
    Workload{"10,000 different meshes", different_meshes},
    Workload{"1,000 lights", many_lights},
    Workload{"1,000 CesiumMan", crowd},
    Workload{"Start-up", startup},
    Workload{"Views of DamagedHelmet", helmet_views},
    Workload{"Views of 7 million triangles", hall_views},
    Workload{"Views through `tessera batch`", batch_of_views},
    Workload{"Voxels: meshing", time_meshing},
    Workload{"Voxels: view", time_voxel_views},
    Workload{"Voxels: flight", time_voxel_flight},
    Workload{"Voxels: edit", time_voxel_edits},
    Workload{"Thumbnails of the samples", thumbnails, 16, true},
    Workload{"Soak: 200,000 renders", many_renders, 16, true},
    Workload{"Soak: 1,000 renderers", many_renderers, 16, true}};

} // namespace

std::span<const Workload> workloads() {
    return all;
}

} // namespace tessera::bench
