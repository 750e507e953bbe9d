#include "planner.hpp"

#include "tessera/core/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <queue>
#include <ranges>

namespace tessera::graph {
namespace {

struct Edge {
    std::uint32_t earlier = 0;
    bool needed = true; ///< false if the later pass only has to wait, and uses no result
};

using Indices = std::pmr::vector<std::uint32_t>;
using Edges = std::pmr::vector<std::pmr::vector<Edge>>; ///< by the later pass

/// One resource, part of the way through the declared passes.
struct History {
    using allocator_type = Memory;
    explicit History(Memory memory) : readers(memory), early_readers(memory) {}

    std::optional<std::uint32_t> writer;
    Indices readers;       ///< since that write
    Indices early_readers; ///< declared before there was anything to read
};

[[noreturn]] void fail_unwritten(const PassNode& pass, const ResourceNode& resource) {
    throw Error(
        fmt::format("pass '{}' reads '{}', which no pass writes before it", pass.name, resource.name));
}

Edges derive_edges(std::span<const PassNode> passes, std::span<const ResourceNode> resources, Memory memory) {
    Edges edges(passes.size(), memory);
    std::pmr::vector<History> histories(resources.size(), memory);
    for (std::uint32_t pass = 0; pass < passes.size(); ++pass) {
        for (const std::uint32_t earlier : passes[pass].after) {
            edges[pass].push_back({earlier});
        }
        for (const Use& use : passes[pass].uses) {
            History& history = histories[use.resource];
            const bool has_contents = history.writer || resources[use.resource].has_contents;
            if (history.writer) {
                edges[pass].push_back({*history.writer});
            }
            if (!use.writes()) {
                (has_contents ? history.readers : history.early_readers).push_back(pass);
                continue;
            }
            if (use.reads() && !has_contents) {
                fail_unwritten(passes[pass], resources[use.resource]);
            }
            for (const std::uint32_t reader : history.readers) {
                edges[pass].push_back({.earlier = reader, .needed = false});
            }
            history.readers.clear();
            history.writer = pass;
        }
    }
    for (std::size_t resource = 0; resource < resources.size(); ++resource) {
        for (const std::uint32_t reader : histories[resource].early_readers) {
            if (!histories[resource].writer) {
                fail_unwritten(passes[reader], resources[resource]);
            }
            edges[reader].push_back({*histories[resource].writer});
        }
    }
    return edges;
}

/// Follows unsorted passes backwards until one repeats.
[[noreturn]] void fail_cycle(std::span<const PassNode> passes, const Edges& edges,
                             std::span<const std::size_t> waiting) {
    const auto stuck = [&](std::uint32_t pass) { return waiting[pass] > 0; };
    std::vector<std::uint32_t> path;
    std::uint32_t pass = 0;
    while (!stuck(pass)) {
        ++pass;
    }
    while (std::ranges::find(path, pass) == path.end()) {
        path.push_back(pass);
        pass = std::ranges::find_if(edges[pass], stuck, &Edge::earlier)->earlier;
    }
    std::string chain;
    for (auto step = std::ranges::find(path, pass); step != path.end(); ++step) {
        chain += fmt::format("'{}' waits for ", passes[*step].name);
    }
    throw Error(fmt::format("the passes form a cycle: {}'{}'", chain, passes[pass].name));
}

/// Kahn's algorithm, always taking the ready pass that was declared first.
Indices sort_passes(std::span<const PassNode> passes, const Edges& edges, Memory memory) {
    std::pmr::vector<std::size_t> waiting(passes.size(), memory);
    std::pmr::vector<Indices> followers(passes.size(), memory);
    std::priority_queue<std::uint32_t, Indices, std::greater<>> ready(memory);
    for (std::uint32_t pass = 0; pass < passes.size(); ++pass) {
        waiting[pass] = edges[pass].size();
        for (const Edge& edge : edges[pass]) {
            followers[edge.earlier].push_back(pass);
        }
        if (waiting[pass] == 0) {
            ready.push(pass);
        }
    }
    Indices order(memory);
    while (!ready.empty()) {
        order.push_back(ready.top());
        ready.pop();
        for (const std::uint32_t follower : followers[order.back()]) {
            if (--waiting[follower] == 0) {
                ready.push(follower);
            }
        }
    }
    if (order.size() != passes.size()) {
        fail_cycle(passes, edges, waiting);
    }
    return order;
}

} // namespace

VkAccessFlags2 Use::write_access() const {
    return usage.access & (VK_ACCESS_2_SHADER_WRITE_BIT | VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT |
                           VK_ACCESS_2_TRANSFER_WRITE_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT |
                           VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT);
}

Indices schedule(std::span<const PassNode> passes, std::span<const ResourceNode> resources, Memory memory) {
    const Edges edges = derive_edges(passes, resources, memory);
    Indices order = sort_passes(passes, edges, memory);

    const auto outlives_frame = [&](const Use& use) {
        return use.writes() && resources[use.resource].imported;
    };
    std::pmr::vector<bool> needed(passes.size(), memory);
    for (const std::uint32_t pass : std::views::reverse(order)) {
        if (needed[pass] || passes[pass].keep || std::ranges::any_of(passes[pass].uses, outlives_frame)) {
            needed[pass] = true;
            for (const Edge& edge : edges[pass]) {
                needed[edge.earlier] = needed[edge.earlier] || edge.needed;
            }
        }
    }
    std::erase_if(order, [&](std::uint32_t pass) { return !needed[pass]; });
    return order;
}

std::pmr::vector<bool> find_transfer_passes(std::span<const PassNode> passes,
                                            std::span<const ResourceNode> resources,
                                            std::span<const std::uint32_t> order, Memory memory) {
    std::pmr::vector<bool> on_transfer(passes.size(), memory);
    std::pmr::vector<bool> touched(resources.size(), memory);
    const auto is_fresh = [&](const Use& use) {
        return resources[use.resource].imported && !resources[use.resource].has_contents &&
               !touched[use.resource];
    };
    for (const std::uint32_t pass : order) {
        on_transfer[pass] = passes[pass].is_upload && std::ranges::all_of(passes[pass].uses, is_fresh);
        for (const Use& use : passes[pass].uses) {
            touched[use.resource] = true;
        }
    }
    return on_transfer;
}

Transition transition(const gpu::SyncState& state, const Use& use) {
    const Usage& usage = use.usage;
    Transition result{.state = state};
    if (use.writes() || usage.layout != state.layout) {
        const VkPipelineStageFlags2 earlier = state.write_stages | state.read_stages;
        if (earlier != 0 || usage.layout != state.layout) {
            result.barrier = {earlier,      state.write_access, usage.stages,
                              usage.access, state.layout,       usage.layout};
        }
        // A layout change counts as a write that its own barrier has already made visible to this use.
        result.state = {.write_stages = usage.stages,
                        .write_access = use.write_access(),
                        .read_stages = use.writes() ? 0 : usage.stages,
                        .read_access = use.writes() ? 0 : usage.access,
                        .layout = usage.layout,
                        .last_use = state.last_use};
        return result;
    }
    result.state.read_stages |= usage.stages;
    result.state.read_access |= usage.access;
    const bool already_visible =
        result.state.read_stages == state.read_stages && result.state.read_access == state.read_access;
    if (state.write_stages != 0 && !already_visible) {
        result.barrier = {state.write_stages,       state.write_access, result.state.read_stages,
                          result.state.read_access, state.layout,       state.layout};
    }
    return result;
}

} // namespace tessera::graph
