// Many 256x256 views with colour, depth and ids, into memory.

#include "cases.hpp"

#include <fmt/format.h>

#include <cstring>
#include <numbers>

namespace tessera::bench {
namespace {

constexpr CaptureDesc desc{.size = {256, 256}, .depth = true, .ids = true};

/// Evenly spread in [0, 1), and unrelated from one `index` to the next.
dvec3 scattered(std::size_t index) {
    return glm::fract(static_cast<double>(index + 1) * dvec3(0.8191725134, 0.6710436067, 0.5497004779));
}

dvec3 heading(double turns, double rise) {
    return {std::sin(2 * std::numbers::pi * turns), rise, std::cos(2 * std::numbers::pi * turns)};
}

struct Run {
    std::string name;
    RenderSettings settings;
    std::size_t views_in_a_call = 512;
    bool copies = false;          ///< into arrays of the program's own
    std::function<void()> change; ///< before each call
};

/// Each call's results are waited for after the next call, as a program that feeds a trainer would.
void time_views(Bench& bench, const Run& run, const std::function<Viewpoint(std::size_t)>& viewpoint) {
    const std::size_t count = bench.on_cpu() ? 8 : run.views_in_a_call;
    const std::size_t plane = std::size_t{desc.size.x} * desc.size.y * 4;
    std::vector<std::byte> own(run.copies ? count * 3 * plane : 0);
    std::vector<Viewpoint> viewpoints(count);
    std::vector<Capture> arrived;
    std::size_t next = 0;
    bench.scene.settings = run.settings;
    Result result = time_frames([&](int) {
        std::ranges::generate(viewpoints, [&] { return viewpoint(next++); });
        if (run.change) {
            run.change();
        }
        std::vector<Capture> drawn = bench.scene.capture(viewpoints, desc);
        parallel_ranges(arrived.size(), run.copies ? 1 : count, [&](std::size_t begin, std::size_t end) {
            for (std::size_t index = begin; index < end; ++index) {
                const Capture& view = arrived[index];
                const std::array planes{view.color(), std::as_bytes(view.depth()), std::as_bytes(view.ids())};
                for (std::size_t which = 0; which < planes.size() && run.copies; ++which) {
                    std::memcpy(&own[(3 * index + which) * plane], planes[which].data(), plane);
                }
            }
        });
        arrived = std::move(drawn);
    });
    const double milliseconds = result.milliseconds /= static_cast<double>(count);
    result.cpu_milliseconds /= static_cast<double>(count);
    inspect(result, arrived.back().image(), bench.options().picture_file());
    Bench::report(run.name, result, fmt::format("{:.0f} views a second", 1000 / milliseconds));

    if (bench.options().passes) {
        Frame frame = bench.scene.frame(desc.size);
        frame.views.clear();
        for (const Viewpoint& each : viewpoints) {
            frame.views.push_back({each});
        }
        FrameStats stats;
        std::ignore = bench.renderer.capture(frame, desc, &stats);
        print_passes(stats.passes, milliseconds * static_cast<double>(count));
    }
}

/// Sixteen rooms, 6 metres a side and open to the sky, with 350 different objects of 20,000 triangles.
void build_hall(Bench& bench) {
    Resources& resources = bench.resources;
    const auto box = [&](const dvec3& center, const vec3& size, const Ref<MaterialInstance>& material) {
        bench.scene.create({center}, MeshRenderer{resources.create_geometry(
                                         {.mesh = shapes::cube(size), .material = material})});
    };
    box({12, -0.1, 12}, {24, 0.2F, 24},
        resources.create_pbr({.base_color = {0.45F, 0.3F, 0.2F, 1}, .roughness = 0.6F}));
    const Ref<MaterialInstance> plaster =
        resources.create_pbr({.base_color = {0.8F, 0.78F, 0.7F, 1}, .roughness = 0.9F});
    for (int line = 0; line <= 4; ++line) {
        const float length = line % 4 == 0 ? 6 : 4.5F; // inner walls leave a doorway
        for (int room = 0; room < 4; ++room) {
            box({6 * line, 1.25, 6 * room + 3}, {0.15F, 2.5F, length}, plaster);
            box({6 * room + 3, 1.25, 6 * line}, {length, 2.5F, 0.15F}, plaster);
        }
    }
    for (std::size_t index = 0; index < 350; ++index) {
        MeshData mesh = shapes::sphere({.radius = 0.35F, .segments = 100, .rings = 101});
        const vec3 waves = 8.0 + 25.0 * scattered(index + 1000);
        for (vec3& position : mesh.positions) {
            const vec3 ripple = glm::sin(position * waves);
            position *= 1 + 0.25F * ripple.x * ripple.y * ripple.z;
        }
        mesh.tangents.clear();
        generate_normals(mesh);
        const Ref<MaterialInstance> material =
            resources.create_pbr({.base_color = vec4(scattered(3 * index), 1), .roughness = 0.4F});
        bench.scene.create(
            {scattered(index) * dvec3(23, 0.6, 23) + dvec3(0.5, 0.3, 0.5)},
            MeshRenderer{resources.create_geometry({.mesh = std::move(mesh), .material = material})});
    }
}

void helmet_views(Bench& bench) {
    const Entity helmet = bench.scene.add(bench.resources.load_model(bench.options().helmet()));
    const auto around = [](std::size_t index) {
        return Viewpoint::looking_at(
            3.05 * glm::normalize(heading(scattered(index).x, scattered(index).y - 0.3)), dvec3(0));
    };
    float angle = 0;
    const auto turn = [&] { bench.scene.transform(helmet).set_rotation(quat(vec3(0, angle += 0.1F, 0))); };
    for (const Run& run :
         {Run{"1 sample", {.samples = 1}}, Run{"1 sample, copied out", {.samples = 1}, 512, true},
          Run{"1 sample, moved every 32", {.samples = 1}, 32, false, turn},
          Run{"1 sample, one at a time", {.samples = 1}, 1}, Run{"8 samples, occlusion", {}, 256}}) {
        time_views(bench, run, around);
    }
}

void hall_views(Bench& bench) {
    bench.need_gpu();
    build_hall(bench);
    const auto inside = [](std::size_t index) {
        const dvec3 place = scattered(index);
        const dvec3 eye(1 + 22 * place.x, 1.6, 1 + 22 * place.y);
        return Viewpoint::looking_at(eye, eye + heading(place.z, -0.2), {.fov_degrees = 90});
    };
    time_views(bench, {"1 sample, no shadows", {.samples = 1, .shadows = false}, 256}, inside);
    time_views(bench, {"1 sample", {.samples = 1}, 128}, inside);
}

} // namespace

Cases views() {
    return {{"Views of DamagedHelmet", {bench_side(ours, helmet_views)}},
            {"Views of 7 million triangles", {bench_side(ours, hall_views)}}};
}

} // namespace tessera::bench
