#pragma once

#include "executor.hpp"

#include <random>

namespace tessera::graph {

struct Graph::Impl {
    explicit Impl(const gpu::Device& owner) : device(owner), pool(owner), ring(owner) {
        // Graphs count their frames from different places, so that one refuses the ids of another.
        frame.number = std::random_device()() | 1U;
    }

    gpu::Device device;
    Pool pool;
    gpu::FrameRing ring;
    Frame frame;
};

} // namespace tessera::graph
