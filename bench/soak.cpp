// Runs that last, which must keep their memory flat and their pictures the same.

#include "cases.hpp"

#include <fmt/format.h>

namespace tessera::bench {
namespace {

constexpr CaptureDesc soak_desc{.size = {128, 128}, .depth = true, .ids = true};

std::vector<std::byte> bytes_of(const Capture& capture) {
    std::vector<std::byte> bytes;
    for (const auto plane : {capture.color(), std::as_bytes(capture.depth()), std::as_bytes(capture.ids())}) {
        bytes.insert(bytes.end(), plane.begin(), plane.end());
    }
    return bytes;
}

/// `render(0)` is called first and last.
void soak(Bench& bench, std::size_t count, const std::function<Capture(std::size_t)>& render) {
    const std::vector<std::byte> first = bytes_of(render(0));
    const double milliseconds = milliseconds_of([&] {
        for (std::size_t index = 1; index <= count; ++index) {
            std::ignore = render(index).color();
            if (index % (count / 5) == 0) {
                fmt::print("    after {}: {:.1f} MiB resident, {:.1f} MiB on the device\n", index,
                           resident_mebibytes(),
                           static_cast<double>(bench.renderer.device().allocated_bytes()) / (1U << 20U));
                std::ignore = std::fflush(stdout);
            }
        }
    });
    const Capture last = render(0);
    if (bytes_of(last) != first) {
        throw Error("the last picture of the soak differs from the first");
    }
    Bench::report("", bench.result_of(milliseconds / static_cast<double>(count), last.image()),
                  "the last picture equals the first");
}

void many_renders(Bench& bench) {
    const Ref<Model> helmet = bench.resources.load_model(bench.options().helmet());
    bench.scene.settings.samples = 1;
    Entity root = bench.scene.add(helmet);
    soak(bench, 200'000, [&](std::size_t index) {
        if (index % 100 == 0) {
            bench.scene.destroy(root);
            root = bench.scene.add(helmet);
        }
        const auto angle = static_cast<double>(index);
        const std::array view{
            Viewpoint::looking_at({3 * std::sin(angle), 0.5, 3 * std::cos(angle)}, dvec3(0))};
        // Reused entities trade their numbers, so the ids differ from one placing to the next.
        return bench.scene.capture(view, {soak_desc.size, soak_desc.color, true}).front();
    });
}

void many_renderers(Bench& bench) {
    soak(bench, 1000, [&](std::size_t) {
        Renderer renderer({{.force_cpu = bench.on_cpu()}});
        Scene scene(renderer);
        scene.create({}, MeshRenderer{renderer.resources().create_geometry({.mesh = shapes::torus()})});
        return scene.capture(std::array{Viewpoint::looking_at({0, 1, 2}, dvec3(0))}, soak_desc).front();
    });
}

} // namespace

Cases soak() {
    return {{"Soak: 200,000 renders", {bench_side(ours, many_renders)}, true},
            {"Soak: 1,000 renderers", {bench_side(ours, many_renderers)}, true}};
}

} // namespace tessera::bench
