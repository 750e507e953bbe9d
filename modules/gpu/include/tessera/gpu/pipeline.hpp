#pragma once

#include "tessera/gpu/device.hpp"

#include <vulkan/vulkan_core.h>

#include <chrono>
#include <span>

namespace tessera::gpu {

using SpirV = std::span<const std::uint32_t>;

/// Every pipeline has the same layout: the bindless table as set 0, and this many bytes of push constants.
inline constexpr std::uint32_t push_constant_bytes = 128;

struct ComputePipelineDesc {
    std::string name;
    SpirV shader;
    std::vector<std::uint32_t> constants; ///< specialisation constants 0, 1, ...
};

/// Lays premultiplied colour over what is there.
inline constexpr VkPipelineColorBlendAttachmentState blend_over{
    .blendEnable = VK_TRUE,
    .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
    .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
    .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
    .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
    .colorWriteMask = 0xF};

/// By default, draws triangle lists with no vertex input and no blending.
struct GraphicsPipelineDesc {
    std::string name;
    SpirV vertex_shader;
    SpirV fragment_shader;
    std::vector<std::uint32_t> constants;
    std::vector<VkFormat> color_formats;
    bool depth_test = false;      ///< against a D32_SFLOAT attachment, with greater depths nearer
    bool cull_back_faces = false; ///< those that are clockwise on the screen
    bool depth_write = true;
    VkCompareOp depth_compare = VK_COMPARE_OP_GREATER;
    VkPipelineColorBlendAttachmentState blend{.colorWriteMask = 0xF};
    VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    std::vector<VkVertexInputBindingDescription> vertex_bindings;
    std::vector<VkVertexInputAttributeDescription> vertex_attributes;
};

/// In the background, several pipelines compile at once. The first use of one waits for it, and gets its
/// errors.
enum class Compile : std::uint8_t { now, in_background };

/// A shared handle, like Buffer. The description need not outlive the constructor.
class Pipeline {
public:
    Pipeline() = default;
    Pipeline(const Device& device, const ComputePipelineDesc& desc, Compile when = Compile::now);
    Pipeline(const Device& device, const GraphicsPipelineDesc& desc, Compile when = Compile::now);

    explicit operator bool() const { return impl_ != nullptr; }
    /// Waits no longer than that.
    [[nodiscard]] bool is_compiled_by(std::chrono::steady_clock::time_point deadline) const;
    [[nodiscard]] VkPipeline handle() const;
    [[nodiscard]] VkPipelineBindPoint bind_point() const;

private:
    struct Impl;
    std::shared_ptr<Impl> impl_;
};

} // namespace tessera::gpu
