#include "context.hpp"
#include "support/queue.hpp"

#include <utility>

namespace tessera::test {
namespace {

/// Sees what a frame debugger would, by standing between the device and Vulkan.
class QueueLabels : public CompositorTest {
protected:
    QueueLabels() { next = std::exchange(renderer.device().context().begin_label, note); }

    static void note(VkCommandBuffer commands, const VkDebugUtilsLabelEXT* label) {
        labels.emplace_back(label->pLabelName);
        next(commands, label);
    }

    static inline PFN_vkCmdBeginDebugUtilsLabelEXT next = nullptr;
    static inline std::vector<std::string> labels;
};

TEST_F(QueueLabels, NameTheGroupsAroundEachDraw) {
    RenderQueue queue;
    std::string around_callback;
    queue.push(GroupCommand{.name = "hud"});
    queue.add(quad_over(whole));
    queue.push(GroupCommand{.name = "radar"});
    queue.add(CustomCommand{.record = [&](const CustomContext&) { around_callback = labels.back(); }});
    queue.pop();
    queue.add(quad_over(whole));
    queue.pop();
    queue.add(quad_over(whole));
    std::ignore = compositor.render(queue, size);

    EXPECT_EQ(around_callback, "queue/hud/radar");
    std::erase_if(labels, [](const std::string& label) { return !label.starts_with("queue"); });
    labels.erase(std::ranges::unique(labels).begin(), labels.end());
    EXPECT_THAT(labels, testing::ElementsAre("queue/hud", "queue/hud/radar", "queue/hud", "queue"));
}

} // namespace
} // namespace tessera::test
