#include "model/loading.hpp"
#include "obj/geometry.hpp"
#include "obj/lines.hpp"
#include "obj/materials.hpp"
#include "tessera/core/error.hpp"
#include "tessera/core/parallel.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera {
namespace obj {
namespace {

/// The faces, lines or points of one object or group that share a material.
struct Part {
    std::uint32_t mesh;
    std::optional<std::uint32_t> material;
    std::vector<Run> runs;
    MeshData geometry;
};

/// Follows the settings through a file. Each object or group with elements becomes a mesh with a node.
class PartSorter {
public:
    PartSorter(Materials& materials, ModelData& model) : materials_(&materials), model_(&model) {}

    std::vector<Part> sort(File& file) {
        for (Section& section : file.sections) {
            const std::span corners(section.corners);
            topology_ = Topology::triangles;
            std::size_t start = 0;
            for (const Setting& setting : section.settings) {
                add(corners.subspan(start, setting.first_corner - start));
                apply(setting);
                start = setting.first_corner;
            }
            add(corners.subspan(start));
        }
        for (std::uint32_t mesh = 0; mesh < model_->meshes.size(); ++mesh) {
            model_->nodes.push_back(
                {.name = model_->meshes[mesh].name, .position = file.origin, .mesh = mesh});
        }
        return std::move(parts_);
    }

private:
    void apply(const Setting& setting) {
        if (setting.kind == Setting::Kind::object) {
            object_ = setting.value;
            group_.clear();
        } else if (setting.kind == Setting::Kind::group) {
            group_ = setting.value;
        } else if (setting.kind == Setting::Kind::material) {
            material_ = setting.value;
        } else if (setting.kind == Setting::Kind::topology) {
            topology_ = setting.topology;
        } else if (setting.kind == Setting::Kind::smoothing) {
            const std::string name = lower_case(setting.value);
            const bool flat = name.empty() || name == "0" || name == "off";
            smoothing_ =
                flat ? 0 : smoothing_groups_.try_emplace(name, smoothing_groups_.size() + 1).first->second;
        }
    }

    void add(std::span<Corner> corners) {
        if (corners.empty()) {
            return;
        }
        const auto [mesh, new_mesh] = meshes_.try_emplace({object_, group_}, model_->meshes.size());
        if (new_mesh) {
            model_->meshes.push_back({.name = group_.empty() ? object_ : group_});
        }
        const std::optional<std::uint32_t> material = materials_->use(material_);
        const auto [part, new_part] =
            part_indices_.try_emplace({mesh->second, material, topology_}, parts_.size());
        if (new_part) {
            parts_.push_back({mesh->second, material});
        }
        parts_[part->second].runs.push_back({corners, smoothing_, topology_});
    }

    Materials* materials_;
    ModelData* model_;
    std::string object_;
    std::string group_;
    std::string material_;
    std::uint32_t smoothing_ = 0;
    Topology topology_ = Topology::triangles;
    std::map<std::string, std::uint32_t> smoothing_groups_;
    std::map<std::pair<std::string, std::string>, std::uint32_t> meshes_;
    std::map<std::tuple<std::uint32_t, std::optional<std::uint32_t>, Topology>, std::size_t> part_indices_;
    std::vector<Part> parts_;
};

/// Comes before anything else, as a library may be named after the faces that use it.
void read_libraries(const File& file, Materials& materials) {
    for (const Section& section : file.sections) {
        for (const Setting& setting : section.settings) {
            if (setting.kind == Setting::Kind::library) {
                materials.read_libraries(setting.value);
            }
        }
    }
}

void add_geometry_jobs(File& file, std::span<Part> parts, Jobs& jobs) {
    std::vector<Run> all_runs;
    for (Part& part : parts) {
        std::uint64_t corners = 0;
        for (const Run& run : part.runs) {
            corners += run.corners.size();
            all_runs.push_back(run);
        }
        jobs.add(corners, [&file, &part] { part.geometry = build_mesh(file, part.runs); });
    }
    add_smooth_normals(file, all_runs);
}

void prepare_for_rendering(std::span<Part> parts, ModelData& model) {
    const auto default_material = static_cast<std::uint32_t>(model.materials.size());
    for (Part& part : parts) {
        if (!part.material) {
            part.material = default_material;
            model.materials.resize(default_material + 1, plain_material("default"));
            if (!part.geometry.colors.empty()) {
                model.materials.back().base_color = vec4(1);
            }
        }
    }
    parallel_for(parts.size(), [&](std::size_t index) {
        Part& part = parts[index];
        prepare_tangent_space(part.geometry, model.materials[part.material.value_or(default_material)]);
    });
}

} // namespace
} // namespace obj

ModelData load_obj(const std::filesystem::path& path, const Blob& blob, const Finder& finder,
                   const ModelOptions& options) {
    constexpr float parsing_share = 0.6F; // of the time
    const std::string name = path.string();
    std::string storage;
    obj::File file = obj::parse(obj::plain_text(blob.bytes, storage, name), name,
                                progress_between(options.on_progress, 0, parsing_share));
    if (file.positions.empty()) {
        throw Error(fmt::format("{}: has no vertices; this is not a Wavefront OBJ model", name));
    }

    ModelData model;
    if (std::ranges::any_of(file.sections, &obj::Section::has_other_shapes)) {
        model.warnings.push_back(
            fmt::format("{}: curves, surfaces and faces with under 3 corners are not drawn", name));
    }
    obj::Materials materials(path, finder, model);
    obj::read_libraries(file, materials);
    std::vector<obj::Part> parts = obj::PartSorter(materials, model).sort(file);
    if (parts.empty()) {
        model.warnings.push_back(fmt::format("{}: has no faces", name));
    }

    Jobs jobs;
    obj::add_geometry_jobs(file, parts, jobs);
    materials.read_textures(options, jobs);
    jobs.run(progress_between(options.on_progress, parsing_share, 1));
    materials.finish();
    if (options.for_rendering) {
        obj::prepare_for_rendering(parts, model);
    }
    for (obj::Part& part : parts) {
        model.meshes[part.mesh].primitives.push_back({std::move(part.geometry), part.material});
    }
    return model;
}

} // namespace tessera
