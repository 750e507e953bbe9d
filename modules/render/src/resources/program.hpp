#pragma once

#include "tessera/render/material.hpp"

#include <map>

namespace tessera::render {

/// Abandons a frame that needs a pipeline which another thread is still compiling.
struct StillCompiling : std::exception {};

/// The engine's kernels, with either the built-in material or one of a user's compiled into them.
/// A pipeline starts compiling when it is first asked for, so those of one frame compile side by side.
class Program {
public:
    explicit Program(gpu::Device device) : device_(std::move(device)) {}
    /// Throws if the material's shader does not compile.
    Program(gpu::Device device, const MaterialDesc& material);

    /// `kernel` is a literal path under shaders/. A fragment shader is paired with the vertex shader beside
    /// it.
    [[nodiscard]] const gpu::Pipeline& pipeline(std::string_view kernel, std::uint32_t options = 0,
                                                std::uint32_t features = 0);
    /// While there is one, pipeline() waits for the compiler, and throws StillCompiling when time is up.
    void set_deadline(std::optional<std::chrono::steady_clock::time_point> deadline) { deadline_ = deadline; }
    [[nodiscard]] bool is_built_in() const { return material_glsl_.empty(); }

    /// The optional parts of the lighting model that a user's code mentions, and so may use.
    [[nodiscard]] std::uint32_t features() const { return features_; }

    [[nodiscard]] gpu::SpirV spirv(std::string_view kernel);

private:
    using Key = std::tuple<std::string_view, std::uint32_t, std::uint32_t>;

    [[nodiscard]] gpu::Pipeline start_compiling(std::string_view kernel, std::uint32_t options,
                                                std::uint32_t features);

    gpu::Device device_;
    std::string material_glsl_;
    std::uint32_t features_ = 0;
    std::map<std::string, std::vector<std::uint32_t>, std::less<>> compiled_;
    std::map<Key, gpu::Pipeline> pipelines_;
    std::optional<std::chrono::steady_clock::time_point> deadline_;
};

/// `option` if `condition` holds, to be or-ed with others.
[[nodiscard]] constexpr std::uint32_t when(bool condition, std::uint32_t option) {
    return condition ? option : 0;
}

} // namespace tessera::render
