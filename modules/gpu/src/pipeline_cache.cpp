#include "pipeline_cache.hpp"

#include "tessera/core/file.hpp"
#include "tessera/core/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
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

/// Follows the data in the file. Drivers check only their header, and may crash on damage after it.
auto checksum(std::span<const std::byte> data) {
    const std::size_t hash = std::hash<std::string_view>()(as_text(data));
    return std::bit_cast<std::array<std::byte, sizeof hash>>(hash);
}

std::span<const std::byte> without_checksum(const MappedFile& file) {
    return file.bytes().first(file.bytes().size() - sizeof(std::size_t));
}

std::optional<MappedFile> try_read(const fs::path& path) {
    try {
        const MappedFile file(path);
        const std::size_t size = file.bytes().size();
        const bool usable =
            size > sizeof(std::size_t) && size <= max_cache_bytes &&
            std::ranges::equal(checksum(without_checksum(file)), file.bytes().last(sizeof(std::size_t)));
        return usable ? std::optional(file) : std::nullopt;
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
    loading_ = std::async(std::launch::async, &PipelineCache::load, this);
}

VkPipelineCache PipelineCache::handle() const {
    std::shared_future(loading_).get(); // each thread needs a copy
    return cache_;
}

void PipelineCache::load() {
    const std::optional<MappedFile> saved = try_read(file_);
    loaded_bytes_ = saved ? without_checksum(*saved).size() : 0;
    const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                         .initialDataSize = loaded_bytes_,
                                         .pInitialData = saved ? saved->bytes().data() : nullptr};
    check(vkCreatePipelineCache(device_, &info, nullptr, &cache_), "create the pipeline cache");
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
    check(vkGetPipelineCacheData(device_, handle(), &size, nullptr), "measure the pipeline cache");
    if (file_.empty() || size == loaded_bytes_) {
        return;
    }
    std::vector<std::byte> bytes(size);
    check(vkGetPipelineCacheData(device_, cache_, &size, bytes.data()), "read the pipeline cache");
    bytes.resize(size);
    std::ranges::copy(checksum(bytes), std::back_inserter(bytes));
    fs::create_directories(file_.parent_path());
    write_file(file_, bytes);
}

} // namespace tessera::gpu
