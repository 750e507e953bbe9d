// The canvas's state, sprites, rectangles and clips.

#include "tessera/draw2d/canvas.hpp"

#include "frames.hpp"
#include "tessera/core/parallel.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace tessera {
namespace {

/// A quad moved to the screen, with the colour at the state's opacity.
Quad placed(const Canvas::State& state, const CornerPairs& corners, const TexelRect& source, Color color) {
    return quad_of(transformed(state.transform, corners), source, with_opacity(color, state.opacity));
}

/// Whether any corner reaches past each side of the rectangle.
bool overlaps(const Quad& quad, const Rect& rect) {
    const auto [first, second] = std::bit_cast<CornerPairs>(quad.corners);
    const PointPair start = twice(rect.position);
    const PointPair end = start + twice(rect.size);
    const auto after = (first > start) | (second > start);
    const auto before = (first < end) | (second < end);
    const auto either = __builtin_shufflevector(after, before, 0, 1, 4, 5) |
                        __builtin_shufflevector(after, before, 2, 3, 6, 7);
    using Halves [[gnu::vector_size(16)]] = std::int64_t;
    return (std::bit_cast<Halves>(either)[0] & std::bit_cast<Halves>(either)[1]) == -1;
}

/// Where the slices along one axis meet: in what trimming left of the frame, and as fractions of the area.
struct Cuts {
    std::array<std::uint32_t, 4> texels{};
    std::array<float, 4> places{};
};

Cuts cut(const SpriteFrame& frame, int axis, vec2 insets, float length) {
    const float size = frame.size[axis];
    insets = glm::floor(insets * std::min(1.0F, (size - 1) / std::max(insets[0] + insets[1], 1.0F)));
    const float per_texel = 1 / std::max(length, insets[0] + insets[1]); // borders shrink to fit
    const float middle = (1 - (insets[0] + insets[1]) * per_texel) / (size - insets[0] - insets[1]);
    const std::array original{0.0F, insets[0], size - insets[1], size};
    Cuts cuts;
    for (std::size_t index = 0; index < original.size(); ++index) {
        const float kept = std::clamp(std::round(original[index] - frame.offset[axis]), 0.0F,
                                      vec2(trimmed_size(frame))[axis]);
        const float texel = kept + frame.offset[axis];
        const float stretched = std::clamp(texel, original[1], original[2]) - original[1];
        cuts.texels[index] = static_cast<std::uint32_t>(kept);
        cuts.places[index] = (texel - stretched) * per_texel + stretched * middle;
    }
    return cuts;
}

/// Where the texels from `first` to `end` of what trimming left lie in the texture.
TexelRect part_of(const SpriteFrame& frame, uvec2 first, uvec2 end) {
    const uvec2 corner(frame.source.x, frame.source.y);
    const uvec2 size = end - first;
    return frame.rotated
               ? to_texel_rect(corner + uvec2(frame.source.width - end.y, first.x), {size.y, size.x})
               : to_texel_rect(corner + first, size);
}

} // namespace

void Canvas::begin(uvec2 size, Color background) {
    queue_.clear(background);
    state = {};
    size_ = size;
    visible_ = {vec2(0), size};
    saved_.clear();
    held_.clear();
    recently_held_ = {};
    ++frame_;
}

void Canvas::add_on_screen(const Quad& quad, Handle<Texture> texture, Blend blend) {
    if (overlaps(quad, visible_)) {
        queue_.add(quad, {texture, blend, state.smoothing}, state.global_z);
    }
}

[[gnu::flatten]] void Canvas::add(Quad quad, Handle<Texture> texture) {
    add_on_screen(placed(state, std::bit_cast<CornerPairs>(quad.corners), quad.source, quad.color), texture,
                  state.blend);
}

void Canvas::add(std::span<const DrawVertex> vertices, std::span<const std::uint32_t> indices,
                 Handle<Texture> texture) {
    vertices_.clear();
    for (const DrawVertex& vertex : vertices) {
        vertices_.push_back({vec3(state.transform * vec2(vertex.position), 0), vertex.uv,
                             with_opacity(vertex.color, state.opacity)});
    }
    indices_.assign(indices.begin(), indices.end());
    add_mesh(texture);
}

void Canvas::add_mesh(Handle<Texture> texture) {
    queue_.add(TrianglesCommand{.vertices = vertices_,
                                .indices = indices_,
                                .paint = {texture, state.blend, state.smoothing},
                                .order = {state.global_z}});
}

[[gnu::flatten]] void Canvas::add_piece(const SpriteFrame& frame, TexelRect source, vec2 from, vec2 to,
                                        Color tint) {
    if (source.width == 0 || source.height == 0) {
        return;
    }
    add_on_screen(placed(state, pairs_between(from, to, frame.rotated), source, tint), texture_of(frame),
                  blend_for(frame, state.blend));
}

void Canvas::add_slices(const SpriteFrame& frame, vec2 from, vec2 to, const SpriteStyle& style) {
    const Insets& insets = style.nine_slice;
    const Cuts x = cut(frame, 0, {insets.left, insets.right}, std::abs(to.x - from.x));
    const Cuts y = cut(frame, 1, {insets.top, insets.bottom}, std::abs(to.y - from.y));
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t column = 0; column < 3; ++column) {
            add_piece(
                frame,
                part_of(frame, {x.texels[column], y.texels[row]}, {x.texels[column + 1], y.texels[row + 1]}),
                glm::mix(from, to, vec2(x.places[column], y.places[row])),
                glm::mix(from, to, vec2(x.places[column + 1], y.places[row + 1])), style.tint);
        }
    }
}

void Canvas::sprite(const SpriteFrame& frame, vec2 position, const SpriteStyle& style) {
    sprite(frame, Rect{position - frame.pivot * frame.size, frame.size}, style);
}

[[gnu::flatten]] void Canvas::sprite(const SpriteFrame& frame, const Rect& area, const SpriteStyle& style) {
    const Handle<Texture> texture = texture_of(frame);
    const bool is_held =
        !texture || std::bit_cast<std::uint64_t>(recently_held_[texture.index % recently_held_.size()]) ==
                        std::bit_cast<std::uint64_t>(texture);
    const bool is_plain = !style.flip_x && !style.flip_y &&
                          std::bit_cast<std::uint64_t>(style.nine_slice) == 0 &&
                          vec2(trimmed_size(frame)) == frame.size;
    // Most sprites need none of the rest, and this way they save no registers for it either.
    if (is_held && is_plain) {
        add_piece(frame, frame.source, area.position, area.position + area.size, style.tint);
    } else {
        add_sprite(frame, area, style, is_held);
    }
}

[[gnu::noinline]] void Canvas::add_sprite(const SpriteFrame& frame, const Rect& area,
                                          const SpriteStyle& style, bool is_held) {
    if (!is_held) {
        recently_held_[frame.texture->handle().index % recently_held_.size()] = frame.texture->handle();
        held_.push_back(frame.texture);
    }
    vec2 from = area.position;
    vec2 to = area.position + area.size;
    if (style.flip_x) {
        std::swap(from.x, to.x);
    }
    if (style.flip_y) {
        std::swap(from.y, to.y);
    }
    const uvec2 kept = trimmed_size(frame);
    if (style.nine_slice != Insets{}) {
        add_slices(frame, from, to, style);
    } else if (vec2(kept) == frame.size) {
        add_piece(frame, frame.source, from, to, style.tint);
    } else {
        const vec2 step = (to - from) / frame.size;
        add_piece(frame, frame.source, from + frame.offset * step, from + (frame.offset + vec2(kept)) * step,
                  style.tint);
    }
}

void Canvas::rectangle(const Rect& area, Color color) {
    add(Quad{.corners = corners_of(area), .color = color});
}

void Canvas::gradient(const Rect& area, Color from, Color to, vec2 direction) {
    const float length = std::max(glm::dot(glm::abs(area.size), glm::abs(direction)), 1e-20F);
    std::array<DrawVertex, 4> vertices;
    std::ranges::transform(corners_of(area), vertices.begin(), [&](vec2 corner) {
        const float along = glm::dot(corner - area.position - area.size / 2.0F, direction) / length;
        return DrawVertex{.position = {corner, 0}, .color = mix(from, to, along + 0.5F)};
    });
    add(vertices, std::array{0U, 1U, 2U, 0U, 2U, 3U});
}

void Canvas::in_parallel(std::size_t count,
                         const std::function<void(Canvas&, std::size_t, std::size_t)>& draw) {
    constexpr std::size_t least_share = 3000;
    std::array<const RenderQueue*, 32> queues{};
    const std::size_t shares = std::min(count / least_share, queues.size());
    if (shares < 2 || is_part_) {
        const State before = state;
        draw(*this, 0, count);
        state = before;
        return;
    }
    while (parts_.size() < shares) {
        parts_.emplace_back(std::make_unique<Canvas>(*resources_))->is_part_ = true;
    }
    const auto fill = [&](std::size_t share) {
        Canvas& part = *parts_[share];
        part.begin(size_);
        part.state = state;
        part.visible_ = visible_;
        draw(part, count * share / shares, count * (share + 1) / shares);
        queues[share] = &part.queue_;
    };
    parallel_for(shares, std::cref(fill));
    queue_.append(std::span(queues).first(shares));
    for (const std::unique_ptr<Canvas>& part : parts_) {
        std::ranges::move(part->held_, std::back_inserter(held_));
        part->held_.clear();
    }
}

GroupId Canvas::push(GroupCommand group) {
    saved_.push_back({state, visible_, size_});
    group.order.global_z = std::exchange(state.global_z, 0.0F); // the group as a whole takes it
    return queue_.push(group);
}

void Canvas::push_clip(const Rect& area, bool inverted) {
    if (inverted || !state.transform.is_upright()) {
        push_clip([&] { rectangle(area, {}); }, inverted);
        return;
    }
    const Rect scissor = state.transform.bounds(area);
    push({.scissor = scissor});
    const vec2 first = glm::max(visible_.position, scissor.position);
    visible_ = {
        first,
        glm::max(glm::min(visible_.position + visible_.size, scissor.position + scissor.size) - first, 0.0F)};
}

void Canvas::push_clip(const std::function<void()>& draw_shape, bool inverted,
                       std::optional<float> alpha_threshold) {
    const GroupId group =
        push({.stencil = inverted ? Stencil::outside : Stencil::inside, .alpha_threshold = alpha_threshold});
    const State inside = std::exchange(state, {.transform = state.transform, .smoothing = state.smoothing});
    queue_.push(queue_.stencil_of(group));
    draw_shape();
    queue_.pop();
    state = inside;
}

void Canvas::push_target(Target& target, Color background) {
    push({.target = &target, .background = background});
    state = {};
    size_ = target.desc().size;
    visible_ = {vec2(0), size_};
}

void Canvas::pop() {
    if (saved_.empty()) {
        throw Error("a canvas has no clip or target to pop: each pop() needs a push before it");
    }
    queue_.pop();
    state = saved_.back().state;
    visible_ = saved_.back().visible;
    size_ = saved_.back().size;
    saved_.pop_back();
}

} // namespace tessera
