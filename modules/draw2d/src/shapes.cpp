// Anti-aliased shapes: triangles with a fringe, one pixel wide, across which alpha falls to nothing.

#include "tessera/assets/shapes.hpp"
#include "frames.hpp"
#include "tessera/draw2d/canvas.hpp"

#include <algorithm>
#include <numbers>

namespace tessera {
namespace {

float cross(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

/// The directions of the sides that arrive at a point and leave it. An open end has one side, twice.
std::pair<vec2, vec2> sides_at(std::span<const vec2> points, std::size_t index, bool closed) {
    const std::size_t count = points.size();
    const auto side = [&](std::size_t from) {
        return glm::normalize(points[(from + 1) % count] - points[from]);
    };
    return {side(closed || index > 0 ? (index + count - 1) % count : 0),
            side(closed || index + 1 < count ? index : index - 1)};
}

/// How far a corner moves when both its sides move one unit to their left. Sharp ones are held back.
vec2 mitre(const std::pair<vec2, vec2>& sides) {
    constexpr float longest = 4;
    const vec2 mean = (sides.first + sides.second) / 2.0F;
    return vec2(mean.y, -mean.x) / std::max(glm::dot(mean, mean), 1 / (longest * longest));
}

/// Joins two rows of `width` vertices with quads.
void add_band(std::vector<std::uint32_t>& indices, std::uint32_t row, std::uint32_t next_row,
              std::uint32_t width) {
    for (std::uint32_t column = 0; column + 1 < width; ++column) {
        const std::uint32_t a = row * width + column;
        const std::uint32_t b = next_row * width + column;
        indices.insert(indices.end(), {a, a + 1, b + 1, a, b + 1, b});
    }
}

} // namespace

void Canvas::set_outline(std::span<const vec2> points, bool closed) {
    const auto coincide = [](vec2 a, vec2 b) { return !(glm::distance(a, b) > 1.0F / 256); };
    outline_.clear();
    for (const vec2 point : points) {
        if (const vec2 on_screen = state.transform * point;
            outline_.empty() || !coincide(on_screen, outline_.back())) {
            outline_.push_back(on_screen);
        }
    }
    if (closed && outline_.size() > 1 && coincide(outline_.front(), outline_.back())) {
        outline_.pop_back();
    }
}

void Canvas::set_circle(vec2 center, float radius) {
    outline_.clear();
    const float pixels = radius * state.transform.zoom();
    if (!(pixels > 0.01F)) {
        return;
    }
    // This many sides stay within a twentieth of a pixel of the circle.
    const int count = static_cast<int>(std::clamp(10 * std::sqrt(pixels), 12.0F, 2048.0F));
    for (int index = 0; index < count; ++index) {
        const float angle =
            2 * std::numbers::pi_v<float> * static_cast<float>(index) / static_cast<float>(count);
        outline_.push_back(state.transform * (center + radius * vec2(std::cos(angle), std::sin(angle))));
    }
}

void Canvas::fill_outline(Color color) {
    const auto count = static_cast<std::uint32_t>(outline_.size());
    if (count < 3) {
        return;
    }
    float area = 0;
    for (std::uint32_t index = 1; index + 1 < count; ++index) {
        area += cross(outline_[index] - outline_[0], outline_[index + 1] - outline_[0]);
    }
    const float outwards = std::copysign(0.5F, area);
    bool convex = true;
    vertices_.clear();
    indices_.clear();
    for (std::uint32_t index = 0; index < count; ++index) {
        const auto sides = sides_at(outline_, index, true);
        convex = convex && cross(sides.first, sides.second) * outwards >= 0;
        const vec2 out = mitre(sides) * outwards;
        vertices_.push_back(
            {.position = {outline_[index] - out, 0}, .color = with_opacity(color, state.opacity)});
        vertices_.push_back({.position = {outline_[index] + out, 0}, .color = with_opacity(color, 0)});
        add_band(indices_, index, (index + 1) % count, 2);
    }
    if (convex) {
        for (std::uint32_t index = 1; index + 1 < count; ++index) {
            indices_.insert(indices_.end(), {0, 2 * index, 2 * index + 2});
        }
    } else {
        for (std::uint32_t index = 0; index < count; ++index) {
            outline_[index] = vertices_[2 * index].position;
        }
        scratch_.resize(std::max(scratch_.size(), count * shapes::triangulation_bytes));
        std::pmr::monotonic_buffer_resource memory(scratch_.data(), scratch_.size());
        for (const std::uint32_t index : shapes::triangulate(outline_, &memory)) {
            indices_.push_back(2 * index);
        }
    }
    add_mesh();
}

void Canvas::stroke_outline(Color color, float width, bool closed) {
    const float pixels = width * state.transform.zoom();
    if (outline_.size() < 2 || !(pixels > 0)) {
        return;
    }
    const float core = std::max(pixels - 1, 0.0F) / 2; // a line thinner than a pixel is fainter instead
    const Color clear = with_opacity(color, 0);
    const Color solid = with_opacity(color, state.opacity * std::min(pixels, 1.0F));
    vertices_.clear();
    const auto add_row = [&](vec2 point, vec2 across, Color middle) {
        for (const float offset : {-core - 1, -core, core, core + 1}) {
            vertices_.push_back({.position = {point + across * offset, 0},
                                 .color = std::abs(offset) > core ? clear : middle});
        }
    };
    for (std::size_t index = 0; index < outline_.size(); ++index) {
        const auto sides = sides_at(outline_, index, closed);
        if (closed || (index > 0 && index + 1 < outline_.size())) {
            add_row(outline_[index], mitre(sides), solid);
        } else {
            add_row(outline_[index] - sides.first / 2.0F, mitre(sides), index == 0 ? clear : solid);
            add_row(outline_[index] + sides.first / 2.0F, mitre(sides), index == 0 ? solid : clear);
        }
    }
    indices_.clear();
    const auto rows = static_cast<std::uint32_t>(vertices_.size() / 4);
    for (std::uint32_t row = 0; row < (closed ? rows : rows - 1); ++row) {
        add_band(indices_, row, (row + 1) % rows, 4);
    }
    add_mesh();
}

void Canvas::line(vec2 from, vec2 to, Color color, float width) {
    polyline(std::array{from, to}, color, width);
}

void Canvas::polyline(std::span<const vec2> points, Color color, float width, bool closed) {
    set_outline(points, closed);
    stroke_outline(color, width, closed);
}

void Canvas::polygon(std::span<const vec2> points, Color color) {
    set_outline(points, true);
    fill_outline(color);
}

void Canvas::circle(vec2 center, float radius, Color color) {
    // A dot smaller than a pixel has no room for its fringe, so it is drawn larger and fainter.
    const float drawn = std::max(radius, 0.5F / state.transform.zoom());
    set_circle(center, radius > 0 ? drawn : 0);
    fill_outline(with_opacity(color, radius * radius / (drawn * drawn)));
}

void Canvas::ring(vec2 center, float radius, Color color, float width) {
    set_circle(center, radius);
    stroke_outline(color, width, true);
}

} // namespace tessera
