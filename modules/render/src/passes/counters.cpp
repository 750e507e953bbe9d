#include "passes/counters.hpp"

#include "tessera/core/error.hpp"

#include <fmt/format.h>

namespace tessera::render {
namespace {

struct Limit {
    std::uint32_t items;
    const char* description;
};

/// Slots are limited by their bits in an id, and the others so that each fits a buffer of 2 GiB.
constexpr std::array<Limit, 4> limits{{{shader::max_slots, "clusters in view; is LOD off?"},
                                       {shader::max_slots, "clusters that cast shadows; is LOD off?"},
                                       {1U << 25U, "large triangles in view"},
                                       {3U << 25U, "blended surfaces, added up over all pixels"}}};

const Limit& limit_of(List list) {
    return limits[static_cast<std::size_t>(list)];
}

} // namespace

void Capacities::expect(List list, std::uint64_t items) {
    std::uint32_t& capacity = items_[static_cast<std::size_t>(list)];
    if (items + items / 2 > capacity) {
        capacity = static_cast<std::uint32_t>(std::min<std::uint64_t>(items * 2, limit_of(list).items));
    }
}

bool CounterReport::settle(Capacities& capacities) const {
    const std::span<const shader::Counter> counters = values.as<shader::Counter>();
    bool fitted = true;
    for (std::size_t index = 0; index < roles.size(); ++index) {
        if (const std::optional<List> list = roles[index].list) {
            const std::uint32_t count = counters[index].count;
            if (count > limit_of(*list).items) {
                throw Error(fmt::format("the frame has more than {} {}", limit_of(*list).items,
                                        limit_of(*list).description));
            }
            capacities.expect(*list, count);
            fitted = fitted && count <= roles[index].capacity;
        }
    }
    return fitted;
}

std::uint64_t CounterReport::triangles(CounterRole::Triangles rasteriser) const {
    const std::span<const shader::Counter> counters = values.as<shader::Counter>();
    std::uint64_t total = 0;
    for (std::size_t index = 0; index < roles.size(); ++index) {
        if (roles[index].triangles == rasteriser) {
            // The hardware's queue holds each triangle once, so it needs no tally.
            total += rasteriser == CounterRole::Triangles::hardware ? counters[index].count
                                                                    : counters[index].triangles;
        }
    }
    return total;
}

Counters::Counters(graph::Graph& graph, std::uint32_t max_count)
    : buffer_(graph.create_buffer("counters", offset(max_count))), max_count_(max_count) {
    graph.fill(buffer_, 0);
}

std::uint32_t Counters::add(const CounterRole& role) {
    if (roles_.size() == max_count_) {
        throw Error("a view needs more counters than it reserved");
    }
    roles_.push_back(role);
    return static_cast<std::uint32_t>(roles_.size() - 1);
}

CounterReport Counters::read_back(graph::Graph& graph) const {
    return {graph.read_back(buffer_, {0, offset(max_count_)}), roles_};
}

} // namespace tessera::render
