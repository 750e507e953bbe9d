#include "obj/geometry.hpp"

#include <algorithm>
#include <bit>

namespace tessera::obj {
namespace {

/// Numbers different corners as they are met. The hash is the position's index itself, because faces use
/// positions roughly in order and so the table is read in order too.
class CornerTable {
public:
    explicit CornerTable(std::size_t expected)
        : latest_(std::bit_ceil(expected), no_index),
          earlier_(room_for<std::uint32_t>(expected)),
          corners_(room_for<Corner>(expected)) {}

    std::uint32_t number(const Corner& corner) {
        // The hub of a huge fan can have a different corner for each face. Giving up on so long a chain
        // keeps the time linear, and costs at most a duplicate vertex.
        constexpr int longest_search = 64;
        std::uint32_t& latest = latest_[corner.position & (latest_.size() - 1)];
        std::uint32_t entry = latest;
        for (int step = 0; entry != no_index && step < longest_search; ++step, entry = earlier_[entry]) {
            if (corners_[entry] == corner) {
                return entry;
            }
        }
        earlier_.push_back(latest);
        latest = static_cast<std::uint32_t>(corners_.size());
        corners_.push_back(corner);
        return latest;
    }

    [[nodiscard]] const std::vector<Corner>& corners() const { return corners_; }

private:
    std::vector<std::uint32_t> latest_;
    std::vector<std::uint32_t> earlier_;
    std::vector<Corner> corners_;
};

Face face_of(const File& file, std::span<const Corner> triangle) {
    return {file.positions[triangle[0].position], file.positions[triangle[1].position],
            file.positions[triangle[2].position]};
}

bool lacks_normal(const Corner& corner) {
    return corner.normal == no_index;
}

/// Empty if no corner has an index for `member`. Those without one get zero.
template <typename T>
std::vector<T> attribute(std::span<const Corner> corners, std::uint32_t Corner::* member,
                         const std::vector<T>& values) {
    std::vector<T> result;
    for (std::size_t vertex = 0; !values.empty() && vertex < corners.size(); ++vertex) {
        if (const std::uint32_t index = corners[vertex].*member; index < values.size()) {
            if (result.empty()) {
                result = zeros<T>(corners.size());
            }
            result[vertex] = values[index];
        }
    }
    return result;
}

} // namespace

void add_smooth_normals(File& file, std::span<const Run> runs) {
    const auto needs_normals = [](const Run& run) {
        return run.topology == Topology::triangles && run.smoothing_group != 0 &&
               std::ranges::any_of(run.corners, lacks_normal);
    };
    if (std::ranges::none_of(runs, needs_normals)) {
        return;
    }
    const auto first = static_cast<std::uint32_t>(file.normals.size());
    CornerTable table(file.positions.size());
    for (const Run& run : runs) {
        const std::size_t count = needs_normals(run) ? run.corners.size() : 0;
        for (std::size_t start = 0; start < count; start += 3) {
            const Face face = face_of(file, run.corners.subspan(start, 3));
            for (int index = 0; index < 3; ++index) {
                if (Corner& corner = run.corners[start + index]; lacks_normal(corner)) {
                    corner.normal = first + table.number({corner.position, no_index, run.smoothing_group});
                    file.normals.resize(first + table.corners().size(), vec3(0));
                    file.normals[corner.normal] += face.normal * face.angles[index];
                }
            }
        }
    }
}

MeshData build_mesh(const File& file, std::span<const Run> runs) {
    std::size_t corner_count = 0;
    bool has_normals = false;
    for (const Run& run : runs) {
        corner_count += run.corners.size();
        has_normals =
            has_normals || (!file.normals.empty() && !std::ranges::all_of(run.corners, lacks_normal));
    }

    MeshData mesh{.topology = runs[0].topology};
    mesh.indices = room_for<std::uint32_t>(corner_count);
    CornerTable table(std::min(corner_count, file.positions.size()));
    for (const Run& run : runs) {
        for (Corner corner : run.corners) {
            // Among smooth faces, a flat one gets vertices of its own, whose normals are computed below.
            if (has_normals && lacks_normal(corner)) {
                corner.normal = static_cast<std::uint32_t>(file.normals.size() + mesh.indices.size());
            }
            mesh.indices.push_back(table.number(corner));
        }
    }
    mesh.positions = attribute(table.corners(), &Corner::position, file.positions);
    mesh.colors = attribute(table.corners(), &Corner::position, file.colors);
    mesh.uv0 = attribute(table.corners(), &Corner::uv, file.uvs);
    mesh.normals = attribute(table.corners(), &Corner::normal, file.normals);
    repair_normals(mesh);
    return mesh;
}

} // namespace tessera::obj
