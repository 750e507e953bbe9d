#include "context.hpp"

namespace tessera::gpu {
namespace {

/// The shader stages of one pipeline, and all that their create-infos point to.
class Stages {
public:
    Stages(VkDevice device, std::span<const std::uint32_t> constants) : device_(device) {
        for (std::uint32_t id = 0; id < constants.size(); ++id) {
            entries_.push_back({id, id * 4, 4});
        }
        specialization_ = {static_cast<std::uint32_t>(entries_.size()), entries_.data(),
                           constants.size_bytes(), constants.data()};
    }

    VkPipelineShaderStageCreateInfo add(VkShaderStageFlagBits stage, SpirV code) {
        const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                            .codeSize = code.size_bytes(),
                                            .pCode = code.data()};
        VkShaderModule shader = VK_NULL_HANDLE;
        check(vkCreateShaderModule(device_, &info, nullptr, &shader), "load a shader");
        cleanup_.add([this, shader] { vkDestroyShaderModule(device_, shader, nullptr); });
        return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = stage,
                .module = shader,
                .pName = "main",
                .pSpecializationInfo = &specialization_};
    }

private:
    VkDevice device_;
    std::vector<VkSpecializationMapEntry> entries_;
    VkSpecializationInfo specialization_{};
    Cleanup cleanup_;
};

VkPipelineVertexInputStateCreateInfo vertex_input(const GraphicsPipelineDesc& desc) {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            .vertexBindingDescriptionCount = static_cast<std::uint32_t>(desc.vertex_bindings.size()),
            .pVertexBindingDescriptions = desc.vertex_bindings.data(),
            .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(desc.vertex_attributes.size()),
            .pVertexAttributeDescriptions = desc.vertex_attributes.data()};
}

} // namespace

struct Pipeline::Impl {
    Device device;
    VkPipelineBindPoint bind_point;
    VkPipeline handle = VK_NULL_HANDLE;

    ~Impl() {
        Context& context = device.context();
        context.retire(
            [owner = context.device, pipeline = handle] { vkDestroyPipeline(owner, pipeline, nullptr); });
    }
};

Pipeline::Pipeline(const Device& device, const ComputePipelineDesc& desc)
    : impl_(new Impl{device, VK_PIPELINE_BIND_POINT_COMPUTE}) {
    const Context& context = device.context();
    Stages stages(context.device, desc.constants);
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = stages.add(VK_SHADER_STAGE_COMPUTE_BIT, desc.shader),
                                           .layout = context.bindless->pipeline_layout()};
    check(vkCreateComputePipelines(context.device, context.pipeline_cache->handle(), 1, &info, nullptr,
                                   &impl_->handle),
          "compile pipeline " + desc.name);
    context.set_name(VK_OBJECT_TYPE_PIPELINE, impl_->handle, desc.name);
}

Pipeline::Pipeline(const Device& device, const GraphicsPipelineDesc& desc)
    : impl_(new Impl{device, VK_PIPELINE_BIND_POINT_GRAPHICS}) {
    const Context& context = device.context();
    Stages stages(context.device, desc.constants);
    const std::array shaders{stages.add(VK_SHADER_STAGE_VERTEX_BIT, desc.vertex_shader),
                             stages.add(VK_SHADER_STAGE_FRAGMENT_BIT, desc.fragment_shader)};
    const auto colors = static_cast<std::uint32_t>(desc.color_formats.size());
    const std::vector<VkPipelineColorBlendAttachmentState> blends(colors, desc.blend);
    const std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};

    const VkPipelineRenderingCreateInfo rendering{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = colors,
        .pColorAttachmentFormats = desc.color_formats.data(),
        .depthAttachmentFormat = desc.depth_test ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_UNDEFINED};
    const VkPipelineVertexInputStateCreateInfo input = vertex_input(desc);
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = desc.topology};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = desc.cull_back_faces ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE,
        .lineWidth = 1};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = desc.depth_write ? VK_TRUE : VK_FALSE,
        .depthCompareOp = desc.depth_compare};
    const VkPipelineMultisampleStateCreateInfo multisample{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = colors,
        .pAttachments = blends.data()};
    const VkPipelineDynamicStateCreateInfo dynamic{.sType =
                                                       VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                   .dynamicStateCount = dynamic_states.size(),
                                                   .pDynamicStates = dynamic_states.data()};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = &rendering,
                                            .stageCount = shaders.size(),
                                            .pStages = shaders.data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &multisample,
                                            .pDepthStencilState = desc.depth_test ? &depth : nullptr,
                                            .pColorBlendState = &blend,
                                            .pDynamicState = &dynamic,
                                            .layout = context.bindless->pipeline_layout()};
    check(vkCreateGraphicsPipelines(context.device, context.pipeline_cache->handle(), 1, &info, nullptr,
                                    &impl_->handle),
          "compile pipeline " + desc.name);
    context.set_name(VK_OBJECT_TYPE_PIPELINE, impl_->handle, desc.name);
}

VkPipeline Pipeline::handle() const {
    return impl_->handle;
}

VkPipelineBindPoint Pipeline::bind_point() const {
    return impl_->bind_point;
}

} // namespace tessera::gpu
