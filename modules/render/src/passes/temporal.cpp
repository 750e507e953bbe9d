#include "passes/temporal.hpp"

#include "passes/filters.hpp"
#include "shared/images.h"

namespace tessera::render {
namespace {

using graph::ImageId;

/// Keeps this frame's transforms, for the next one's motion vectors.
void remember_instances(PassContext& context, TemporalHistory& history) {
    const SceneBuffers& scene = context.scene;
    if (scene.version != 0 && scene.version == history.scene_version) {
        return;
    }
    const std::uint64_t retained = std::uint64_t{scene.retained_count} * sizeof(shader::Instance);
    const std::uint64_t total = std::uint64_t{scene.instance_count} * sizeof(shader::Instance);
    if (history.instances.size() < total) {
        history.instances = gpu::Buffer(context.store.device, {"previous instances", total + total / 8});
    }
    if (retained > 0) {
        context.graph.copy(scene.retained, context.graph.import(history.instances), {{0, 0, retained}});
    }
    if (total > retained) {
        context.graph.copy(scene.packet, context.graph.import(history.instances),
                           {{0, retained, total - retained}});
    }
    history.instance_count = scene.instance_count;
    history.scene_version = scene.version;
}

} // namespace

ImageId add_temporal_passes(PassContext& context, const Views& view, const Visibility& visibility,
                            ImageId color, vec2 jitter, TemporalHistory& history) {
    graph::Graph& graph = context.graph;
    const uvec2 size = view.size();
    if (!history.colors[0] || history.colors[0].desc().size != size) {
        history = {};
        for (gpu::Image& image : history.colors) {
            image =
                gpu::Image(context.store.device, {"temporal history", size, VK_FORMAT_R16G16B16A16_SFLOAT});
        }
    }
    const ImageId target = graph.import(history.colors[history.frames % 2]);
    ImageId earlier;
    ImageId motion;
    if (history.frames > 0) {
        earlier = graph.import(history.colors[1 - history.frames % 2]);
        const Previous previous{graph.upload("previous view", std::span(&history.view, 1)),
                                graph.import(history.instances), history.instance_count};
        motion = add_attribute_pass(context, view, visibility, shader::attribute_motion, previous);
    }

    // The first frames count equally, so that the picture settles at once.
    const float blend = std::max(1 / static_cast<float>(history.frames + 1), 0.08F);
    const gpu::Pipeline kernel = context.store.kernel("post/temporal.comp");
    graph.add_pass("TAA").reads(color, motion, earlier).writes(target).run([=](const graph::Recorder& pass) {
        const shader::TemporalArguments arguments{size,
                                                  jitter,
                                                  pass.sampled(color),
                                                  pass.sampled(motion),
                                                  pass.sampled(earlier),
                                                  pass.storage(target),
                                                  blend};
        pass.dispatch(kernel, arguments, tiles_of(size));
    });

    remember_instances(context, history);
    history.view = view.records.front();
    ++history.frames;
    return target;
}

} // namespace tessera::render
