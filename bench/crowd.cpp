// A thousand walkers, each at its own point of an animation, beside skinning in a vertex shader.

#include "cases.hpp"
#include "forward/model.hpp"

namespace tessera::bench {
namespace {

constexpr std::uint32_t walker_count = 1000;
constexpr dvec3 crowd_eye{0, 14, 32};
constexpr float crowd_step = 1.0F / 60;

struct Walker {
    explicit Walker(std::size_t index)
        : place(dvec3(index % 40, 0, index / 40) - dvec3(19.5, 0, 12)),
          speed(0.8F + 0.01F * static_cast<float>(index % 41)),
          start(0.037F * static_cast<float>(index)) {}

    dvec3 place;
    float speed;
    float start; ///< seconds
};

std::filesystem::path walker_file(const Bench& bench) {
    return bench.options().asset("gltf/CesiumMan/glTF-Binary/CesiumMan.glb");
}

void own_crowd(Bench& bench) {
    const Ref<Model> model = bench.resources.load_model(walker_file(bench));
    bench.set_stage(crowd_eye);
    for (std::size_t index = 0; index < walker_count; ++index) {
        const Walker walker(index);
        ModelInstance& instance = bench.scene.model_instance(bench.scene.add(model, {walker.place}));
        instance.play(0U, {.speed = walker.speed});
        instance.seek(walker.start);
    }
    const auto advance = [&](int) { bench.scene.advance(crowd_step); };
    Bench::report("animated", bench.time_scene(advance));
    Bench::report("overlapped",
                  bench.time_overlapped([&](int) { bench.scene.submit(bench.target, crowd_step); }));
    bench.scene.settings.shadows = true;
    report_beyond_forward("animated, shadows", bench.time_scene(advance));
}

/// Samples the clip for each walker, on all cores.
void pose_walkers(const ModelData& data, float seconds, std::span<glm::mat4x3> joints) {
    const Animation& clip = data.animations.at(0);
    const ModelData::Skin& skin = data.skins.at(0);
    parallel_ranges(walker_count, 16, [&](std::size_t begin, std::size_t end) {
        ModelPose pose = rest_pose(data.nodes);
        std::vector<dmat4> transforms(data.nodes.size());
        for (std::size_t index = begin; index < end; ++index) {
            const Walker walker(index);
            sample(clip, std::fmod(walker.start + walker.speed * seconds, clip.duration), pose);
            node_transforms(data.nodes, pose, transforms);
            for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
                glm::mat4x3 matrix = mat4(transforms[skin.joints[joint]]) * skin.inverse_bind_matrices[joint];
                matrix[3] += walker.place;
                joints[index * skin.joints.size() + joint] = matrix;
            }
        }
    });
}

void forward_crowd(Bench& bench) {
    const ModelData data = load_model(walker_file(bench));
    bench.set_stage(crowd_eye);
    Forward forward(bench);
    ForwardModel model(forward, data);
    float seconds = 0;
    const auto submit = [&](int) {
        const auto joint_count = static_cast<std::uint32_t>(data.skins.at(0).joints.size());
        pose_walkers(data, seconds += crowd_step, model.pose(walker_count, joint_count));
        return forward.submit(model, Viewpoint::looking_at(crowd_eye, dvec3(0)));
    };
    forward.report("animated", [&](int left) { bench.renderer.device().wait(submit(left)); });
    Bench::report("overlapped", bench.time_overlapped(submit, [&] { return forward.read(); }));
}

} // namespace

Cases crowd() {
    return {{"1,000 CesiumMan", {bench_side(ours, own_crowd), bench_side("forward", forward_crowd)}}};
}

} // namespace tessera::bench
