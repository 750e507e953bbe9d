#include "context.hpp"

#include <future>
#include <utility>

namespace tessera::gpu {
namespace {

/// The shader stages of one pipeline, and all that their create-infos point to.
class Stages {
public:
    Stages(VkDevice device, std::vector<std::uint32_t> constants)
        : device_(device), constants_(std::move(constants)) {
        for (std::uint32_t id = 0; id < constants_.size(); ++id) {
            entries_.push_back({id, id * 4, 4});
        }
        specialization_ = {static_cast<std::uint32_t>(entries_.size()), entries_.data(),
                           constants_.size() * 4, constants_.data()};
    }

    void add(VkShaderStageFlagBits stage, SpirV code) {
        const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                            .codeSize = code.size_bytes(),
                                            .pCode = code.data()};
        VkShaderModule shader = VK_NULL_HANDLE;
        check(vkCreateShaderModule(device_, &info, nullptr, &shader), "load a shader");
        cleanup_.add([this, shader] { vkDestroyShaderModule(device_, shader, nullptr); });
        infos_.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                          .stage = stage,
                          .module = shader,
                          .pName = "main",
                          .pSpecializationInfo = &specialization_});
    }

    [[nodiscard]] std::span<const VkPipelineShaderStageCreateInfo> infos() const { return infos_; }

private:
    VkDevice device_;
    std::vector<std::uint32_t> constants_;
    std::vector<VkSpecializationMapEntry> entries_;
    VkSpecializationInfo specialization_{};
    std::vector<VkPipelineShaderStageCreateInfo> infos_;
    Cleanup cleanup_;
};

VkPipelineVertexInputStateCreateInfo vertex_input(const GraphicsPipelineDesc& desc) {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            .vertexBindingDescriptionCount = static_cast<std::uint32_t>(desc.vertex_bindings.size()),
            .pVertexBindingDescriptions = desc.vertex_bindings.data(),
            .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(desc.vertex_attributes.size()),
            .pVertexAttributeDescriptions = desc.vertex_attributes.data()};
}

VkResult compile(const Context& context, const ComputePipelineDesc& /*desc*/, const Stages& stages,
                 VkPipeline& pipeline) {
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = stages.infos().front(),
                                           .layout = context.bindless->pipeline_layout()};
    return vkCreateComputePipelines(context.device, context.pipeline_cache->handle(), 1, &info, nullptr,
                                    &pipeline);
}

VkResult compile(const Context& context, const GraphicsPipelineDesc& desc, const Stages& stages,
                 VkPipeline& pipeline) {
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
                                            .stageCount = static_cast<std::uint32_t>(stages.infos().size()),
                                            .pStages = stages.infos().data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &multisample,
                                            .pDepthStencilState = desc.depth_test ? &depth : nullptr,
                                            .pColorBlendState = &blend,
                                            .pDynamicState = &dynamic,
                                            .layout = context.bindless->pipeline_layout()};
    return vkCreateGraphicsPipelines(context.device, context.pipeline_cache->handle(), 1, &info, nullptr,
                                     &pipeline);
}

} // namespace

struct Pipeline::Impl {
    Device device;
    VkPipelineBindPoint bind_point;
    VkPipeline handle = VK_NULL_HANDLE;
    std::shared_future<void> compiling; ///< only in the background

    void start(const auto& desc, std::unique_ptr<Stages> stages, Compile when) {
        auto work = [this, desc, stages = std::move(stages)]() mutable {
            const Context& context = device.context();
            check(compile(context, desc, *std::exchange(stages, {}), handle),
                  "compile pipeline " + desc.name);
            context.set_name(VK_OBJECT_TYPE_PIPELINE, handle, desc.name);
        };
        if (when == Compile::now) {
            work();
        } else {
            compiling = std::async(std::launch::async, std::move(work));
        }
    }

    ~Impl() {
        compiling = {}; // joins the thread
        Context& context = device.context();
        context.retire(
            [owner = context.device, pipeline = handle] { vkDestroyPipeline(owner, pipeline, nullptr); });
    }
};

Pipeline::Pipeline(const Device& device, const ComputePipelineDesc& desc, Compile when)
    : impl_(new Impl{device, VK_PIPELINE_BIND_POINT_COMPUTE}) {
    auto stages = std::make_unique<Stages>(device.context().device, desc.constants);
    stages->add(VK_SHADER_STAGE_COMPUTE_BIT, desc.shader);
    impl_->start(desc, std::move(stages), when);
}

Pipeline::Pipeline(const Device& device, const GraphicsPipelineDesc& desc, Compile when)
    : impl_(new Impl{device, VK_PIPELINE_BIND_POINT_GRAPHICS}) {
    auto stages = std::make_unique<Stages>(device.context().device, desc.constants);
    stages->add(VK_SHADER_STAGE_VERTEX_BIT, desc.vertex_shader);
    stages->add(VK_SHADER_STAGE_FRAGMENT_BIT, desc.fragment_shader);
    impl_->start(desc, std::move(stages), when);
}

bool Pipeline::is_compiled_by(std::chrono::steady_clock::time_point deadline) const {
    return !impl_->compiling.valid() || impl_->compiling.wait_until(deadline) == std::future_status::ready;
}

VkPipeline Pipeline::handle() const {
    if (impl_->compiling.valid()) {
        impl_->compiling.get();
    }
    return impl_->handle;
}

VkPipelineBindPoint Pipeline::bind_point() const {
    return impl_->bind_point;
}

} // namespace tessera::gpu
