#include "resources/posing.hpp"

#include "resources/store.hpp"

#include <fmt/format.h>

#include <utility>

namespace tessera::render {
namespace {

using graph::BufferId;

struct PoseBuffers {
    BufferId words;
    BufferId jobs;
    BufferId joints;
    BufferId morphs;
};

/// Runs the kernel over every job's vertices or clusters.
void add_pose_pass(Store& store, std::span<const shader::PoseJob> jobs, const PoseBuffers& buffers,
                   bool refits) {
    std::vector<shader::PoseChunk> chunks;
    for (std::uint32_t job = 0; job < jobs.size(); ++job) {
        const std::uint32_t count = refits ? jobs[job].rig.cluster_count : jobs[job].rig.vertex_count;
        for (std::uint32_t first = 0; first < count;
             first += refits ? shader::clusters_in_chunk : shader::vertices_in_chunk) {
            chunks.push_back({job, first});
        }
    }
    const BufferId list = store.uploads.upload("pose chunks", chunks);
    const gpu::Pipeline kernel = store.kernel("prepare/pose.comp", when(refits, shader::pose_refits));
    store.uploads.add_pass(refits ? "refit clusters" : "skin and morph")
        .reads(buffers.jobs, buffers.joints, buffers.morphs, list)
        .modifies(buffers.words)
        .run([=, count = static_cast<std::uint32_t>(chunks.size())](const graph::Recorder& pass) {
            const shader::PoseArguments arguments{pass.address(buffers.words),  pass.address(buffers.jobs),
                                                  pass.address(list),           pass.address(buffers.joints),
                                                  pass.address(buffers.morphs), count};
            pass.dispatch(kernel, arguments, {std::min(count, 65535U), 1, 1});
        });
}

} // namespace

Rig::Rig(GeometryPool& pool, PackedGeometry packed)
    : data(*packed.rig), index(pool.add(std::move(packed), 0)), pool_(pool) {}

Posed::Posed(Store& store, std::shared_ptr<const Rig> rig, std::uint32_t geometry)
    : store_(store), rig_(std::move(rig)), geometry_(geometry), place_(store.posed.size()) {
    store.posed.push_back(this);
}

Posed::~Posed() {
    store_.posed[place_] = store_.posed.back();
    store_.posed[place_]->place_ = place_;
    store_.posed.pop_back();
}

void Posed::set(std::span<const mat4> joints, std::span<const float> weights) {
    const RigData& rig = rig_->data;
    if ((!joints.empty() && joints.size() < rig.joint_boxes.size()) ||
        weights.size() > rig.morph_deltas.size()) {
        throw Error(fmt::format(
            "a pose has {} joints and {} weights, but its geometry needs {} joints and has {} morph targets",
            joints.size(), weights.size(), rig.joint_boxes.size(), rig.morph_deltas.size()));
    }
    bounds_ = rig.posed_bounds(joints, weights);
    joints_.clear();
    float scale_squared = 0;
    for (const mat4& joint : joints.first(std::min(joints.size(), rig.joint_boxes.size()))) {
        const mat4 rows = glm::transpose(joint);
        joints_.push_back({{rows[0], rows[1], rows[2]}});
        for (int axis = 0; axis < 3; ++axis) {
            scale_squared = std::max(scale_squared, glm::dot(joint[axis], joint[axis]));
        }
    }
    scale_ = scale_squared > 0 ? std::sqrt(scale_squared) : 1;
    morphs_.clear();
    for (std::uint32_t target = 0; target < weights.size(); ++target) {
        if (weights[target] != 0) {
            morphs_.push_back({target, weights[target]});
        }
    }
    state_ = State::changed;
}

void Posed::update_bounds(Store& store) {
    for (Posed* posed : store.posed) {
        if (posed->state_ == State::changed) {
            store.geometries.set_bounds(posed->geometry_, posed->bounds_);
            posed->state_ = State::measured;
        }
    }
}

void Posed::add_passes(Store& store) {
    std::vector<const Posed*> changed;
    std::vector<shader::PoseJob> jobs;
    std::uint32_t joint_count = 0;
    std::vector<shader::ActiveMorph> morphs;
    for (Posed* posed : store.posed) {
        if (std::exchange(posed->state_, State::applied) == State::applied ||
            posed->rig_->data.layout.cluster_count == 0) {
            continue;
        }
        const shader::Geometry& record = store.geometries.record(posed->geometry_);
        changed.push_back(posed);
        jobs.push_back({.bounds = record.bounds,
                        .rig = posed->rig_->data.layout,
                        .rest = store.geometries.record(posed->rig_->index).first_word,
                        .target = record.first_word,
                        .first_joint = posed->joints_.empty() ? shader::no_index : joint_count,
                        .first_morph = static_cast<std::uint32_t>(morphs.size()),
                        .morph_count = static_cast<std::uint32_t>(posed->morphs_.size()),
                        .scale = posed->scale_});
        joint_count += static_cast<std::uint32_t>(posed->joints_.size());
        morphs.insert(morphs.end(), posed->morphs_.begin(), posed->morphs_.end());
    }
    if (jobs.empty()) {
        return;
    }
    morphs.emplace_back(); // lavapipe loads one past the end of a loop
    graph::Graph& graph = store.uploads;
    const graph::ByteRange all_joints{0, std::max(joint_count, 1U) * sizeof(shader::Joint)};
    const PoseBuffers buffers{graph.import(store.geometries.words()), graph.upload("poses", jobs),
                              graph.create_buffer("joints", all_joints.size),
                              graph.upload("morph weights", morphs)};
    // The joints lie in the caches of the cores that posed them, from which one core would fetch them slowly.
    const std::span<std::byte> staging = graph.upload(buffers.joints, all_joints);
    parallel_ranges(jobs.size(), 64, [&](std::size_t begin, std::size_t end) {
        for (std::size_t job = begin; job < end; ++job) {
            if (jobs[job].first_joint != shader::no_index) {
                std::ranges::copy(std::as_bytes(std::span(changed[job]->joints_)),
                                  &staging[jobs[job].first_joint * sizeof(shader::Joint)]);
            }
        }
    });
    add_pose_pass(store, jobs, buffers, false);
    add_pose_pass(store, jobs, buffers, true);
}

} // namespace tessera::render
