#pragma once

#include "forward/forward.hpp"

namespace tessera::bench {

/// A draw for each primitive, in the model's order. Those placed only once can be culled. Lights are points.
class ForwardModel : public ForwardScene {
public:
    /// It takes the lighting of the bench's scene.
    ForwardModel(Forward& forward, ModelData data);

    /// From the next frame on, draws every primitive `instance_count` times. Returns their matrices, or those
    /// of their joints, to be written before that frame is submitted.
    [[nodiscard]] std::span<glm::mat4x3> pose(std::uint32_t instance_count, std::uint32_t joint_count = 1);

private:
    void add_meshes(const ModelData& data);

    Forward& forward_;
    std::vector<Ref<MaterialInstance>> materials_; ///< the model's, and then the default
    gpu::Buffer poses_;
};

/// A side that draws a model at rest, on the stage that Bench::set_stage() sets.
[[nodiscard]] Side forward_side(std::function<ModelData(const Options&)> load, const dvec3& eye,
                                const BenchDesc& desc = {});

} // namespace tessera::bench
