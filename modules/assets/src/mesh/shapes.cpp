#include "tessera/assets/shapes.hpp"

#include "tessera/core/error.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numbers>

namespace tessera::shapes {
namespace {

constexpr std::uint64_t max_vertices = 1U << 28U;

/// Repairs or refuses the fields of one shape's description.
class Fields {
public:
    Fields(std::string_view shape, const Log& log) : shape_(shape), log_(&log) {}

    [[nodiscard]] float length(std::string_view field, float value) const {
        if (value < 0) {
            throw Error(fmt::format("{}: {} is {}, and cannot be negative", shape_, field, value));
        }
        return factor(field, value);
    }

    [[nodiscard]] float factor(std::string_view field, float value) const {
        if (!std::isfinite(value)) {
            throw Error(fmt::format("{}: {} is not finite", shape_, field));
        }
        return value == 0 ? replace(field, value, 1.0F) : value;
    }

    [[nodiscard]] std::uint32_t count(std::string_view field, std::uint32_t value,
                                      std::uint32_t least) const {
        limit(value, 0);
        return value < least ? replace(field, value, least) : value;
    }

    void limit(std::uint64_t columns, std::uint64_t rows) const {
        if ((columns + 1) * (rows + 1) > max_vertices) {
            throw Error(fmt::format("{}: too many segments; the limit is {} vertices", shape_, max_vertices));
        }
    }

    template <typename T>
    [[nodiscard]] T replace(std::string_view field, T value, T usable) const {
        if (*log_) {
            (*log_)(Severity::warning, fmt::format("{}: {} is {}; using {}", shape_, field, value, usable));
        }
        return usable;
    }

private:
    std::string_view shape_;
    const Log* log_;
};

void add_vertex(MeshData& mesh, const vec3& position, const vec3& normal, const vec3& tangent, vec2 uv) {
    mesh.positions.push_back(position);
    mesh.normals.push_back(normal);
    mesh.tangents.emplace_back(tangent, 1);
    mesh.uv0.push_back(uv);
}

/// Joins the last vertices added, which are rows from the top of the texture, each running from its left.
/// Triangles that a pole pinches to a line are left out.
void join_grid(MeshData& mesh, uvec2 cells) {
    const std::uint32_t stride = cells.x + 1;
    const std::uint32_t first = static_cast<std::uint32_t>(mesh.positions.size()) - (stride * (cells.y + 1));
    for (std::uint32_t row = 0; row < cells.y; ++row) {
        for (std::uint32_t column = 0; column < cells.x; ++column) {
            const std::uint32_t top = first + (row * stride) + column;
            const std::uint32_t bottom = top + stride;
            if (mesh.positions[top] != mesh.positions[top + 1]) {
                mesh.indices.insert(mesh.indices.end(), {top, bottom, top + 1});
            }
            if (mesh.positions[bottom] != mesh.positions[bottom + 1]) {
                mesh.indices.insert(mesh.indices.end(), {top + 1, bottom, bottom + 1});
            }
        }
    }
}

struct Rectangle {
    vec3 center{0};
    vec3 right{1, 0, 0}; ///< the whole width, as seen from the front
    vec3 down{0, -1, 0}; ///< the whole height
    uvec2 cells{1};
    vec2 tiling{1};
};

void add_rectangle(MeshData& mesh, const Rectangle& rectangle) {
    const vec3 tangent = glm::normalize(dvec3(rectangle.right));
    const vec3 normal = glm::cross(vec3(glm::normalize(dvec3(rectangle.down))), tangent);
    const vec2 flip = glm::sign(rectangle.tiling); // negative tiling mirrors the texture
    for (std::uint32_t row = 0; row <= rectangle.cells.y; ++row) {
        for (std::uint32_t column = 0; column <= rectangle.cells.x; ++column) {
            const vec2 place = vec2(column, row) / vec2(rectangle.cells);
            add_vertex(mesh,
                       rectangle.center + rectangle.right * (place.x - 0.5F) +
                           rectangle.down * (place.y - 0.5F),
                       normal, tangent * flip.x, place * rectangle.tiling);
            mesh.tangents.back().w = flip.x * flip.y;
        }
    }
    join_grid(mesh, rectangle.cells);
}

/// The sine and cosine of `step / steps` turns. Whole and half turns are exact, so seams and poles close.
vec2 turn(std::uint32_t step, std::uint32_t steps) {
    if (step * 2 == steps) {
        return {0, -1};
    }
    const double angle = 2 * std::numbers::pi * (step % steps) / steps;
    return {std::sin(angle), std::cos(angle)};
}

/// A point of an outline. In both vectors x is away from the axis and y is along it.
struct OutlinePoint {
    vec2 position;
    vec2 normal;
    float v;
};

/// Sweeps an outline, given from the top down, around Y. The texture's seam is at the back, on -Z.
void add_revolution(MeshData& mesh, std::span<const OutlinePoint> outline, std::uint32_t segments) {
    for (const OutlinePoint& point : outline) {
        for (std::uint32_t segment = 0; segment <= segments; ++segment) {
            const vec2 out = -turn(segment, segments);
            const auto swept = [&](vec2 flat) { return vec3(flat.x * out.x, flat.y, flat.x * out.y); };
            add_vertex(mesh, swept(point.position), swept(point.normal), {out.y, 0, -out.x},
                       {static_cast<float>(segment) / static_cast<float>(segments), point.v});
        }
    }
    join_grid(mesh, {segments, outline.size() - 1});
}

/// Closes the top (`side` 1) or the bottom (-1) of a cylinder with a disc cut from the texture.
void add_cap(MeshData& mesh, const CylinderDesc& desc, float side) {
    const auto center = static_cast<std::uint32_t>(mesh.positions.size());
    const auto add = [&](vec2 out) {
        add_vertex(mesh, {out.x * desc.radius, side * desc.height / 2, out.y * desc.radius}, {0, side, 0},
                   {1, 0, 0}, 0.5F + vec2(out.x, out.y * side) / 2.0F);
    };
    add(vec2(0));
    for (std::uint32_t segment = 0; segment < desc.segments; ++segment) {
        add(-turn(segment, desc.segments));
        const std::uint32_t own = center + 1 + segment;
        const std::uint32_t next = center + 1 + ((segment + 1) % desc.segments);
        mesh.indices.insert(mesh.indices.end(), {center, side > 0 ? own : next, side > 0 ? next : own});
    }
}

CylinderDesc checked(const Fields& fields, const CylinderDesc& desc) {
    return {fields.length("radius", desc.radius), fields.length("height", desc.height),
            fields.count("segments", desc.segments, 3)};
}

MeshData ground(const Fields& fields, vec2 size, uvec2 cells, vec2 tiling) {
    fields.limit(cells.x, cells.y);
    MeshData mesh;
    add_rectangle(mesh,
                  {.right = {fields.length("size.x", size.x), 0, 0},
                   .down = {0, 0, fields.length("size.y", size.y)},
                   .cells = cells,
                   .tiling = {fields.factor("tiling.x", tiling.x), fields.factor("tiling.y", tiling.y)}});
    return mesh;
}

} // namespace

MeshData quad() {
    MeshData mesh;
    add_rectangle(mesh, {});
    return mesh;
}

MeshData plane(const PlaneDesc& desc, const Log& log) {
    const Fields fields("plane", log);
    const uvec2 cells{fields.count("segments.x", desc.segments.x, 1),
                      fields.count("segments.y", desc.segments.y, 1)};
    return ground(fields, desc.size, cells, desc.tiling);
}

MeshData cube(vec3 size, const Log& log) {
    const Fields fields("cube", log);
    const vec3 x(fields.length("size.x", size.x), 0, 0);
    const vec3 y(0, fields.length("size.y", size.y), 0);
    const vec3 z(0, 0, fields.length("size.z", size.z));
    MeshData mesh;
    add_rectangle(mesh, {z / 2.0F, x, -y});
    add_rectangle(mesh, {-z / 2.0F, -x, -y});
    add_rectangle(mesh, {x / 2.0F, -z, -y});
    add_rectangle(mesh, {-x / 2.0F, z, -y});
    add_rectangle(mesh, {y / 2.0F, x, z});
    add_rectangle(mesh, {-y / 2.0F, x, -z});
    return mesh;
}

MeshData sphere(const SphereDesc& desc, const Log& log) {
    const Fields fields("sphere", log);
    const float radius = fields.length("radius", desc.radius);
    const std::uint32_t segments = fields.count("segments", desc.segments, 3);
    const std::uint32_t rings = fields.count("rings", desc.rings, 2);
    fields.limit(segments, rings);

    std::vector<OutlinePoint> outline;
    for (std::uint32_t ring = 0; ring <= rings; ++ring) {
        const vec2 normal = turn(ring, rings * 2);
        outline.push_back({normal * radius, normal, static_cast<float>(ring) / static_cast<float>(rings)});
    }
    MeshData mesh;
    add_revolution(mesh, outline, segments);
    return mesh;
}

MeshData cylinder(const CylinderDesc& desc, const Log& log) {
    const CylinderDesc shape = checked(Fields("cylinder", log), desc);
    const std::array outline{OutlinePoint{{shape.radius, shape.height / 2}, {1, 0}, 0},
                             OutlinePoint{{shape.radius, -shape.height / 2}, {1, 0}, 1}};
    MeshData mesh;
    add_revolution(mesh, outline, shape.segments);
    add_cap(mesh, shape, 1);
    add_cap(mesh, shape, -1);
    return mesh;
}

MeshData cone(const CylinderDesc& desc, const Log& log) {
    const CylinderDesc shape = checked(Fields("cone", log), desc);
    const vec2 normal = glm::normalize(glm::dvec2(shape.height, shape.radius));
    const std::array outline{OutlinePoint{{0, shape.height / 2}, normal, 0},
                             OutlinePoint{{shape.radius, -shape.height / 2}, normal, 1}};
    MeshData mesh;
    add_revolution(mesh, outline, shape.segments);
    add_cap(mesh, shape, -1);
    return mesh;
}

MeshData torus(const TorusDesc& desc, const Log& log) {
    const Fields fields("torus", log);
    const float radius = fields.length("radius", desc.radius);
    const float tube_radius = fields.length("tube_radius", desc.tube_radius);
    const std::uint32_t segments = fields.count("segments", desc.segments, 3);
    const std::uint32_t tube_segments = fields.count("tube_segments", desc.tube_segments, 3);
    fields.limit(segments, tube_segments);

    std::vector<OutlinePoint> outline; // from inside the hole, over the top and back underneath
    for (std::uint32_t step = 0; step <= tube_segments; ++step) {
        const vec2 around = turn(step, tube_segments);
        const vec2 normal(-around.y, around.x);
        outline.push_back({vec2(radius, 0) + normal * tube_radius, normal,
                           static_cast<float>(step) / static_cast<float>(tube_segments)});
    }
    MeshData mesh;
    add_revolution(mesh, outline, segments);
    return mesh;
}

MeshData capsule(const CapsuleDesc& desc, const Log& log) {
    const Fields fields("capsule", log);
    const float radius = fields.length("radius", desc.radius);
    const float height = desc.height >= 0 && desc.height < 2 * radius
                             ? fields.replace("height", desc.height, 2 * radius)
                             : fields.length("height", desc.height);
    const std::uint32_t segments = fields.count("segments", desc.segments, 3);
    const std::uint32_t rings = fields.count("cap_rings", desc.cap_rings, 1);
    fields.limit(segments, (rings * 2) + 1);

    const float waist = height - (2 * radius);
    const float half_circle = std::numbers::pi_v<float> * radius;
    std::vector<OutlinePoint> outline;
    const auto add_ring = [&](std::uint32_t ring, float drop) {
        const vec2 normal = turn(ring, rings * 4);
        const float travelled =
            (half_circle * static_cast<float>(ring) / static_cast<float>(rings * 2)) + drop;
        outline.push_back(
            {normal * radius + vec2(0, (waist / 2) - drop), normal, travelled / (half_circle + waist)});
    };
    for (std::uint32_t ring = 0; ring <= rings; ++ring) {
        add_ring(ring, 0);
    }
    for (std::uint32_t ring = waist > 0 ? rings : rings + 1; ring <= rings * 2; ++ring) {
        add_ring(ring, waist);
    }
    MeshData mesh;
    add_revolution(mesh, outline, segments);
    return mesh;
}

MeshData height_field(const HeightFieldDesc& desc, const Log& log) {
    const uvec2 samples = desc.samples;
    if (samples.x < 2 || samples.y < 2 || desc.heights.size() != std::size_t{samples.x} * samples.y) {
        throw Error(fmt::format("height field: {} heights do not fill {}x{} samples, of at least 2x2",
                                desc.heights.size(), samples.x, samples.y));
    }
    MeshData mesh = ground(Fields("height field", log), desc.size, samples - 1U, desc.tiling);
    for (std::size_t vertex = 0; vertex < desc.heights.size(); ++vertex) {
        if (!std::isfinite(desc.heights[vertex])) {
            throw Error(fmt::format("height field: heights[{}] is not finite", vertex));
        }
        mesh.positions[vertex].y = desc.heights[vertex];
    }

    const auto position = [&](uvec2 at) {
        return dvec3(mesh.positions[(std::size_t{at.y} * samples.x) + at.x]);
    };
    for (std::uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const uvec2 at(vertex % samples.x, vertex / samples.x);
        const uvec2 before = glm::max(at, 1U) - 1U;
        const uvec2 after = glm::min(at + 1U, samples - 1U);
        const dvec3 along_x = glm::normalize(position({after.x, at.y}) - position({before.x, at.y}));
        const dvec3 along_z = position({at.x, after.y}) - position({at.x, before.y});
        vec4& tangent = mesh.tangents[vertex];
        tangent = vec4(vec3(along_x) * tangent.x, tangent.w);
        mesh.normals[vertex] = glm::normalize(glm::cross(along_z, along_x));
    }
    return mesh;
}

} // namespace tessera::shapes
