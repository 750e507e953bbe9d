#pragma once

#include "tessera/graph/pass.hpp"

#include <memory_resource>
#include <optional>

/// The graph's decisions, as functions from plain data to plain data.
namespace tessera::graph {

/// Where results and temporaries are put.
using Memory = std::pmr::polymorphic_allocator<>;

struct Use {
    std::uint32_t resource = 0;
    Usage usage;

    [[nodiscard]] VkAccessFlags2 write_access() const;
    [[nodiscard]] bool writes() const { return write_access() != 0; }
    [[nodiscard]] bool reads() const { return usage.access != write_access(); }
};

struct PassNode {
    std::pmr::string name;
    std::pmr::vector<Use> uses; ///< one for each resource
    std::pmr::vector<std::uint32_t> after;
    bool keep = false;
    bool is_upload = false;
};

struct ResourceNode {
    std::pmr::string name;
    bool imported = false;
    bool has_contents = false; ///< before the frame begins
};

/// The passes that must run, in an order that respects every dependency and otherwise follows their
/// declaration. Throws for a cycle or for a read of something never written.
[[nodiscard]] std::pmr::vector<std::uint32_t>
schedule(std::span<const PassNode> passes, std::span<const ResourceNode> resources, Memory memory = {});

/// For each pass, whether it can run on a transfer queue: it uploads to imported resources that the main
/// queue has never touched, so it has nothing to wait for.
[[nodiscard]] std::pmr::vector<bool> find_transfer_passes(std::span<const PassNode> passes,
                                                          std::span<const ResourceNode> resources,
                                                          std::span<const std::uint32_t> order,
                                                          Memory memory = {});

struct Barrier {
    VkPipelineStageFlags2 source_stages = 0;
    VkAccessFlags2 source_access = 0;
    VkPipelineStageFlags2 stages = 0;
    VkAccessFlags2 access = 0;
    VkImageLayout old_layout = VK_IMAGE_LAYOUT_UNDEFINED;
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
};

struct Transition {
    std::optional<Barrier> barrier; ///< what must come before the use
    gpu::SyncState state;           ///< after it
};

[[nodiscard]] Transition transition(const gpu::SyncState& state, const Use& use);

[[nodiscard]] std::string to_graphviz(std::span<const PassNode> passes,
                                      std::span<const ResourceNode> resources);

} // namespace tessera::graph
