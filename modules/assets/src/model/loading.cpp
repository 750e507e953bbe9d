#include "model/loading.hpp"

#include "mesh/vertices.hpp"
#include "tessera/core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <exception>
#include <mutex>

namespace tessera {

std::vector<bool> used_textures(const ModelData& model) {
    std::vector<bool> used(model.textures.size());
    for (const ModelData::Material& material : model.materials) {
        for_each_map(material, [&](const ModelData::Map& map) {
            if (map.texture) {
                used[*map.texture] = true;
            }
        });
    }
    return used;
}

void prepare_tangent_space(MeshData& mesh, const ModelData::Material& material) {
    const ModelData::Map* map = &material.normal_map;
    if (!map->texture) {
        map =
            material.clearcoat_normal_map.texture ? &material.clearcoat_normal_map : &material.anisotropy_map;
    }
    const unsigned uv_set = map->sampling.uv_set;
    if ((!map->texture && material.anisotropy == 0) || mesh.topology != Topology::triangles ||
        (uv_set == 0 ? mesh.uv0 : mesh.uv1).empty()) {
        return;
    }
    if (mesh.normals.empty()) {
        generate_normals(mesh, 0);
    }
    if (mesh.tangents.empty()) {
        generate_tangents(mesh, uv_set);
    }
}

Progress progress_between(const Progress& whole, float start, float end) {
    if (!whole) {
        return {};
    }
    return [&whole, start, end](float fraction) { whole(std::lerp(start, end, fraction)); };
}

void Jobs::add(std::uint64_t cost, std::function<void()> work) {
    jobs_.push_back({cost + 1, std::move(work)});
}

void Jobs::run(const Progress& progress) const {
    // Longest first, so that no core is left alone with a large image at the end.
    std::vector<std::uint32_t> order = sequence(jobs_.size());
    std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t job) { return jobs_[job].cost; });
    std::uint64_t total = 0;
    for (const Job& job : jobs_) {
        total += job.cost;
    }

    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> first_failed = jobs_.size();
    std::mutex mutex; // guards what follows, and keeps reports in order
    std::exception_ptr failure;
    std::uint64_t done = 0;
    parallel_for(jobs_.size(), [&](std::size_t) {
        const std::size_t job = order[next++];
        if (job > first_failed) {
            return;
        }
        try {
            jobs_[job].work();
        } catch (...) {
            const std::scoped_lock lock(mutex);
            if (job < first_failed) {
                first_failed = job;
                failure = std::current_exception();
            }
            return;
        }
        if (progress) {
            const std::scoped_lock lock(mutex);
            done += jobs_[job].cost;
            progress(static_cast<float>(done) / static_cast<float>(total));
        }
    });
    if (failure) {
        std::rethrow_exception(failure);
    }
    if (jobs_.empty() && progress) {
        progress(1);
    }
}

} // namespace tessera
