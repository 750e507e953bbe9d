#include "tessera/gpu/download.hpp"

#include "command_buffer.hpp"

#include <algorithm>
#include <mutex>
#include <ranges>

namespace tessera::gpu {
namespace {

bool suits(const Buffer& buffer, std::uint64_t size) {
    return buffer.size() >= size && buffer.size() / 2 <= size;
}

/// Host buffers that readers have let go of. Pinning new memory takes far longer than filling it.
class Shelf {
public:
    void put(Buffer buffer) {
        const std::scoped_lock lock(mutex_);
        entries_.push_back({std::move(buffer), takes_});
    }

    /// Only for the device's own thread, because it also destroys buffers.
    Buffer take(const Device& device, std::uint64_t size) {
        constexpr std::uint64_t max_idle_takes = 64;
        const std::scoped_lock lock(mutex_);
        ++takes_;
        const auto newest_first = entries_ | std::views::reverse;
        const auto found =
            std::ranges::find_if(newest_first, [&](const Entry& entry) { return suits(entry.buffer, size); });
        Buffer buffer = found != newest_first.end() ? std::move(found->buffer) : Buffer();
        std::erase_if(entries_, [&](const Entry& entry) {
            return !entry.buffer || takes_ - entry.put_at > max_idle_takes;
        });
        return buffer ? buffer : Buffer(device, {"download", size, Memory::readback});
    }

private:
    struct Entry {
        Buffer buffer;
        std::uint64_t put_at = 0;
    };

    std::mutex mutex_;
    std::vector<Entry> entries_;
    std::uint64_t takes_ = 0;
};

} // namespace

struct Download::Parcel {
    Device device;
    std::shared_ptr<Shelf> shelf;
    Buffer host;
    std::uint64_t size = 0;
    Queue queue = Queue::main;
    Ticket ticket = 0; ///< on that queue

    ~Parcel() { shelf->put(std::move(host)); }
};

std::span<const std::byte> Download::bytes() const {
    parcel_->device.context().wait_on(parcel_->queue, parcel_->ticket, UINT64_MAX);
    return parcel_->host.mapped().first(parcel_->size);
}

struct Downloader::Impl {
    /// One is copied from while frames write the other.
    struct Stage {
        Buffer buffer;
        CommandBuffer commands;
        Ticket ticket = 0; ///< on the transfer queue
    };

    Device device;
    std::shared_ptr<Shelf> shelf = std::make_shared<Shelf>();
    std::array<Stage, 2> stages;
    std::shared_ptr<Download::Parcel> next;

    void copy_to_host(Stage& stage) const {
        Context& context = device.context();
        stage.commands.begin(context, Queue::transfer);
        // The host buffer's last reader may have dropped it before its bytes arrived.
        order_before_transfers(stage.commands.handle);
        const VkBufferCopy region{.size = next->size};
        vkCmdCopyBuffer(stage.commands.handle, stage.buffer.handle(), next->host.handle(), 1, &region);
        const VkSemaphoreSubmitInfo drawn = context.queue(Queue::main).last_submission();
        stage.ticket = stage.commands.submit(context, Queue::transfer, std::span(&drawn, 1));
    }
};

Downloader::Downloader(const Device& device) : impl_(std::make_unique<Impl>(device)) {}

Downloader::~Downloader() {
    // Retired objects wait for the main queue alone.
    if (impl_->device.has_transfer_queue()) {
        vkQueueWaitIdle(impl_->device.context().queue(Queue::transfer).handle);
    }
    for (const Impl::Stage& stage : impl_->stages) {
        stage.commands.retire(impl_->device.context());
    }
}

Buffer Downloader::prepare(std::uint64_t size) {
    const Device& device = impl_->device;
    Impl::Stage& stage = impl_->stages[0];
    if (stage.ticket != 0) {
        device.context().wait_on(Queue::transfer, stage.ticket, UINT64_MAX);
    }
    impl_->next =
        std::make_shared<Download::Parcel>(device, impl_->shelf, impl_->shelf->take(device, size), size);
    if (!device.has_transfer_queue()) {
        return impl_->next->host;
    }
    if (!suits(stage.buffer, size)) {
        stage.buffer = Buffer(device, {.name = "to download", .size = size, .for_both_queues = true});
    }
    return stage.buffer;
}

Download Downloader::start() {
    Download::Parcel& parcel = *impl_->next;
    if (impl_->device.has_transfer_queue()) {
        impl_->copy_to_host(impl_->stages[0]);
        std::swap(impl_->stages[0], impl_->stages[1]);
        parcel.queue = Queue::transfer;
    }
    parcel.ticket = impl_->device.context().queue(parcel.queue).submitted;
    return Download(std::move(impl_->next));
}

} // namespace tessera::gpu
