#include "resources/store.hpp"

#include "passes/filters.hpp"
#include "resources/posing.hpp"

#include <fmt/format.h>

#include <utility>

namespace tessera::render {

std::shared_ptr<const std::uint32_t> Bins::acquire(const Bin& bin) {
    auto entry = std::ranges::find(entries_, bin, &Entry::bin);
    if (entry == entries_.end()) {
        entry = std::ranges::find_if(entries_, [](const Entry& other) { return other.number.expired(); });
    }
    if (entry == entries_.end()) {
        if (entries_.size() == shader::max_bins) {
            throw Error(
                fmt::format("more than {} different shaders are in use at once; make instances of one "
                            "material instead of many materials",
                            shader::max_bins));
        }
        entry = entries_.emplace(entries_.end());
    }
    std::shared_ptr<const std::uint32_t> number = entry->number.lock();
    if (!number) {
        number = std::make_shared<std::uint32_t>(entry - entries_.begin());
        *entry = {bin, number};
    }
    return number;
}

std::vector<std::pair<std::uint32_t, Bin>> Bins::live() {
    std::vector<std::pair<std::uint32_t, Bin>> bins;
    for (Entry& entry : entries_) {
        if (const auto number = entry.number.lock()) {
            bins.emplace_back(*number, entry.bin);
        } else {
            entry.bin = {}; // lets go of its pipelines
        }
    }
    return bins;
}

Store::Store(const gpu::Device& owner, float max_anisotropy)
    : device(owner),
      anisotropy(max_anisotropy),
      uploads(owner),
      built_in(std::make_shared<Program>(owner)),
      geometries(owner) {
    make_brdf_table(*this);
}

void Store::add_upload(std::uint64_t bytes) {
    constexpr std::uint64_t batch_bytes = 16U << 20U;
    // Small images count for more, because each one's mips borrow places in the bindless table.
    pending_bytes += std::max(bytes, batch_bytes / 64);
    ++version;
    if (pending_bytes >= batch_bytes) {
        pending_bytes = 0;
        // The batch before this one is then done, so two staging buffers are enough.
        const bool lost_before = std::exchange(uploads_lost, true);
        device.wait(std::exchange(last_batch, uploads.submit().ticket));
        uploads_lost = lost_before;
    }
}

void Store::check_owns(const Store& other, std::string_view kind) const {
    if (&other != this) {
        throw Error(fmt::format("a {} can only be used with the renderer that created it", kind));
    }
}

graph::Submission Store::flush(bool timed) {
    if (std::exchange(uploads_lost, true)) {
        throw gpu::DeviceError(
            "cannot draw: resources were lost when the device ran out of memory or failed");
    }
    Posed::update_bounds(*this);
    version += geometries.flush(uploads) ? 1 : 0;
    Posed::add_passes(*this);
    version += materials.flush(uploads) ? 1 : 0;
    pending_bytes = 0;
    graph::Submission submission = uploads.submit(timed);
    uploads_lost = false;
    return submission;
}

} // namespace tessera::render
