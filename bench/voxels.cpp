// The built-in landscape. Both sides stream, mesh and light it with the engine's terrain, and differ in how
// they draw its quads.

#include "cases.hpp"
#include "forward/terrain.hpp"

#include <fmt/format.h>

#include <thread>

namespace tessera::bench {
namespace {

constexpr RenderSettings sandbox_settings{.anti_aliasing = AntiAliasing::fxaa, .shadow_distance = 729};

/// Above the trees, and looking at the horizon.
Pose flight_pose(double travelled) {
    return Pose::looking_at({0, 90, -travelled}, {300, 40, -travelled - 1000});
}

/// So that every frame draws its shadows afresh.
void move_sun(Bench& bench, int left) {
    bench.scene.lighting.lights[0].direction = {-0.6F + 1e-4F * static_cast<float>(left), -0.7F, -0.4F};
}

/// The landscape as the sandbox shows it, in a sun with shadows.
class Scenery {
public:
    Scenery(Bench& bench, double distance) : bench_(bench) {
        TerrainDesc desc;
        desc.world.generator = voxel::make_landscape(desc.world.blocks);
        desc.settings = {.distance = distance, .detail_distance = bench.on_cpu() ? 64.0 : 384.0};
        terrain = &Terrain::add(bench.scene, bench.resources, std::move(desc));
        camera = bench.scene.create(flight_pose(0), Camera{{.fov_degrees = 70}});
        bench.scene.lighting = bench.resources.studio_lighting();
        bench.scene.lighting.fog.end = static_cast<float>(distance);
        bench.scene.settings = sandbox_settings;
    }
    ~Scenery() {
        bench_.scene.destroy(terrain->entity());
        bench_.scene.destroy(camera);
    }
    Scenery(const Scenery&) = delete;
    Scenery& operator=(const Scenery&) = delete;

    [[nodiscard]] std::string memory() const {
        return fmt::format("{:.0f}+{:.0f}", resident_mebibytes(),
                           static_cast<double>(bench_.renderer.device().allocated_bytes()) / (1U << 20U));
    }

    /// Times frames with `change(n)` before each: the baseline's, or Tessera's with shadows and without.
    void report(
        const std::string& variant, const FrameFunction& change,
        const std::function<std::string()>& note = [] { return ""; }) const {
        if (bench_.options().who != ours) {
            Forward forward(bench_);
            ForwardTerrain quads(forward);
            forward.report(variant, [&](int left) {
                change(left);
                quads.draw();
            });
            return;
        }
        const Result full = bench_.time_scene(change);
        report_beyond_forward(variant + (variant.empty() ? "" : ", ") + "shadows and FXAA", full, note());
        bench_.scene.settings = {.shadows = false};
        Bench::report(variant, bench_.time_scene(change));
        bench_.scene.settings = sandbox_settings;
    }

    Terrain* terrain;
    Entity camera;

private:
    Bench& bench_;
};

void time_voxel_views(Bench& bench) {
    for (const double distance : {1024, 4096}) {
        const Scenery scenery(bench, distance);
        const double loading = milliseconds_of([&] { std::ignore = bench.scene.frame(picture_size); });
        const auto note = [&] {
            const TerrainStats stats = scenery.terrain->stats();
            return fmt::format("loaded in {:.0f} ms, {} columns, {} quads in {} MiB, MiB resident+device {}",
                               loading, stats.columns, stats.quads, stats.gpu_bytes >> 20U, scenery.memory());
        };
        scenery.report(fmt::format("{} blocks", distance), [&](int left) { move_sun(bench, left); }, note);
    }
}

void time_voxel_cave(Bench& bench) {
    const Scenery scenery(bench, 1024);
    const voxel::World& world = scenery.terrain->world();
    // Along the longest open run of a search under the ground.
    ivec3 best(0);
    int longest = 0;
    voxel::for_each_cell({{-16, -12, -16}, {16, -4, 16}}, [&](ivec3 cell) {
        const ivec3 start = cell * 4;
        int length = 0;
        while (length < 64 && world.get(start + ivec3(0, 0, length)) == voxel::air) {
            ++length;
        }
        best = length > longest ? start : best;
        longest = std::max(longest, length);
    });
    const dvec3 eye = dvec3(best) + 0.5;
    bench.scene.transform(scenery.camera).set_pose(Pose::looking_at(eye, eye + dvec3(0, 0, 1)));
    bench.scene.create({eye + dvec3(0, 0, 0.3)},
                       Light{.type = LightType::point, .intensity = 40, .range = 48});
    scenery.report("", [&](int left) { move_sun(bench, left); });
}

void time_voxel_flight(Bench& bench) {
    bench.need_gpu();
    constexpr int frames = 900;
    constexpr std::chrono::microseconds period(1'000'000 / 60);
    const Scenery scenery(bench, 4096);
    std::ignore = bench.time_scene();         // loads the view and compiles the shaders
    std::vector<std::array<double, 4>> times; // the whole frame, and then its parts
    std::size_t most_missing = 0;
    std::string memory;
    const auto start = std::chrono::steady_clock::now();
    for (int frame = 1; frame <= frames; ++frame) {
        std::this_thread::sleep_until(start + frame * period);
        bench.scene.transform(scenery.camera).set_pose(flight_pose(100.0 * frame / 60));
        Frame prepared;
        const double streaming = milliseconds_of([&] { prepared = bench.scene.prepare(picture_size); });
        const double recording = milliseconds_of([&] { bench.renderer.submit(bench.target, prepared); });
        const double drawing = milliseconds_of([&] { bench.renderer.device().wait_idle(); });
        times.push_back({streaming + recording + drawing, streaming, recording, drawing});
        most_missing = std::max(most_missing, scenery.terrain->stats().missing_columns);
        memory += frame % (frames / 5) == 0 ? " " + scenery.memory() : "";
    }
    std::ranges::sort(times);
    for (const int rank : {frames / 2, frames - 4, frames - 3, frames - 2, frames - 1}) {
        if (bench.options().passes) {
            fmt::print("    frame {} of {} by time: streaming {:.1f}, recording {:.1f}, drawing {:.1f}\n",
                       rank + 1, frames, times[rank][1], times[rank][2], times[rank][3]);
        }
    }
    Bench::report(
        "100 blocks/s", bench.result_of(times[frames / 2][0], bench.renderer.read(bench.target)),
        fmt::format(
            "99th percentile {:.1f} ms, worst {:.1f} ms, at most {} columns behind; MiB resident+device:{}",
            times[frames * 99 / 100][0], times.back()[0], most_missing, memory));
}

void time_voxel_edits(Bench& bench) {
    const Scenery scenery(bench, bench.on_cpu() ? 384 : 1024);
    voxel::World& world = scenery.terrain->world();
    bench.scene.transform(scenery.camera).set_pose(Pose::looking_at({60, 60, 60}, {0, 20, 0}));
    bench.scene.finish_streaming();
    const std::array blocks{world.blocks().id("bricks"), world.blocks().id("planks"),
                            world.blocks().id("cobbles")};
    for (const int side : {1, 47}) {
        int edits = 0;
        const auto edit = [&](int left) {
            const std::size_t which = left == 0 ? 2 : ++edits % 2; // every side ends on one picture
            world.fill({ivec3(-side / 2, 0, -side / 2), ivec3(side / 2 + 1, side, side / 2 + 1)},
                       blocks[which]);
        };
        scenery.report(side == 1 ? "1 block" : "103,823 blocks", edit, [&] {
            const Result alone = time_frames([&](int left) {
                edit(left);
                bench.scene.finish_streaming();
            });
            return fmt::format("of which {:.2f} ms to edit, mesh and light, as on both sides",
                               alone.milliseconds);
        });
    }
}

Case beside_forward(const std::string& name, void (*run)(Bench&)) {
    return {name, {bench_side(ours, run), bench_side("forward", run)}};
}

} // namespace

Cases voxels() {
    return {beside_forward("Voxels: view", time_voxel_views),
            beside_forward("Voxels: inside a cave", time_voxel_cave),
            beside_forward("Voxels: edit", time_voxel_edits),
            {"Voxels: flight", {bench_side(ours, time_voxel_flight)}}};
}

} // namespace tessera::bench
