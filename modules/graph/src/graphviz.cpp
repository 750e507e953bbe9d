#include "planner.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera::graph {

std::string to_graphviz(std::span<const PassNode> passes, std::span<const ResourceNode> resources) {
    const std::pmr::vector<std::uint32_t> order = schedule(passes, resources);
    std::string text = "digraph frame {\n  rankdir=LR;\n";
    for (std::size_t index = 0; index < resources.size(); ++index) {
        text += fmt::format("  r{} [label={:?}, shape=ellipse, peripheries={}];\n", index,
                            resources[index].name, resources[index].imported ? 2 : 1);
    }
    for (std::uint32_t index = 0; index < passes.size(); ++index) {
        const bool runs = std::ranges::find(order, index) != order.end();
        text += fmt::format("  p{} [label={:?}, shape=box, style={}];\n", index, passes[index].name,
                            runs ? "filled" : "dashed");
        for (const Use& use : passes[index].uses) {
            if (use.reads()) {
                text += fmt::format("  r{} -> p{};\n", use.resource, index);
            }
            if (use.writes()) {
                text += fmt::format("  p{} -> r{};\n", index, use.resource);
            }
        }
        for (const std::uint32_t earlier : passes[index].after) {
            text += fmt::format("  p{} -> p{} [style=dotted];\n", earlier, index);
        }
    }
    return text + "}\n";
}

} // namespace tessera::graph
