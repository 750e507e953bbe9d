#pragma once

#include "queue/recording.hpp"

namespace tessera {

namespace render {

struct DrawState {
    Blend blend;
    bool depth_test = false;
    bool depth_write = false;
    VertexLayout layout;

    bool operator==(const DrawState&) const = default;
};

} // namespace render

/// Two stages, and the pipelines that have been made from them.
class DrawShader {
public:
    /// The engine's own stages, from their path under shaders/ without an extension.
    DrawShader(const std::shared_ptr<render::Store>& store, std::string name);
    DrawShader(const std::shared_ptr<render::Store>& store, const DrawShaderDesc& desc);

    [[nodiscard]] bool has_vertex_stage() const { return has_vertex_stage_; }
    [[nodiscard]] const render::Store& store() const { return *store_; }
    [[nodiscard]] gpu::Pipeline pipeline(const render::DrawState& state);

private:
    std::shared_ptr<render::Store> store_;
    std::string name_;
    std::vector<std::uint32_t> vertex_;
    std::vector<std::uint32_t> fragment_;
    bool has_vertex_stage_ = false;
    std::vector<std::pair<render::DrawState, gpu::Pipeline>> pipelines_;
};

} // namespace tessera
