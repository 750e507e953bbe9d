#pragma once

#include "executor.hpp"

namespace tessera::graph {

struct Graph::Impl {
    explicit Impl(const gpu::Device& owner) : device(owner), pool(owner), ring(owner) { frame.number = 1; }

    gpu::Device device;
    Pool pool;
    gpu::FrameRing ring;
    Frame frame;
};

} // namespace tessera::graph
