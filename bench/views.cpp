// Many 256x256 views with colour, depth and ids, into memory.

#include "cases.hpp"
#include "forward/model.hpp"
#include "scenes/scenes.hpp"

#include <fmt/format.h>

#include <cstring>
#include <numbers>

namespace tessera::bench {
namespace {

using scenes::scattered;

constexpr CaptureDesc view_desc{.size = {256, 256}, .depth = true, .ids = true};
constexpr std::size_t plane_bytes = std::size_t{view_desc.size.x} * view_desc.size.y * 4;

using Planes = std::array<std::span<const std::byte>, 3>;
/// The results of a call. Waits for the view that it is asked for.
using Arrivals = std::function<Planes(std::size_t view)>;
using Path = Viewpoint (*)(std::size_t index);

struct Run {
    std::string name;
    std::size_t views_in_a_call = 512;
    bool copies = false; ///< into arrays of the program's own
    bool turns = false;  ///< the model, before each call
};

/// Draws views of the model, which is first turned if there is a rotation.
using Call = std::function<Arrivals(std::span<const Viewpoint>, std::optional<quat>)>;

dvec3 heading(double turns, double rise) {
    return {std::sin(2 * std::numbers::pi * turns), rise, std::cos(2 * std::numbers::pi * turns)};
}

Viewpoint around_helmet(std::size_t index) {
    return Viewpoint::looking_at(3.05 * glm::normalize(heading(scattered(index).x, scattered(index).y - 0.3)),
                                 dvec3(0));
}

Viewpoint inside_hall(std::size_t index) {
    const dvec3 place = scattered(index);
    const dvec3 eye(1 + 22 * place.x, 1.6, 1 + 22 * place.y);
    return Viewpoint::looking_at(eye, eye + heading(place.z, -0.2), {.fov_degrees = 90});
}

/// Of one view. The coverage is 0 unless the colour, the depth and the ids agree on it.
void inspect_view(Result& result, const Planes& planes, const std::filesystem::path& file) {
    inspect(result, {view_desc.size, PixelFormat::rgba8, {planes[0].begin(), planes[0].end()}}, file);
    for (const std::span<const std::byte> plane : std::span(planes).subspan(1)) {
        const std::span words(reinterpret_cast<const std::uint32_t*>(plane.data()), plane.size() / 4);
        const double blank =
            static_cast<double>(std::ranges::count(words, 0U)) / static_cast<double>(words.size());
        result.coverage = std::abs(1 - blank - result.coverage) < 0.01 ? result.coverage : 0;
    }
}

/// Each call's results are waited for after the next call, as a program that feeds a trainer would.
Result time_views(const Bench& bench, const Run& run, Path path, const Call& call) {
    const std::size_t count = std::min<std::size_t>(run.views_in_a_call, bench.on_cpu() ? 8 : SIZE_MAX);
    std::vector<std::byte> own(run.copies ? count * 3 * plane_bytes : 0);
    std::vector<Viewpoint> viewpoints(count);
    Arrivals arrived;
    Result result = time_frames([&](int left) {
        std::ranges::generate(viewpoints, [&, next = left * count]() mutable { return path(next++); });
        const quat turn(vec3(0, 0.1F * static_cast<float>(left), 0));
        Arrivals drawn = call(viewpoints, run.turns ? std::optional(turn) : std::nullopt);
        parallel_ranges(arrived ? count : 0, run.copies ? 1 : count, [&](std::size_t begin, std::size_t end) {
            for (std::size_t index = begin; index < end; ++index) {
                const Planes planes = arrived(index);
                for (std::size_t which = 0; which < planes.size() && run.copies; ++which) {
                    std::memcpy(&own[(3 * index + which) * plane_bytes], planes[which].data(), plane_bytes);
                }
            }
        });
        arrived = std::move(drawn);
    });
    result.milliseconds /= static_cast<double>(count);
    result.cpu_milliseconds /= static_cast<double>(count);
    result.note = fmt::format("{:.0f} views a second", 1000 / result.milliseconds);
    inspect_view(result, arrived(count - 1), bench.options().picture_file(run.name));
    return result;
}

void print_view_passes(Bench& bench, const Run& run, Path path, double milliseconds) {
    Frame frame = bench.scene.frame(view_desc.size);
    frame.views.clear();
    for (std::size_t index = 0; index < run.views_in_a_call; ++index) {
        frame.views.push_back({path(index)});
    }
    FrameStats stats;
    std::ignore = bench.renderer.capture(frame, view_desc, &stats);
    print_passes(stats.passes, milliseconds * static_cast<double>(run.views_in_a_call));
}

/// The first run is also timed with shadows, and as stills if they are wanted.
void own_views(Bench& bench, const Ref<Model>& model, Path path, std::span<const Run> runs, bool stills) {
    const Entity root = bench.scene.add(model);
    const auto call = [&](std::span<const Viewpoint> viewpoints, std::optional<quat> turn) -> Arrivals {
        if (turn) {
            bench.scene.transform(root).set_rotation(*turn);
        }
        return [views = bench.scene.capture(viewpoints, view_desc)](std::size_t view) {
            return Planes{views[view].color(), std::as_bytes(views[view].depth()),
                          std::as_bytes(views[view].ids())};
        };
    };
    const auto time = [&](const Run& run, const RenderSettings& settings) {
        bench.scene.settings = settings;
        Result result = time_views(bench, run, path, call);
        if (bench.options().passes) {
            print_view_passes(bench, run, path, result.milliseconds);
        }
        return result;
    };
    for (const Run& run : runs) {
        const Result result = time(run, {.samples = 1, .shadows = false});
        Bench::report(run.name, result, result.note);
    }
    const Run shadowed{runs[0].name + ", shadows", runs[0].views_in_a_call};
    const Result result = time(shadowed, {.samples = 1});
    report_beyond_forward(shadowed.name, result, result.note);
    if (stills) {
        const Result still = time({"stills", 256}, {});
        report_beyond_forward("stills", still, still.note);
    }
}

/// A call is one submission, and up to 64 views share a render pass and its three read-backs.
void forward_views(Bench& bench, ModelData data, Path path, std::span<const Run> runs) {
    constexpr std::size_t in_a_stack = max_image_side / view_desc.size.y;
    const mat4 at_rest = node_transforms(data.nodes).back();
    Forward forward(bench);
    ForwardModel model(forward, std::move(data));
    const auto call = [&](std::span<const Viewpoint> viewpoints, std::optional<quat> turn) -> Arrivals {
        if (turn) {
            model.pose(1)[0] = glm::mat4x3(glm::mat4_cast(*turn) * at_rest);
        }
        std::vector<Forward::Stack> stacks;
        for (std::size_t first = 0; first < viewpoints.size(); first += in_a_stack) {
            const auto part = viewpoints.subspan(first, std::min(in_a_stack, viewpoints.size() - first));
            stacks.push_back(forward.add_capture(model, part, view_desc.size));
        }
        forward.graph.submit();
        return [stacks = std::move(stacks)](std::size_t view) {
            Planes planes;
            std::ranges::transform(
                stacks[view / in_a_stack], planes.begin(), [&](const graph::Readback& plane) {
                    return plane.bytes().subspan(view % in_a_stack * plane_bytes, plane_bytes);
                });
            return planes;
        };
    };
    for (const Run& run : runs) {
        Bench::report(run.name, time_views(bench, run, path, call));
    }
}

Case views_case(const std::string& name, ModelData (*load)(const Bench&), Path path,
                const std::vector<Run>& runs, bool stills) {
    const auto own = [=](Bench& bench) {
        own_views(bench, bench.resources.create_model(load(bench)), path, runs, stills);
    };
    const auto forward = [=](Bench& bench) { forward_views(bench, load(bench), path, runs); };
    return {
        name, {bench_side(ours, own), bench_side("forward", forward)}, false, tolerance_for(view_desc.size)};
}

} // namespace

Cases views() {
    const auto helmet = [](const Bench& bench) { return load_model(bench.options().helmet()); };
    const auto hall = [](const Bench&) { return scenes::hall(); };
    return {views_case("Views of DamagedHelmet", helmet, around_helmet,
                       {{"batched"},
                        {"copied out", 512, true},
                        {"moved every 32", 32, false, true},
                        {"one at a time", 1}},
                       true),
            views_case("Views of 7 million triangles", hall, inside_hall, {{"batched", 128}}, false)};
}

} // namespace tessera::bench
