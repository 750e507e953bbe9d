#pragma once

#include "shared/visibility.h"
#include "tessera/graph/graph.hpp"

#include <array>

namespace tessera::render {

/// The lists whose length only the GPU finds out.
enum class List : std::uint8_t { slots, shadow_slots, queued_triangles, layers };

/// How many items each of those lists is given room for.
class Capacities {
public:
    [[nodiscard]] std::uint32_t operator[](List list) const { return items_[static_cast<std::size_t>(list)]; }
    /// Grows the list, if need be, so that it has half as much again as `items` to spare.
    void expect(List list, std::uint64_t items);

private:
    std::array<std::uint32_t, 4> items_{1U << 12U, 1U << 12U, 1U << 16U, 1U << 16U};
};

/// What one of a view's counters stands for.
struct CounterRole {
    enum class Triangles : std::uint8_t { ignored, compute, hardware };

    std::optional<List> list; ///< none if it cannot overflow
    std::uint32_t capacity = 0;
    Triangles triangles = Triangles::ignored;
};

/// The counters of a frame that has been submitted.
struct CounterReport {
    graph::Readback values;
    std::vector<CounterRole> roles;

    /// Waits for the frame, and lets the lists grow to suit it. Returns whether everything had fitted.
    /// Throws if something never can.
    bool settle(Capacities& capacities) const;
    [[nodiscard]] std::uint64_t triangles(CounterRole::Triangles rasteriser) const;
};

/// All the counters of one view in one buffer, which one command clears and one reads back.
class Counters {
public:
    Counters(graph::Graph& graph, std::uint32_t max_count);

    /// Returns the new counter's index.
    std::uint32_t add(const CounterRole& role = {});
    [[nodiscard]] graph::BufferId buffer() const { return buffer_; }
    [[nodiscard]] CounterReport read_back(graph::Graph& graph) const;

    [[nodiscard]] static std::uint64_t offset(std::uint32_t counter) {
        return counter * sizeof(shader::Counter);
    }
    [[nodiscard]] static std::uint64_t launch_offset(std::uint32_t counter) {
        return offset(counter) + offsetof(shader::Counter, launch);
    }

private:
    graph::BufferId buffer_;
    std::uint32_t max_count_;
    std::vector<CounterRole> roles_;
};

} // namespace tessera::render
