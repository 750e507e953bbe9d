#pragma once

#include "queue/items.hpp"
#include "tessera/render/queue.hpp"

/// A queue's commands as plain data.
namespace tessera::render {

enum class Part : std::uint8_t { behind, opaque, transparent, flat, front };

/// Left, top, right and bottom, in whole pixels.
using Scissor = vec4;
inline constexpr Scissor no_scissor{0, 0, max_image_side, max_image_side};

[[nodiscard]] inline Scissor intersect(const Scissor& a, const Scissor& b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y), std::min(a.z, b.z), std::min(a.w, b.w)};
}

struct ItemRange {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

[[nodiscard]] inline std::size_t count_items(std::span<const ItemRange> ranges) {
    std::size_t total = 0;
    for (const ItemRange& range : ranges) {
        total += range.count;
    }
    return total;
}

struct Command {
    enum class Kind : std::uint8_t { items, batch, primitive, mesh, custom, group };

    Kind kind = Kind::items;
    Order order;
    vec3 center{0};
    std::uint32_t first = 0; ///< in the recording's list of that kind
    std::uint32_t count = 1;
    Blend blend;
    std::uint32_t setup = shader::no_index; ///< none for items with no shader of the user's

    [[nodiscard]] Part part() const {
        if (order.global_z != 0) {
            return order.global_z < 0 ? Part::behind : Part::front;
        }
        return order.is_3d ? (order.transparent ? Part::transparent : Part::opaque) : Part::flat;
    }
    [[nodiscard]] bool is_plain() const {
        return kind == Kind::items && !order.is_3d && setup == shader::no_index;
    }
    /// Whether the tile kernel draws it. It must for the blend modes that the hardware lacks.
    [[nodiscard]] bool suits_tiles(RasterMode mode) const {
        return is_plain() && blend.mode != BlendMode::custom &&
               (mode != RasterMode::hardware || blend.mode > BlendMode::custom);
    }
    [[nodiscard]] bool tests_depth() const { return order.is_3d && order.global_z == 0; }
};

/// What a hardware draw needs besides its vertices.
struct Setup {
    Ref<DrawShader> shader;
    std::uint32_t parameters = 0; ///< an offset in the recording's bytes
    std::uint32_t parameter_count = 0;
    mat4 transform{1};
    std::uint32_t paint = shader::no_index;
};

struct VertexLayout {
    static constexpr std::size_t max_count = 16; ///< of streams and of attributes, which every device allows

    VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    std::uint32_t stream_count = 0;
    std::uint32_t attribute_count = 0;
    std::array<std::uint32_t, max_count> strides{};
    std::array<VertexAttribute, max_count> attributes{};

    bool operator==(const VertexLayout&) const = default;
};

struct Primitive {
    VertexLayout layout;
    std::array<VkDeviceSize, VertexLayout::max_count> streams{}; ///< offsets in the recording's bytes
    VkDeviceSize indices = 0;
    std::optional<VkIndexType> index_type;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

struct Group {
    GroupCommand desc; ///< without its name, which it only views
    std::string name;
    Scissor scissor = no_scissor; ///< within those of the groups around it
    std::vector<Command> commands;
};

struct ClippedPaint {
    Paint paint;
    std::uint32_t group = 0;
};

/// Lets a vector grow without clearing what is about to be written.
template <typename T>
struct Unfilled : std::allocator<T> {
    static void construct(T* /*place*/) {}
};

struct Recording {
    std::vector<shader::Item, Unfilled<shader::Item>> items;
    std::vector<DrawVertex> vertices;
    std::vector<ClippedPaint> paints;
    std::vector<std::byte> bytes;
    std::vector<Setup> setups;
    std::vector<Ref<QuadBatch>> batches;
    std::vector<Primitive> primitives;
    std::vector<MeshCommand> meshes;
    std::vector<CustomCommand> customs;
    std::uint64_t vertex_count = 0;

    /// A pool, of which `group_count` are in use. The first is the root, and a stencil follows its group.
    std::vector<Group> groups;
    std::uint32_t group_count = 0;
    std::vector<std::uint32_t> open_groups;
    std::uint32_t generation = 0;

    struct PartStart {
        std::uint32_t item, vertex, paint;
    };
    std::vector<PartStart> part_starts; ///< of the queues being appended

    // What lets a quad be added in a few nanoseconds.
    struct RecentPaint {
        Paint paint;
        std::uint32_t index = 0;
        std::uint64_t visit = 0;
    };
    std::uint64_t visit = 0;                      ///< counts changes of the open group
    std::array<RecentPaint, 256> recent_paints{}; ///< by hash
    Command* extendable = nullptr; ///< the last one, if it is of plain 2D items and its group is still open
};

} // namespace tessera::render

struct tessera::QuadBatch::Impl {
    std::vector<shader::Item> items;
    std::size_t first_changed = 0;
    std::size_t changed_end = 0;
    gpu::Buffer buffer;
    const render::Store* store = nullptr; ///< whose device has the buffer

    void mark_changed(std::size_t first, std::size_t end);
};
