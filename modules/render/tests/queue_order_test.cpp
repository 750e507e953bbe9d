// Shuffled commands of every kind, against a reference that paints them one by one on the CPU.

#include "support/queue.hpp"

#include <algorithm>

namespace tessera::test {
namespace {

enum class Kind : std::uint8_t { triangles, batch, primitive, mesh, custom, group };

struct Step {
    Kind kind = Kind::triangles;
    Rect rect; ///< a group's clip
    Color color;
    Order order;
    float z = 0;
    bool additive = false;
    Stencil stencil = Stencil::none;
    std::vector<Step> steps;
};

class Reference {
public:
    /// Premultiplied.
    [[nodiscard]] vec4 color_at(const std::vector<Step>& steps, uvec2 pixel) {
        color_ = black;
        nearest_ = -1000;
        paint(steps, pixel);
        return color_;
    }

private:
    static std::pair<int, float> rank(const Step& step) {
        if (step.order.global_z != 0) {
            return {step.order.global_z < 0 ? 0 : 4, step.order.global_z};
        }
        if (!step.order.is_3d) {
            return {3, 0};
        }
        return step.order.transparent ? std::pair(2, step.z) : std::pair(1, 0.0F);
    }

    void paint(std::vector<Step> steps, uvec2 pixel) {
        std::ranges::stable_sort(steps, {}, rank);
        for (const Step& step : steps) {
            const int part = rank(step).first;
            if (holds(step.rect, pixel) == (step.stencil == Stencil::outside) ||
                ((part == 1 || part == 2) && step.z < nearest_)) {
                continue;
            }
            const vec4 own = value_of(step.color);
            if (step.kind == Kind::group) {
                paint(step.steps, pixel);
            } else if (part == 1) {
                color_ = own;
                nearest_ = step.z;
            } else {
                color_ =
                    glm::min(vec4(vec3(own), 1) * own.a + color_ * (step.additive ? 1 : 1 - own.a), 1.0F);
            }
        }
    }

    vec4 color_{0};
    float nearest_ = 0;
};

class QueueOrder : public CompositorTest {
protected:
    int pick(int count) { return static_cast<int>(random(0, static_cast<float>(count) - 0.01F)); }

    std::vector<Step> make_steps(int count, int depth) {
        std::vector<Step> steps(count);
        for (Step& step : steps) {
            step.kind = static_cast<Kind>(pick(depth < 2 ? 6 : 5));
            step.rect = {{pick(40), pick(40)}, {4 + pick(20), 4 + pick(20)}};
            step.order.global_z = static_cast<float>(pick(2) * (pick(5) - 2));
            const bool placed = step.kind != Kind::custom && step.kind != Kind::group;
            // What a stencil hides still leaves its depth, so only the root has 3D parts here.
            step.order.is_3d = placed && pick(2) == 0 && (depth == 0 || step.order.global_z != 0);
            step.order.transparent = step.kind != Kind::mesh && pick(2) == 0;
            step.z = random();
            step.color = random_color();
            const bool solid =
                !placed || step.kind == Kind::mesh || (step.order.is_3d && !step.order.transparent);
            step.color.a = solid ? 255 : step.color.a;
            step.additive = !solid && pick(4) == 0;
            if (step.kind == Kind::group) {
                step.stencil = static_cast<Stencil>(pick(3));
                step.steps = make_steps(5, depth + 1);
            }
        }
        return steps;
    }

    void add_custom(const Step& step) {
        const auto fill = [step](const CustomContext& context) {
            const ivec2 corner(context.scissor.offset.x, context.scissor.offset.y);
            const ivec2 first = glm::max(ivec2(step.rect.position), corner);
            const ivec2 end =
                glm::min(ivec2(step.rect.position + step.rect.size),
                         corner + ivec2(context.scissor.extent.width, context.scissor.extent.height));
            const vec4 color = value_of(step.color);
            const VkClearAttachment clear{VK_IMAGE_ASPECT_COLOR_BIT, 0, {{{color.r, color.g, color.b, 1}}}};
            const VkClearRect rect{{{first.x, first.y}, {uvec2(end - first).x, uvec2(end - first).y}}, 0, 1};
            if (first.x < end.x && first.y < end.y) {
                vkCmdClearAttachments(context.commands.handle(), 1, &clear, 1, &rect);
            }
            const VkRect2D spoilt{{0, 0}, {1, 1}}; // which the next command must not inherit
            vkCmdSetScissor(context.commands.handle(), 0, 1, &spoilt);
        };
        queue.add(CustomCommand{fill, step.order});
    }

    void add_group(const Step& step) {
        const bool stencilled = step.stencil != Stencil::none;
        const GroupId group = queue.push({.name = pick(2) == 0 ? "named" : "",
                                          .scissor = stencilled ? std::nullopt : std::optional(step.rect),
                                          .stencil = step.stencil,
                                          .order = step.order});
        std::ranges::for_each(step.steps, [&](const Step& inner) { add_step(inner); });
        queue.pop();
        if (stencilled) {
            queue.push(queue.stencil_of(group));
            queue.add(quad_over(step.rect));
            queue.pop();
        }
    }

    void add_step(const Step& step) {
        const mat4 transform = step.order.is_3d || step.kind == Kind::mesh
                                   ? behind_pixels(step.rect, step.z)
                                   : mat4(compose(vec3(step.rect.position + step.rect.size / 2.0F, 0),
                                                  unrotated, vec3(step.rect.size, 1)));
        const Quad unit = quad_over({vec2(-0.5F), vec2(1)}, step.color);
        const Paint paint{pick(2) == 0 ? blank->handle() : Handle<Texture>{},
                          {step.additive ? BlendMode::additive : BlendMode::alpha}};
        const vec4 color = value_of(step.color);
        if (step.kind == Kind::triangles) {
            std::array<DrawVertex, 4> vertices;
            std::ranges::transform(unit.corners, vertices.begin(),
                                   [&](vec2 corner) { return DrawVertex{{corner, 0}, {}, step.color}; });
            queue.add(
                TrianglesCommand{vertices, std::array{0U, 1U, 2U, 0U, 2U, 3U}, transform, paint, step.order});
        } else if (step.kind == Kind::batch) {
            const auto batch = std::make_shared<QuadBatch>();
            batch->push_back(unit);
            queue.add(BatchCommand{batch, transform, paint, step.order});
        } else if (step.kind == Kind::primitive) {
            queue.add(PrimitiveCommand{
                .streams = std::array{VertexStream{std::as_bytes(std::span(unit.corners)), sizeof(vec2)}},
                .attributes = std::array{VertexAttribute{VK_FORMAT_R32G32_SFLOAT}},
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN,
                .transform = transform,
                .paint = paint,
                .order = step.order,
                .effect = {flat, std::span(&color, 1)}});
        } else if (step.kind == Kind::mesh) {
            queue.add(MeshCommand{.geometry = square,
                                  .material = unlit({srgb_to_linear(color), 1}),
                                  .transform = transform,
                                  .order = step.order,
                                  .batched = pick(3) > 0});
        } else {
            step.kind == Kind::custom ? add_custom(step) : add_group(step);
        }
    }

    RenderQueue queue;
    Ref<Texture> blank = resources.create_texture(row_of({white}));
    Ref<Geometry> square = geometry(shapes::quad());
    Ref<DrawShader> flat = compositor.create_shader(
        {.vertex = {"flat.vert", "layout(location = 0) in vec2 point;\n"
                                 "void main() { emit(vec3(point, 0), vec2(0), parameter(0)); }"}});
};

TEST_F(QueueOrder, ShuffledCommandsOfAllKindsMatchTheReference) {
    for (int round = 0; round < 8; ++round) {
        const std::vector<Step> steps = make_steps(30, 0);
        queue.clear(black_ink);
        std::ranges::for_each(steps, [&](const Step& step) { add_step(step); });
        compositor.raster = both_rasterisers.at(round % 2);
        EXPECT_TRUE(shows(
            keep(compositor.render(queue, size, frame)),
            [&](uvec2 pixel) { return Reference().color_at(steps, pixel); }, 2.0F / 255))
            << "round " << round;
    }
}

TEST_F(QueueOrder, QuadsAroundASixteenBitLimitDrawWholeAndInOrder) {
    for (const std::uint32_t count : {16383, 16384, 16385}) {
        // Each covers its own pixel and the next, which the next quad then takes over.
        const auto batch = std::make_shared<QuadBatch>();
        const auto color_of = [](std::uint32_t index) {
            return Color{static_cast<std::uint8_t>(index), static_cast<std::uint8_t>(index >> 8U)};
        };
        const auto expected = [&](uvec2 pixel) {
            const std::uint32_t index = pixel.y * 150 + pixel.x;
            return index <= count ? value_of(color_of(std::min(index, count - 1))) : nothing;
        };
        queue.clear();
        for (std::uint32_t index = 0; index < count; ++index) {
            const Quad quad = quad_over({uvec2(index % 150, index / 150), {2, 1}}, color_of(index));
            queue.add(quad);
            batch->push_back(quad);
        }
        for (const RasterMode mode : both_rasterisers) {
            compositor.raster = mode;
            EXPECT_TRUE(shows(compositor.render(queue, uvec2(150)), expected, 0.001F)) << count;
            EXPECT_EQ(compositor.stats().batches, 1);
            EXPECT_EQ(compositor.stats().vertices, 4 * count);
        }
        queue.clear();
        queue.add(BatchCommand{batch});
        EXPECT_TRUE(shows(compositor.render(queue, uvec2(150)), expected, 0.001F)) << count;
    }
}

TEST_F(QueueOrder, OneCommandOfAMillionVerticesDrawsWholeAndInOrder) {
    // Two layers of 125,000 one-pixel quads; the second must end up on top everywhere.
    std::vector<DrawVertex> vertices;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t index = 0; index < 250'000; ++index) {
        for (const vec2 corner : quad_over({uvec2(index % 500, index / 500 % 250), vec2(1)}).corners) {
            vertices.push_back({{corner, 0}, {}, index < 125'000 ? red_ink : Color{0, 255, 0, 102}});
        }
        indices.insert(indices.end(),
                       {4 * index, 4 * index + 1, 4 * index + 2, 4 * index, 4 * index + 2, 4 * index + 3});
    }
    queue.add(TrianglesCommand{vertices, indices});
    for (const RasterMode mode : both_rasterisers) {
        compositor.raster = mode;
        EXPECT_TRUE(is_all(compositor.render(queue, {500, 250}), {0.6F, 0.4F, 0, 1}));
        EXPECT_EQ(compositor.stats().batches, 1);
    }
}

} // namespace
} // namespace tessera::test
