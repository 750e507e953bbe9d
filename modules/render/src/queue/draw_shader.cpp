#include "queue/draw_shader.hpp"

#include "resources/glsl_compiler.hpp"
#include "resources/store.hpp"

namespace tessera {
namespace {

static_assert(static_cast<int>(BlendFactor::one_minus_target_alpha) == VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA);
static_assert(static_cast<unsigned>(BlendMode::difference) == shader::blend_difference);

VkPipelineColorBlendAttachmentState to_vulkan(const Blend& blend) {
    VkPipelineColorBlendAttachmentState state{.blendEnable = VK_TRUE,
                                              .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                              .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                              .colorWriteMask = 0xF};
    if (blend.mode == BlendMode::additive) {
        state.dstColorBlendFactor = VK_BLEND_FACTOR_ONE;
    } else if (blend.mode == BlendMode::multiply) {
        state.srcColorBlendFactor = VK_BLEND_FACTOR_DST_COLOR;
    } else if (blend.mode == BlendMode::screen) {
        state.dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR;
    } else if (blend.mode == BlendMode::custom) {
        state.srcColorBlendFactor = static_cast<VkBlendFactor>(blend.source);
        state.dstColorBlendFactor = static_cast<VkBlendFactor>(blend.target);
    } else if (blend.mode > BlendMode::custom) {
        throw Error("the blend modes from darken on are only for 2D quads and triangles with no shader");
    }
    // Weighting alpha by itself would let the background show through an opaque target.
    const bool by_alpha = state.srcColorBlendFactor == VK_BLEND_FACTOR_SRC_ALPHA;
    state.srcAlphaBlendFactor = by_alpha ? VK_BLEND_FACTOR_ONE : state.srcColorBlendFactor;
    state.dstAlphaBlendFactor = state.dstColorBlendFactor;
    return state;
}

std::vector<std::uint32_t> built_in(render::Store& store, const std::string& path) {
    const gpu::SpirV code = store.built_in->spirv(path);
    return {code.begin(), code.end()};
}

} // namespace

DrawShader::DrawShader(const std::shared_ptr<render::Store>& store, std::string name)
    : store_(store),
      name_(std::move(name)),
      vertex_(built_in(*store, name_ + ".vert")),
      fragment_(built_in(*store, name_ + ".frag")) {}

DrawShader::DrawShader(const std::shared_ptr<render::Store>& store, const DrawShaderDesc& desc)
    : DrawShader(store, "queue/items") {
    name_ = desc.vertex.file + " " + desc.fragment.file;
    if (!desc.vertex.code.empty()) {
        vertex_ = render::compile_stage(VK_SHADER_STAGE_VERTEX_BIT, "queue/vertex.glsl", desc.vertex);
        has_vertex_stage_ = true;
    }
    if (!desc.fragment.code.empty()) {
        fragment_ = render::compile_stage(VK_SHADER_STAGE_FRAGMENT_BIT, "queue/fragment.glsl", desc.fragment);
    }
}

gpu::Pipeline DrawShader::pipeline(const render::DrawState& state) {
    for (const auto& [known, pipeline] : pipelines_) {
        if (known == state) {
            return pipeline;
        }
    }
    const render::VertexLayout& layout = state.layout;
    gpu::GraphicsPipelineDesc desc{.name = name_,
                                   .vertex_shader = vertex_,
                                   .fragment_shader = fragment_,
                                   .color_formats = {CustomContext::color_format},
                                   .depth_test = true,
                                   .depth_write = state.depth_write,
                                   .depth_compare = state.depth_test ? VK_COMPARE_OP_GREATER_OR_EQUAL
                                                                     : VK_COMPARE_OP_ALWAYS,
                                   .blend = to_vulkan(state.blend),
                                   .topology = layout.topology};
    for (std::uint32_t stream = 0; stream < layout.stream_count; ++stream) {
        desc.vertex_bindings.push_back({stream, layout.strides[stream], VK_VERTEX_INPUT_RATE_VERTEX});
    }
    for (std::uint32_t location = 0; location < layout.attribute_count; ++location) {
        const VertexAttribute& attribute = layout.attributes[location];
        desc.vertex_attributes.push_back({location, attribute.stream, attribute.format, attribute.offset});
    }
    return pipelines_.emplace_back(state, gpu::Pipeline(store_->device, desc)).second;
}

} // namespace tessera
