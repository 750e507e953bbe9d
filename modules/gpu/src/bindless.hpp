#pragma once

#include "vulkan.hpp"

#include <array>

namespace tessera::gpu {

/// The one descriptor set: arrays of every live image and sampler, which shaders index.
class BindlessTable {
public:
    /// The values are the binding numbers in bindless.glsl.
    enum class Array : std::uint8_t { sampled_images, storage_images, samplers };

    explicit BindlessTable(VkDevice device);

    [[nodiscard]] std::uint32_t add(Array array, const VkDescriptorImageInfo& descriptor);
    /// The GPU must have finished with the index, as the next add() may reuse it.
    void remove(Array array, std::uint32_t index);

    [[nodiscard]] VkPipelineLayout pipeline_layout() const { return pipeline_layout_; }
    void bind(VkCommandBuffer commands) const;

private:
    struct Indices {
        std::uint32_t next = 0;
        std::vector<std::uint32_t> free;
    };

    VkDevice device_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
    VkPipelineLayout pipeline_layout_ = VK_NULL_HANDLE;
    std::array<Indices, 3> indices_;
    Cleanup cleanup_;
};

} // namespace tessera::gpu
