#pragma once

#include "tessera/voxel/blocks.hpp"

#include <deque>
#include <functional>

namespace tessera::voxel {

/// Blocks along x, in one chunk, that one edit changed alike.
struct Run {
    ivec3 first;
    std::uint16_t count;
    BlockId before;
    BlockId after;
};

/// The steps that can be undone and redone.
class History {
public:
    using Write = std::function<void(const Run& run, BlockId block)>;

    /// Adds to the open step, and forgets what could have been redone.
    void record(const Run& run);
    void end_step();
    bool undo(const Write& write);
    bool redo(const Write& write);

private:
    std::deque<Run> runs_;
    std::deque<std::size_t> step_sizes_;
    std::size_t done_runs_ = 0;
    std::size_t done_steps_ = 0;
    std::size_t open_runs_ = 0;
};

} // namespace tessera::voxel
