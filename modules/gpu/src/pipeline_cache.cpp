#include "pipeline_cache.hpp"

#include "tessera/core/file.hpp"

#include <fmt/ranges.h>

#include <cstdlib>
#include <optional>

namespace tessera::gpu {
namespace {

namespace fs = std::filesystem;

/// Entries are never evicted, so a cache that has outgrown this starts again.
constexpr std::uintmax_t max_cache_bytes = 64U << 20U;

fs::path cache_folder() {
    if (const char* folder = std::getenv("XDG_CACHE_HOME"); folder != nullptr && *folder == '/') {
        return fs::path(folder) / "tessera";
    }
    const char* home = std::getenv("HOME");
    return home != nullptr ? fs::path(home) / ".cache/tessera" : fs::path();
}

std::optional<MappedFile> try_read(const fs::path& file) {
    try {
        return fs::file_size(file) <= max_cache_bytes ? std::optional(MappedFile(file)) : std::nullopt;
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
}

} // namespace

PipelineCache::PipelineCache(VkDevice device, const VkPhysicalDeviceProperties& properties)
    : device_(device) {
    if (const fs::path folder = cache_folder(); !folder.empty()) {
        file_ = folder / fmt::format("pipelines-{:x}-{:02x}.bin", properties.deviceID,
                                     fmt::join(properties.pipelineCacheUUID, ""));
    }
    const std::optional<MappedFile> saved = try_read(file_);
    loaded_bytes_ = saved ? saved->bytes().size() : 0;
    const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                         .initialDataSize = loaded_bytes_,
                                         .pInitialData = saved ? saved->bytes().data() : nullptr};
    check(vkCreatePipelineCache(device, &info, nullptr, &cache_), "create the pipeline cache");
}

PipelineCache::~PipelineCache() {
    try {
        save();
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the cache only saves time
    }
    vkDestroyPipelineCache(device_, cache_, nullptr);
}

void PipelineCache::save() const {
    std::size_t size = 0;
    check(vkGetPipelineCacheData(device_, cache_, &size, nullptr), "measure the pipeline cache");
    if (file_.empty() || size == loaded_bytes_) {
        return;
    }
    std::vector<std::byte> bytes(size);
    check(vkGetPipelineCacheData(device_, cache_, &size, bytes.data()), "read the pipeline cache");
    fs::create_directories(file_.parent_path());
    write_file(file_, std::span(bytes).first(size));
}

} // namespace tessera::gpu
