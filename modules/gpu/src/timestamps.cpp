#include "context.hpp"

namespace tessera::gpu {

struct Timestamps::Impl {
    Device device;
    VkQueryPool pool = VK_NULL_HANDLE;

    ~Impl() {
        Context& context = device.context();
        context.retire(
            [owner = context.device, queries = pool] { vkDestroyQueryPool(owner, queries, nullptr); });
    }

    [[nodiscard]] std::uint64_t ticks(std::uint32_t index) const {
        std::uint64_t value = 0;
        check(vkGetQueryPoolResults(device.context().device, pool, index, 1, sizeof value, &value,
                                    sizeof value, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
              "read a GPU timer");
        return value;
    }
};

Timestamps::Timestamps(const Device& device, std::uint32_t count) : impl_(new Impl{device}) {
    const Context& context = device.context();
    check(context.timestamp_bits > 0 ? VK_SUCCESS : VK_ERROR_FEATURE_NOT_PRESENT,
          "time passes on this device");
    const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = count};
    check(vkCreateQueryPool(context.device, &info, nullptr, &impl_->pool), "create GPU timers");
    vkResetQueryPool(context.device, impl_->pool, 0, count);
}

void Timestamps::mark(const Commands& commands, std::uint32_t index) const {
    vkCmdWriteTimestamp2(commands.handle(), VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, impl_->pool, index);
}

double Timestamps::milliseconds_between(std::uint32_t first, std::uint32_t second) const {
    const Context& context = impl_->device.context();
    const std::uint64_t valid_bits = UINT64_MAX >> (64 - context.timestamp_bits); // the counter wraps
    const std::uint64_t ticks = (impl_->ticks(second) - impl_->ticks(first)) & valid_bits;
    return static_cast<double>(ticks) * context.properties.limits.timestampPeriod * 1e-6;
}

} // namespace tessera::gpu
