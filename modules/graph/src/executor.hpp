#pragma once

#include "frame.hpp"
#include "pool.hpp"
#include "tessera/graph/graph.hpp"

namespace tessera::graph {

/// Gives the frame's transient resources their memory, records its passes with their barriers, and submits.
[[nodiscard]] Submission execute(const gpu::Device& device, Frame& frame, Pool& pool, gpu::FrameRing& ring,
                                 bool timed);

} // namespace tessera::graph
