#include "forward/terrain.hpp"

#include "resources/store.hpp"

namespace tessera::bench {

ForwardTerrain::ForwardTerrain(Forward& forward) : forward_(forward) {
    constexpr std::uint32_t most_quads = 6 * voxel::chunk_side * voxel::chunk_side * voxel::chunk_side;
    std::vector<std::uint32_t> corners;
    for (std::uint32_t first = 0; first < 4 * most_quads; first += 4) {
        corners.insert(corners.end(), {first, first + 1, first + 3, first, first + 3, first + 2});
    }
    indices = forward.upload(corners);
}

void ForwardTerrain::draw() {
    render::Store& store = *forward_.bench.resources.store();
    const Frame frame = forward_.bench.scene.frame(picture_size);
    const Viewpoint& viewpoint = frame.views.front().viewpoint;
    store.flush();
    if (version_ != store.version) {
        version_ = store.version;
        list_draws(viewpoint.position);
    }
    lighting = frame.lighting;
    forward_.draw(*this, viewpoint);
}

void ForwardTerrain::list_draws(const vec3& eye) {
    const render::GeometryPool& pool = forward_.bench.resources.store()->geometries;
    Scene& scene = forward_.bench.scene;
    std::vector<ForwardDraw> unsorted;
    std::vector<std::tuple<AlphaMode, float, std::size_t>> order;
    for (const MeshRenderer& part : scene.registry().storage<MeshRenderer>()) {
        const Pose& chunk = scene.transform(part.part_of).pose();
        const shader::Geometry& record = pool.record(part.geometry->gpu_index());
        const ForwardDraw draw{part.geometry->material().get(),
                               {static_cast<std::uint32_t>(3 * part.geometry->triangle_count()), 1},
                               shader::forward_quads,
                               {.positions = pool.words().address() + std::uint64_t{4} * record.first_word,
                                .chunk = {chunk.position, chunk.scale.x}},
                               vec4(chunk.position, 0) + record.bounds * chunk.scale.x};
        const AlphaMode mode = draw.material->state().alpha_mode;
        const float distance = glm::distance(eye, vec3(draw.bounds));
        order.emplace_back(mode, mode == AlphaMode::blend ? -distance : distance, unsorted.size());
        unsorted.push_back(draw);
    }
    std::ranges::sort(order);
    buffers = {pool.words()};
    draws.clear();
    for (const auto& [mode, distance, index] : order) {
        draws.push_back(unsorted[index]);
    }
}

} // namespace tessera::bench
