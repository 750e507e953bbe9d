#include "frame_driver.hpp"
#include "passes/pick.hpp"

namespace tessera {

struct Renderer::Impl : render::FrameDriver {
    using FrameDriver::FrameDriver;
};

Renderer::Renderer(const RendererDesc& desc) : impl_(std::make_unique<Impl>(desc)) {}

Renderer::~Renderer() = default;

const gpu::Device& Renderer::device() const {
    return impl_->store->device;
}

Resources& Renderer::resources() {
    return impl_->resources;
}

Image Renderer::render(const Frame& frame, const TargetDesc& desc) {
    const Target target(resources(), desc);
    impl_->draw(target.impl(), frame, samples_in_a_still, true);
    return read(target);
}

std::vector<Capture> Renderer::capture(const Frame& frame, const CaptureDesc& desc, FrameStats* stats) {
    return impl_->capture(frame, desc, stats);
}

void Renderer::draw(Target& target, const Frame& frame) {
    impl_->draw(target.impl(), frame, 1, true);
}

void Renderer::submit(Target& target, const Frame& frame) {
    impl_->draw(target.impl(), frame, 1, false);
}

Refinement Renderer::refine(Target& target, const Frame& frame, const RefineOptions& options) {
    return impl_->refine(target.impl(), frame, options);
}

bool Renderer::confirm(Target& target) {
    return impl_->confirm(target.impl());
}

std::vector<graph::PassTime> Renderer::pass_times(const Target& target) {
    std::vector<graph::PassTime> times;
    render::add_times(times, target.impl().last_submission);
    return times;
}

FrameStats Renderer::measure(Target& target, const Frame& frame) {
    FrameStats stats;
    impl_->draw(target.impl(), frame, 1, true, &stats);
    return stats;
}

Image Renderer::read(const Target& target) {
    impl_->store->check_owns(*target.impl().store, "target");
    if (target.gpu_image().sync().last_use == 0) {
        throw Error("a target cannot be read before a frame is drawn into it");
    }
    const graph::Readback pixels = impl_->graph.read_back(impl_->graph.import(target.gpu_image()));
    impl_->graph.submit();
    const std::span<const std::byte> bytes = pixels.bytes();
    return {target.desc().size, target.desc().format, {bytes.begin(), bytes.end()}};
}

std::optional<Pick> Renderer::pick(const Frame& frame, uvec2 size, uvec2 pixel) {
    const auto from_the_top = std::views::reverse(frame.views);
    const auto view = std::ranges::find_if(from_the_top, [&](const View& candidate) {
        const render::PixelRect rect = render::to_pixels(candidate.viewport, size);
        // A pixel before the offset wraps round to a large number.
        return glm::all(glm::lessThan(pixel - rect.offset, rect.size));
    });
    if (view == from_the_top.end()) {
        return std::nullopt;
    }
    const render::PixelRect rect = render::to_pixels(view->viewport, size);
    RenderSettings settings;
    settings.lod = frame.settings.lod;
    render::PickQuery query;
    do {
        impl_->submit_graph(
            frame, nullptr, false, [&](const render::SceneBuffers& scene, const Impl::LiveBins& bins) {
                render::PassContext context = impl_->make_context(scene, bins, settings);
                query = render::add_pick_passes(context, view->viewpoint, rect.size, pixel - rect.offset);
            });
    } while (!query.counters.settle(impl_->capacities));
    return query.result();
}

} // namespace tessera
