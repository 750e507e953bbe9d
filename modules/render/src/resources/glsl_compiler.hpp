#pragma once

#include "tessera/render/shader_source.hpp"

namespace tessera::render {

/// The code, marked so that the compiler reports the user's own file and line.
[[nodiscard]] std::string with_file_name(const ShaderSource& source);

/// Compiles one of the engine's kernels with `material_glsl` in place of lib/material.glsl.
[[nodiscard]] std::vector<std::uint32_t> compile_kernel(std::string_view kernel,
                                                        std::string_view material_glsl);

/// Compiles a user's vertex or fragment stage, behind one of the engine's own files.
[[nodiscard]] std::vector<std::uint32_t> compile_stage(VkShaderStageFlagBits stage, std::string_view prelude,
                                                       const ShaderSource& source);

} // namespace tessera::render
