#include "queue/walk.hpp"
#include "target.hpp"

namespace tessera {

struct Compositor::Impl {
    render::Workshop shop;

    /// Each target has a graph of its own, so that those which follow can show its texture, in 3D too.
    void draw_targets(const render::Recording& recording, std::uint32_t index, Target* target,
                      const Frame& scene, RasterMode mode) {
        const render::Group& group = recording.groups[index];
        for (const render::Command& command : group.commands) {
            if (command.kind == render::Command::Kind::group) {
                draw_targets(recording, command.first, recording.groups[command.first].desc.target, scene,
                             mode);
            }
        }
        if (group.desc.stencil != Stencil::none) {
            draw_targets(recording, index + 1, nullptr, scene, mode);
        }
        if (target == nullptr) {
            return;
        }
        shop.store->check_owns(*target->impl().store, "target");
        if (target->desc().format != PixelFormat::rgba8) {
            throw Error("a queue blends in display space, so its targets must be rgba8");
        }
        shop.store->flush();
        shop.uploads.import(shop.graph, shop.buffers);
        render::add_queue_passes(shop, recording, index, scene, *target, mode);
        shop.graph.submit();
        target->impl().update_texture(shop.store->uploads);
    }

    void draw(Target& target, const render::Recording& recording, const Frame& scene, RasterMode mode,
              bool wait) {
        if (recording.open_groups.size() > 1) {
            throw Error("a queue cannot be drawn with a group still open: each push() needs a pop()");
        }
        shop.stats = {.vertices = recording.vertex_count};
        shop.orders.resize(recording.groups.size());
        shop.in_scene.assign(recording.meshes.size(), false);
        shop.layers.begin(wait);
        try {
            shop.uploads.begin(shop.graph, recording, mode);
            draw_targets(recording, 0, &target, scene, mode);
        } catch (...) {
            shop.graph.discard();
            shop.uploads.forget(recording);
            throw;
        }
        shop.layers.end();
        if (wait) {
            shop.store->device.wait(target.gpu_image().sync().last_use);
        }
    }
};

Compositor::Compositor(Renderer& renderer) : impl_(new Impl{render::Workshop(renderer)}) {}

Compositor::~Compositor() = default;

Ref<DrawShader> Compositor::create_shader(const DrawShaderDesc& desc) {
    return std::make_shared<DrawShader>(impl_->shop.store, desc);
}

Image Compositor::render(const RenderQueue& queue, uvec2 size, Frame scene) {
    Renderer& renderer = impl_->shop.renderer;
    Target target(renderer.resources(), TargetDesc{size});
    scene.settings.samples = scene.settings.samples.value_or(samples_in_a_still);
    draw(target, queue, scene);
    return renderer.read(target);
}

void Compositor::draw(Target& target, const RenderQueue& queue, const Frame& scene) {
    impl_->draw(target, queue.recording(), scene, raster, true);
}

void Compositor::submit(Target& target, const RenderQueue& queue, const Frame& scene) {
    impl_->draw(target, queue.recording(), scene, raster, false);
}

const QueueStats& Compositor::stats() const {
    return impl_->shop.stats;
}

} // namespace tessera
