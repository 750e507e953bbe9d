#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace tessera::gpu {

/// Throws an Error that reads "cannot <action>: <cause>" if `result` is a failure.
void check(VkResult result, std::string_view action);

/// Runs one of Vulkan's count-then-fill queries.
template <typename Item, typename Query, typename... Arguments>
std::vector<Item> enumerate(Query query, Arguments... arguments) {
    std::uint32_t count = 0;
    query(arguments..., &count, nullptr);
    std::vector<Item> items(count);
    query(arguments..., &count, items.data());
    items.resize(count);
    return items;
}

/// Runs clean-up steps in reverse order, so that a constructor that fails halfway leaks nothing.
class Cleanup {
public:
    Cleanup() = default;
    Cleanup(const Cleanup&) = delete;
    Cleanup& operator=(const Cleanup&) = delete;
    ~Cleanup() {
        for (; !steps_.empty(); steps_.pop_back()) {
            steps_.back()();
        }
    }

    void add(std::function<void()> step) { steps_.push_back(std::move(step)); }

private:
    std::vector<std::function<void()>> steps_;
};

} // namespace tessera::gpu
