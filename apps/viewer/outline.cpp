#include "outline.hpp"

namespace tessera::viewer {
namespace {

#include "spirv.inc"

struct Arguments {
    VkDeviceAddress selected = 0;
    std::uint32_t last_word = 0;
    int width = 0;
    std::uint32_t ids = 0;
    std::uint32_t color = 0;
};

} // namespace

gpu::Pipeline make_outline_pipeline(const gpu::Device& device) {
    return {device, gpu::ComputePipelineDesc{"outline", spirv[0].second}};
}

std::function<void(ViewImages&)> outline_passes(const gpu::Pipeline& pipeline,
                                                std::span<const Entity> entities, int width) {
    std::vector<std::uint32_t> bits(1);
    for (const Entity entity : entities) {
        const std::uint32_t id = Scene::id_of(entity);
        bits.resize(std::max<std::size_t>(bits.size(), id / 32 + 2));
        bits[id / 32] |= 1U << id % 32;
    }
    return [=](ViewImages& view) {
        const graph::BufferId selected = view.graph.upload("selection", bits);
        const auto last_word = static_cast<std::uint32_t>(bits.size() - 1);
        view.graph.add_pass("outline")
            .reads(selected, view.ids)
            .modifies(view.color)
            .run([=](const graph::Recorder& pass) {
                const Arguments arguments{pass.address(selected), last_word, width, pass.sampled(view.ids),
                                          pass.storage(view.color)};
                pass.dispatch(pipeline, arguments, {divide_up(view.size, uvec2(8)), 1});
            });
    };
}

} // namespace tessera::viewer
