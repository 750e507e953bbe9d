#pragma once

#include "tessera/gpu/pipeline.hpp"

#include <filesystem>

namespace tessera {

/// GLSL that is compiled at run time.
struct ShaderSource {
    std::string file; ///< what compile errors call it
    std::string code;

    [[nodiscard]] static ShaderSource load(const std::filesystem::path& path);
};

/// Compiles a compute shader for a pass of the user's own. It needs no #version, and it can use the bindless
/// table and the helpers of lib/kernel.glsl. Errors name the file and the line.
[[nodiscard]] gpu::Pipeline compile_compute(const gpu::Device& device, const ShaderSource& source);

} // namespace tessera
