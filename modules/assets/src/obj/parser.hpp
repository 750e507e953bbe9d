#pragma once

#include "mesh/vertices.hpp"
#include "model/loading.hpp"

#include <string>
#include <string_view>

namespace tessera::obj {

inline constexpr std::size_t max_face_corners = 16384;

/// Indices from 0 that are in range, or no_index.
struct Corner {
    std::uint32_t position = no_index;
    std::uint32_t uv = no_index;
    std::uint32_t normal = no_index;

    bool operator==(const Corner&) const = default;
};

/// A statement that applies to the elements after it, or a change in their kind.
struct Setting {
    enum class Kind : std::uint8_t { object, group, material, smoothing, library, topology };
    Kind kind;
    std::string value;
    std::size_t first_corner;
    Topology topology = Topology::triangles;
};

/// What some consecutive lines hold, other than vertices.
struct Section {
    std::vector<Corner> corners; ///< of triangles, until a setting says that they are of lines or points
    std::vector<Setting> settings;
    bool has_other_shapes = false; ///< curves, surfaces or elements with too few corners
};

struct File {
    dvec3 origin{0}; ///< of the positions; not zero for surveys too far out for floats
    std::vector<vec3> positions;
    std::vector<vec4> colors; ///< linear; empty or one for each position
    std::vector<vec2> uvs;    ///< from the top-left corner
    std::vector<vec3> normals;
    std::vector<Section> sections;
};

/// Parses on all cores, and splits polygons into triangles. `name` is for errors.
[[nodiscard]] File parse(std::string_view text, std::string_view name, const Progress& progress);

} // namespace tessera::obj
