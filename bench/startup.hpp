#pragma once

#include "harness.hpp"

namespace tessera::bench {

/// Times new processes from their start to their first picture in memory.
void startup(Bench& bench);

/// What those processes run. Each prints a line when it is done.
void draw_first_frame(const gpu::DeviceDesc& device, const std::filesystem::path& model);
void start_bare_driver();

} // namespace tessera::bench
