#pragma once

#include "tessera/render/renderer.hpp"

#include <array>

/// What a RenderQueue holds. 2D positions are pixels from the target's top left. 3D ones are metres from the
/// origin of the frame's packet, seen through its first view. Spans are copied when a command is added.
namespace tessera {

/// sRGB bytes with straight alpha, as an image file holds them.
struct Color {
    std::uint8_t r = 255;
    std::uint8_t g = 255;
    std::uint8_t b = 255;
    std::uint8_t a = 255;

    bool operator==(const Color&) const = default;
};

inline constexpr Color no_color{0, 0, 0, 0};

struct Rect {
    vec2 position{0}; ///< the top left
    vec2 size{0};
};

/// A part of a texture. Nothing outside it is ever sampled.
struct TexelRect {
    std::uint16_t x = 0;
    std::uint16_t y = 0;
    std::uint16_t width = 1;
    std::uint16_t height = 1;
};

/// Those from `darken` on are for 2D quads and triangles with no shader of the user's.
enum class BlendMode : std::uint8_t {
    alpha,
    premultiplied, ///< the same, for a texture whose colours are already multiplied by alpha
    additive,
    multiply,
    screen,
    custom,
    darken,
    lighten,
    overlay,
    hard_light,
    soft_light,
    color_dodge,
    color_burn,
    difference,
    exclusion
};

enum class BlendFactor : std::uint8_t {
    zero,
    one,
    source_color,
    one_minus_source_color,
    target_color,
    one_minus_target_color,
    source_alpha,
    one_minus_source_alpha,
    target_alpha,
    one_minus_target_alpha
};

struct Blend {
    BlendMode mode = BlendMode::alpha;
    /// For BlendMode::custom, where the source is texel times tint and the target is premultiplied.
    BlendFactor source = BlendFactor::one;
    BlendFactor target = BlendFactor::zero;

    bool operator==(const Blend&) const = default;
};

enum class Smoothing : std::uint8_t { linear, nearest };

struct Paint {
    Handle<Texture> texture; ///< none is white; it must live until the queue is drawn
    Blend blend;
    Smoothing smoothing = Smoothing::linear;

    bool operator==(const Paint&) const = default;
};

/// Picks the part of the queue. A global Z other than 0 overrides the flags.
struct Order {
    float global_z = 0;
    bool is_3d = false;
    bool transparent = false;
};

struct DrawShaderDesc {
    /// For Primitive commands only: declares its inputs, and its main() calls `emit(position, uv, color)`.
    ShaderSource vertex;
    /// Defines `vec4 shade(vec4 color, vec2 uv)`, with straight alpha in and out. None keeps the colour.
    ShaderSource fragment;
};

/// From Compositor::create_shader().
class DrawShader;

struct Effect {
    Ref<DrawShader> shader;
    std::span<const vec4> parameters; ///< `parameter(index)` in both stages
};

struct DrawVertex {
    vec3 position{0};
    vec2 uv{0};
    Color color;
};

/// A parallelogram that shows a part of a texture.
struct Quad {
    std::array<vec2, 4> corners; ///< of the source's top left, top right, bottom right and bottom left
    TexelRect source;
    Color color;
};

/// Quads that stay on the GPU, and are uploaded again only where they change. They are drawn in order.
class QuadBatch {
public:
    QuadBatch();
    ~QuadBatch();
    QuadBatch(const QuadBatch&) = delete;
    QuadBatch& operator=(const QuadBatch&) = delete;

    void push_back(const Quad& quad) { insert(size(), quad); }
    /// These throw for a position that is out of range.
    void insert(std::size_t position, const Quad& quad);
    void update(std::size_t position, const Quad& quad);
    void remove(std::size_t position, std::size_t count = 1);
    [[nodiscard]] std::size_t size() const;

    struct Impl;
    [[nodiscard]] Impl& impl() const { return *impl_; }

private:
    std::unique_ptr<Impl> impl_;
};

struct TrianglesCommand {
    std::span<const DrawVertex> vertices;
    std::span<const std::uint32_t> indices; ///< none: every three vertices are a triangle
    mat4 transform{1};
    Paint paint;
    Order order;
    Effect effect;
};

struct BatchCommand {
    Ref<QuadBatch> batch;
    mat4 transform{1};
    Paint paint;
    Order order;
    Effect effect;
};

struct VertexStream {
    std::span<const std::byte> bytes;
    std::uint32_t stride = 0;
};

/// An attribute's position in its list is its location in the shader.
struct VertexAttribute {
    VkFormat format = VK_FORMAT_R32G32B32_SFLOAT;
    std::uint32_t offset = 0;
    std::uint32_t stream = 0;

    bool operator==(const VertexAttribute&) const = default;
};

struct PrimitiveCommand {
    std::span<const VertexStream> streams;
    std::span<const VertexAttribute> attributes;
    std::variant<std::monostate, std::span<const std::uint16_t>, std::span<const std::uint32_t>> indices;
    /// Points, or a list, strip or fan of lines or triangles.
    VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    std::uint32_t first = 0;            ///< index or, with none, vertex
    std::optional<std::uint32_t> count; ///< none: all the rest
    mat4 transform{1};
    Paint paint;
    Order order;
    Effect effect; ///< its shader needs a vertex stage
};

/// Its shader and parameters are those of its material.
struct MeshCommand {
    Ref<Geometry> geometry;
    Ref<MaterialInstance> material; ///< none: the geometry's own
    mat4 transform{1};
    Order order{.is_3d = true};
    bool depth_test = true;
    bool depth_write = true;
    std::optional<bool> cull_back_faces; ///< none: as the material says
    bool batched = true;                 ///< false draws it apart from the scene and from other meshes
};

/// Rendering has begun, with the viewport and the scissor set. Colours are premultiplied sRGB.
struct CustomContext {
    static constexpr VkFormat color_format = VK_FORMAT_R16G16B16A16_UNORM;
    static constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT; ///< greater is nearer

    const gpu::Commands& commands;
    uvec2 size;
    VkRect2D scissor;
    mat4 to_clip; ///< from pixels or, for a 3D command, from metres
};

struct CustomCommand {
    std::function<void(const CustomContext&)> record;
    Order order;
    vec3 center{0}; ///< what transparent 3D is sorted by
};

enum class Stencil : std::uint8_t { none, inside, outside };

/// A nested queue, with five parts of its own.
struct GroupCommand {
    std::string_view name; ///< a debug label, which batches do not reach across
    std::optional<Rect> scissor;
    /// Shows the group only inside, or outside, what is drawn into RenderQueue::stencil_of() it.
    Stencil stencil = Stencil::none;
    /// Stencil pixels with more alpha than this count as inside. With none, alpha gives a soft edge.
    std::optional<float> alpha_threshold;
    /// Draws the group into this instead, cleared to `background`, before anything that shows its texture.
    Target* target = nullptr;
    Color background = no_color;
    Order order;
    vec3 center{0}; ///< what transparent 3D is sorted by
};

} // namespace tessera
