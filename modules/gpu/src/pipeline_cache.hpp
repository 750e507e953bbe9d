#pragma once

#include "vulkan.hpp"

#include <filesystem>
#include <future>

namespace tessera::gpu {

/// Compiled pipelines, kept between runs in the user's cache folder. Where that folder is missing or
/// read-only, they are simply compiled again.
class PipelineCache {
public:
    PipelineCache(VkDevice device, const VkPhysicalDeviceProperties& properties);
    ~PipelineCache();
    PipelineCache(const PipelineCache&) = delete;
    PipelineCache& operator=(const PipelineCache&) = delete;

    /// Waits until the file has been read, which another thread does.
    [[nodiscard]] VkPipelineCache handle() const;

private:
    void load();
    void save() const;

    VkDevice device_;
    VkPipelineCache cache_ = VK_NULL_HANDLE;
    std::filesystem::path file_;
    std::size_t loaded_bytes_ = 0;
    std::shared_future<void> loading_;
};

} // namespace tessera::gpu
