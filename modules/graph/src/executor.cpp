#include "executor.hpp"

#include <array>

namespace tessera::graph {
namespace {

using gpu::Queue;

/// Collects barriers for one vkCmdPipelineBarrier2. Those that change no layout or owner merge into one.
class BarrierBatch {
public:
    explicit BarrierBatch(Memory memory) : buffers_(memory), images_(memory) {}

    void add(const Frame::Resource& resource, const Barrier& barrier,
             std::uint32_t from = VK_QUEUE_FAMILY_IGNORED, std::uint32_t to = VK_QUEUE_FAMILY_IGNORED) {
        if (barrier.old_layout == barrier.layout && from == to) {
            memory_.srcStageMask |= barrier.source_stages;
            memory_.srcAccessMask |= barrier.source_access;
            memory_.dstStageMask |= barrier.stages;
            memory_.dstAccessMask |= barrier.access;
        } else if (resource.image) {
            images_.push_back({VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2, nullptr, barrier.source_stages,
                               barrier.source_access, barrier.stages, barrier.access, barrier.old_layout,
                               barrier.layout, from, to, resource.image.handle(),
                               resource.image.whole_range()});
        } else {
            buffers_.push_back({VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2, nullptr, barrier.source_stages,
                                barrier.source_access, barrier.stages, barrier.access, from, to,
                                resource.buffer.handle(), 0, VK_WHOLE_SIZE});
        }
    }

    void record(const gpu::Commands& commands) const {
        const VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                    .memoryBarrierCount = memory_.dstStageMask != 0 ? 1U : 0U,
                                    .pMemoryBarriers = &memory_,
                                    .bufferMemoryBarrierCount = static_cast<std::uint32_t>(buffers_.size()),
                                    .pBufferMemoryBarriers = buffers_.data(),
                                    .imageMemoryBarrierCount = static_cast<std::uint32_t>(images_.size()),
                                    .pImageMemoryBarriers = images_.data()};
        if (info.memoryBarrierCount + buffers_.size() + images_.size() > 0) {
            vkCmdPipelineBarrier2(commands.handle(), &info);
        }
    }

private:
    VkMemoryBarrier2 memory_{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2};
    std::pmr::vector<VkBufferMemoryBarrier2> buffers_;
    std::pmr::vector<VkImageMemoryBarrier2> images_;
};

/// Backs each transient resource from its first use to its last, so that later ones can share the memory.
void allocate_transients(Frame& frame, std::span<const std::uint32_t> order, Pool& pool) {
    std::pmr::vector<std::uint32_t> last_user(frame.resources.size(), &frame.arena);
    for (const std::uint32_t pass : order) {
        for (const Use& use : frame.passes[pass].uses) {
            last_user[use.resource] = pass;
            if (auto& desc = frame.resources[use.resource].image_desc) {
                desc->usage |= use.usage.image_usage;
            }
        }
    }
    for (const std::uint32_t pass : order) {
        for (const Use& use : frame.passes[pass].uses) {
            Frame::Resource& resource = frame.resources[use.resource];
            if (resource.image_desc && !resource.image) {
                resource.image = pool.take(*resource.image_desc);
            } else if (!resource.image && !resource.buffer) {
                resource.buffer =
                    pool.take(frame.nodes[use.resource].name, resource.buffer_size, gpu::Memory::device);
            }
        }
        for (const Use& use : frame.passes[pass].uses) {
            if (last_user[use.resource] == pass && !frame.nodes[use.resource].imported) {
                pool.give_back(frame.resources[use.resource].sync());
            }
        }
    }
}

/// Records passes. Resources learn their new state only in submit(), so a pass that throws changes nothing.
class Recording {
public:
    Recording(const gpu::Device& device, Frame& frame, gpu::FrameRing& ring, bool timed)
        : frame_(frame), ring_(ring), states_(&frame.arena) {
        if (timed) {
            submission_.timestamps =
                gpu::Timestamps(device, static_cast<std::uint32_t>(frame.passes.size()) + 2);
        }
        ring.begin();
    }

    void record(std::uint32_t pass, Queue queue) {
        const gpu::Commands commands = ring_.commands(queue);
        std::optional<std::uint32_t>& last_mark = last_marks_[static_cast<std::size_t>(queue)];
        if (submission_.timestamps && !last_mark) {
            last_mark = mark(commands);
        }
        commands.begin_label(frame_.passes[pass].name.c_str());

        BarrierBatch barriers(&frame_.arena);
        for (const Use& use : frame_.passes[pass].uses) {
            const Frame::Resource& resource = frame_.resources[use.resource];
            const Transition step = transition(state_of(resource), use);
            state_of(resource) = step.state;
            if (step.barrier) {
                barriers.add(resource, *step.barrier);
            }
        }
        barriers.record(commands);
        if (const auto& callback = frame_.callbacks[pass].record) {
            callback(Recorder(commands, frame_, pass));
        }

        commands.end_label();
        if (submission_.timestamps) {
            submission_.timers.push_back({std::string(frame_.passes[pass].name), *last_mark, mark(commands)});
            last_mark = submission_.timers.back().end;
        }
    }

    /// Moves what a transfer pass wrote to the main queue's family: a release there, and an acquire here.
    void hand_over(std::uint32_t pass) {
        BarrierBatch release(&frame_.arena);
        BarrierBatch acquire(&frame_.arena);
        const std::uint32_t from = ring_.queue_family(Queue::transfer);
        const std::uint32_t to = ring_.queue_family(Queue::main);
        for (const Use& use : frame_.passes[pass].uses) {
            const Frame::Resource& resource = frame_.resources[use.resource];
            const Usage& usage = use.usage;
            release.add(resource, {usage.stages, usage.access, 0, 0, usage.layout, usage.layout}, from, to);
            acquire.add(resource, {0, 0, usage.stages, usage.access, usage.layout, usage.layout}, from, to);
        }
        release.record(ring_.commands(Queue::transfer));
        acquire.record(ring_.commands(Queue::main));
    }

    Submission submit() {
        submission_.ticket = ring_.submit(frame_.semaphores);
        for (const auto& [kept, state] : states_) {
            *kept = state;
            kept->last_use = submission_.ticket;
        }
        for (const gpu::Buffer& buffer : frame_.staging) {
            buffer.sync().last_use = submission_.ticket;
        }
        return submission_;
    }

private:
    gpu::SyncState& state_of(const Frame::Resource& resource) {
        return states_.try_emplace(&resource.sync(), resource.sync()).first->second;
    }

    std::uint32_t mark(const gpu::Commands& commands) {
        submission_.timestamps.mark(commands, marks_);
        return marks_++;
    }

    Frame& frame_;
    gpu::FrameRing& ring_;
    std::pmr::map<gpu::SyncState*, gpu::SyncState> states_;
    Submission submission_;
    std::uint32_t marks_ = 0;
    std::array<std::optional<std::uint32_t>, 2> last_marks_; ///< by queue
};

} // namespace

Submission execute(const gpu::Device& device, Frame& frame, Pool& pool, gpu::FrameRing& ring, bool timed) {
    const std::pmr::vector<std::uint32_t> order = schedule(frame.passes, frame.nodes, &frame.arena);
    if (order.empty()) {
        return {};
    }
    const std::pmr::vector<bool> on_transfer =
        find_transfer_passes(frame.passes, frame.nodes, order, &frame.arena);
    allocate_transients(frame, order, pool);
    for (const std::uint32_t pass : order) {
        if (const auto& hook = frame.callbacks[pass].before_recording) {
            hook();
        }
    }

    Recording recording(device, frame, ring, timed);
    for (const std::uint32_t pass : order) {
        if (on_transfer[pass] && device.has_transfer_queue()) {
            recording.record(pass, Queue::transfer);
            recording.hand_over(pass);
        } else {
            recording.record(pass, Queue::main);
        }
    }
    Submission submission = recording.submit();

    for (const std::uint32_t pass : order) {
        if (const auto& hook = frame.callbacks[pass].after_submission) {
            hook(submission.ticket);
        }
    }
    return submission;
}

std::vector<PassTime> Submission::pass_times() const {
    std::vector<PassTime> times;
    times.reserve(timers.size());
    for (const Timer& timer : timers) {
        times.push_back({timer.pass, timestamps.milliseconds_between(timer.start, timer.end)});
    }
    return times;
}

} // namespace tessera::graph
