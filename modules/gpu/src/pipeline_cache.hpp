#pragma once

#include "vulkan.hpp"

#include <filesystem>

namespace tessera::gpu {

/// Compiled pipelines, kept between runs in the user's cache folder. Where that folder is missing or
/// read-only, they are simply compiled again.
class PipelineCache {
public:
    PipelineCache(VkDevice device, const VkPhysicalDeviceProperties& properties);
    ~PipelineCache();
    PipelineCache(const PipelineCache&) = delete;
    PipelineCache& operator=(const PipelineCache&) = delete;

    [[nodiscard]] VkPipelineCache handle() const { return cache_; }

private:
    void save() const;

    VkDevice device_;
    VkPipelineCache cache_ = VK_NULL_HANDLE;
    std::filesystem::path file_;
    std::size_t loaded_bytes_ = 0;
};

} // namespace tessera::gpu
