#include "queue/draw_shader.hpp"

#include "tessera/core/parallel.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera {
namespace {

using render::Command;
using render::Recording;
using Kind = Command::Kind;

std::uint32_t size_of(const auto& list) {
    return static_cast<std::uint32_t>(list.size());
}

Recording::RecentPaint& recent_like(Recording& recording, const Paint& paint) {
    const std::uint32_t hash = paint.texture.index + 61 * static_cast<std::uint32_t>(paint.blend.mode);
    return recording.recent_paints[hash % recording.recent_paints.size()];
}

bool holds(const Recording& recording, const Recording::RecentPaint& recent, const Paint& paint) {
    return recent.paint == paint && recent.visit == recording.visit;
}

std::uint32_t add_paint(Recording& recording, const Paint& paint) {
    Recording::RecentPaint& recent = recent_like(recording, paint);
    if (!holds(recording, recent, paint)) {
        recent = {paint, size_of(recording.paints), recording.visit};
        recording.paints.push_back({paint, recording.open_groups.back()});
    }
    return recent.index;
}

std::uint32_t add_bytes(Recording& recording, std::span<const std::byte> bytes) {
    const std::size_t offset = divide_up(recording.bytes.size(), sizeof(vec4)) * sizeof(vec4);
    if (offset + bytes.size() > std::numeric_limits<std::int32_t>::max()) {
        throw Error("a queue's primitives and parameters can take at most 2 GiB");
    }
    recording.bytes.resize(offset);
    recording.bytes.insert(recording.bytes.end(), bytes.begin(), bytes.end());
    return static_cast<std::uint32_t>(offset);
}

std::uint32_t add_setup(Recording& recording, Kind kind, const Effect& effect, const mat4& transform,
                        std::uint32_t paint) {
    if ((kind == Kind::primitive) != (effect.shader && effect.shader->has_vertex_stage())) {
        throw Error("a Primitive command needs a shader with a vertex stage, and no other command takes one");
    }
    recording.setups.push_back({effect.shader, add_bytes(recording, std::as_bytes(effect.parameters)),
                                size_of(effect.parameters), transform, paint});
    return size_of(recording.setups) - 1;
}

/// Call it after each change to the open groups.
void enter_group(Recording& recording) {
    ++recording.visit;
    recording.extendable = nullptr;
}

void add_command(Recording& recording, const Command& command) {
    recording.extendable = nullptr;
    if (std::isnan(command.order.global_z)) {
        throw Error("a command's global Z must be a number");
    }
    Command& added = recording.groups[recording.open_groups.back()].commands.emplace_back(command);
    recording.extendable = command.is_plain() ? &added : nullptr;
}

/// Lets the last command take in the 2D items just added, if they are drawn alike.
bool extend_last(Recording& recording, std::uint32_t count, Blend blend, float global_z) {
    Command* last = recording.extendable;
    if (last == nullptr || last->order.global_z != global_z || last->blend != blend) {
        return false;
    }
    last->count += count;
    return true;
}

void add_item(Recording& recording, const Quad& quad, std::uint32_t paint) {
    constexpr std::size_t bytes_ahead = 2048;
    shader::Item& item = recording.items.emplace_back();
    // Other cores read the list last frame, and taking a cache line back from them is slow.
    __builtin_prefetch(reinterpret_cast<const char*>(&item) + bytes_ahead, 1);
    render::set_quad(item, quad);
    item.paint = paint;
    recording.vertex_count += 4;
}

[[gnu::noinline]] void add_unusual(Recording& recording, const Quad& quad, const Paint& paint,
                                   float global_z) {
    if (!extend_last(recording, 1, paint.blend, global_z)) {
        add_command(recording,
                    {.order = {global_z}, .first = size_of(recording.items), .blend = paint.blend});
    }
    add_item(recording, quad, add_paint(recording, paint));
}

template <typename Index>
void check_indices(std::span<const Index> indices, std::size_t vertex_count) {
    if (!indices.empty() && std::ranges::max(indices) >= vertex_count) {
        throw Error(fmt::format("a command has the index {}, but only {} vertices", std::ranges::max(indices),
                                vertex_count));
    }
}

render::VertexLayout layout_of(const PrimitiveCommand& command) {
    constexpr std::size_t max_count = render::VertexLayout::max_count;
    constexpr std::uint32_t max_stride = 2048;
    if (std::max(command.streams.size(), command.attributes.size()) > max_count ||
        command.topology > VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN) {
        throw Error(
            "a Primitive command draws points, lines or triangles, from at most 16 streams and attributes");
    }
    for (const VertexStream& stream : command.streams) {
        if (stream.stride == 0 || stream.stride > max_stride) {
            throw Error(fmt::format("a vertex stream's stride must be from 1 to {} bytes", max_stride));
        }
    }
    for (const VertexAttribute& attribute : command.attributes) {
        if (attribute.stream >= command.streams.size() ||
            attribute.offset >= command.streams[attribute.stream].stride) {
            throw Error("a vertex attribute must lie within the stride of one of the command's streams");
        }
    }
    render::VertexLayout layout{command.topology, size_of(command.streams), size_of(command.attributes)};
    std::ranges::transform(command.streams, layout.strides.begin(), &VertexStream::stride);
    std::ranges::copy(command.attributes, layout.attributes.begin());
    return layout;
}

std::uint32_t take_group(Recording& recording, const GroupCommand& desc, const render::Scissor& scissor) {
    if (recording.group_count == recording.groups.size()) {
        recording.groups.emplace_back();
    }
    render::Group& group = recording.groups[recording.group_count];
    group.desc = desc;
    group.desc.name = {};
    group.name = desc.name;
    group.scissor = scissor;
    group.commands.clear();
    return recording.group_count++;
}

void check_current(const Recording& recording, GroupId group) {
    if (group.generation != recording.generation || group.index >= recording.group_count) {
        throw Error("a group's id is empty or comes from before the queue was cleared");
    }
}

} // namespace

RenderQueue::RenderQueue() : recording_(std::make_unique<Recording>()) {
    clear();
}

RenderQueue::RenderQueue(RenderQueue&&) noexcept = default;
RenderQueue& RenderQueue::operator=(RenderQueue&&) noexcept = default;
RenderQueue::~RenderQueue() = default;

void RenderQueue::clear(Color background) {
    Recording& all = *recording_;
    [](auto&... lists) { (lists.clear(), ...); }(all.items, all.vertices, all.paints, all.bytes, all.setups,
                                                 all.batches, all.primitives, all.meshes, all.customs);
    all.group_count = 0;
    all.vertex_count = 0;
    ++all.generation;
    all.open_groups.assign(1, take_group(all, {.background = background}, render::no_scissor));
    enter_group(all);
}

[[gnu::flatten]] void RenderQueue::add(const Quad& quad, const Paint& paint, float global_z) {
    Recording& all = *recording_;
    // Most quads are like the last, and need no call, for which registers would have to be saved.
    const Recording::RecentPaint& recent = recent_like(all, paint);
    if (holds(all, recent, paint) && all.items.size() != all.items.capacity() &&
        extend_last(all, 1, paint.blend, global_z)) {
        add_item(all, quad, recent.index);
    } else {
        add_unusual(all, quad, paint, global_z);
    }
}

void RenderQueue::add(const TrianglesCommand& command) {
    Recording& all = *recording_;
    const std::uint32_t corners =
        command.indices.empty() ? size_of(command.vertices) : size_of(command.indices);
    if (corners % 3 != 0) {
        throw Error(
            fmt::format("a Triangles command has {} corners, which is no multiple of three", corners));
    }
    check_indices(command.indices, command.vertices.size());

    const std::uint32_t base = size_of(all.vertices);
    vec3 sum(0);
    for (DrawVertex vertex : command.vertices) {
        const vec3 position = command.transform * vec4(vertex.position, 1);
        vertex.position = command.order.is_3d ? position : vec3(render::snap(vec2(position)), 0);
        all.vertices.push_back(vertex);
        sum += position;
    }
    Command items{Kind::items,        command.order, sum / static_cast<float>(command.vertices.size()),
                  size_of(all.items), corners / 3,   command.paint.blend};
    if (command.effect.shader) {
        items.setup = add_setup(all, Kind::items, command.effect, mat4(1), shader::no_index);
    }
    const std::uint32_t paint = add_paint(all, command.paint) | shader::item_triangle | shader::item_slanted;
    const auto place = [&](std::uint32_t vertex) { return vec2(all.vertices[vertex].position); };
    for (std::uint32_t at = 0; at < corners; at += 3) {
        const uvec3 own =
            base + (command.indices.empty()
                        ? at + uvec3(0, 1, 2)
                        : uvec3(command.indices[at], command.indices[at + 1], command.indices[at + 2]));
        all.items.push_back({{place(own.x), place(own.y), place(own.z), place(own.z)}, own, paint});
    }
    all.vertex_count += corners;
    if (corners > 0 &&
        !(items.is_plain() && extend_last(all, items.count, items.blend, items.order.global_z))) {
        add_command(all, items);
    }
}

void RenderQueue::add(const BatchCommand& command) {
    if (!command.batch) {
        throw Error("a Batch command needs a batch");
    }
    Recording& all = *recording_;
    add_command(
        all, {Kind::batch, command.order, command.transform[3], size_of(all.batches), 1, command.paint.blend,
              add_setup(all, Kind::batch, command.effect, command.transform, add_paint(all, command.paint))});
    all.batches.push_back(command.batch);
    all.vertex_count += 4 * command.batch->size();
}

void RenderQueue::add(const PrimitiveCommand& command) {
    Recording& all = *recording_;
    render::Primitive primitive{.layout = layout_of(command), .first = command.first};
    // With no streams, the shader makes its vertices from their numbers.
    std::size_t available = command.streams.empty() && !command.count ? 0 : shader::no_index;
    for (std::size_t index = 0; index < command.streams.size(); ++index) {
        available = std::min(available, command.streams[index].bytes.size() / command.streams[index].stride);
        primitive.streams[index] = add_bytes(all, command.streams[index].bytes);
    }
    const auto add_indices = [&](const auto* indices, VkIndexType type) {
        if (indices != nullptr) {
            check_indices(*indices, command.streams.empty() ? shader::no_index : available);
            primitive.indices = add_bytes(all, std::as_bytes(*indices));
            primitive.index_type = type;
            available = indices->size();
        }
    };
    add_indices(std::get_if<1>(&command.indices), VK_INDEX_TYPE_UINT16);
    add_indices(std::get_if<2>(&command.indices), VK_INDEX_TYPE_UINT32);
    primitive.count = command.count.value_or(available - std::min<std::size_t>(command.first, available));
    if (std::uint64_t{primitive.first} + primitive.count > available) {
        throw Error(fmt::format("a Primitive command's range of {} from {} goes past its end, at {}",
                                primitive.count, primitive.first, available));
    }
    const std::uint32_t setup =
        add_setup(all, Kind::primitive, command.effect, command.transform, add_paint(all, command.paint));
    if (primitive.count > 0) {
        add_command(all, {Kind::primitive, command.order, command.transform[3], size_of(all.primitives), 1,
                          command.paint.blend, setup});
        all.primitives.push_back(primitive);
        all.vertex_count += primitive.count;
    }
}

void RenderQueue::add(const MeshCommand& command) {
    if (!command.geometry) {
        throw Error("a Mesh command needs a geometry");
    }
    add_command(*recording_, {Kind::mesh, command.order, command.transform[3], size_of(recording_->meshes)});
    recording_->meshes.push_back(command);
    recording_->vertex_count += 3 * command.geometry->triangle_count();
}

void RenderQueue::add(CustomCommand command) {
    if (!command.record) {
        throw Error("a Custom command needs a callback");
    }
    add_command(*recording_, {Kind::custom, command.order, command.center, size_of(recording_->customs)});
    recording_->customs.push_back(std::move(command));
}

GroupId RenderQueue::add(const GroupCommand& command) {
    Recording& all = *recording_;
    render::Scissor scissor =
        command.target != nullptr ? render::no_scissor : all.groups[all.open_groups.back()].scissor;
    if (const auto& rect = command.scissor) { // takes the pixels whose centres it holds, as a quad does
        scissor =
            render::intersect(scissor, glm::ceil(vec4(rect->position, rect->position + rect->size) - 0.5F));
    }
    const std::uint32_t index = take_group(all, command, scissor);
    if (command.stencil != Stencil::none) {
        take_group(all, {}, scissor);
    }
    add_command(all, {Kind::group, command.order, command.center, index});
    return {index, all.generation};
}

void RenderQueue::append(std::span<const RenderQueue* const> parts) {
    Recording& all = *recording_;
    for (const RenderQueue* part : parts) {
        if (!std::ranges::all_of(part->recording().groups[0].commands, &Command::is_plain)) {
            throw Error(
                "a queue that is appended to another may hold only 2D quads and triangles with no shader");
        }
    }
    all.part_starts.clear();
    for (const RenderQueue* queue : parts) {
        const Recording& part = queue->recording();
        all.part_starts.push_back({size_of(all.items), size_of(all.vertices), size_of(all.paints)});
        for (Command command : part.groups[0].commands) {
            command.first += size_of(all.items);
            if (!extend_last(all, command.count, command.blend, command.order.global_z)) {
                add_command(all, command);
            }
        }
        for (const render::ClippedPaint& paint : part.paints) {
            all.paints.push_back({paint.paint, all.open_groups.back()});
        }
        all.vertices.insert(all.vertices.end(), part.vertices.begin(), part.vertices.end());
        all.items.resize(all.items.size() + part.items.size());
        all.vertex_count += part.vertex_count;
    }
    parallel_for(parts.size(), [&all, &parts](std::size_t index) {
        const Recording::PartStart start = all.part_starts[index];
        std::ranges::transform(parts[index]->recording().items, all.items.begin() + start.item,
                               [start](shader::Item item) {
                                   item.words += (item.paint & shader::item_triangle) != 0 ? start.vertex : 0;
                                   item.paint += start.paint;
                                   return item;
                               });
    });
}

void RenderQueue::push(GroupId group) {
    check_current(*recording_, group);
    recording_->open_groups.push_back(group.index);
    enter_group(*recording_);
}

GroupId RenderQueue::push(const GroupCommand& command) {
    const GroupId group = add(command);
    push(group);
    return group;
}

void RenderQueue::pop() {
    if (recording_->open_groups.size() == 1) {
        throw Error("a queue has no group to pop: each pop() needs a push() before it");
    }
    recording_->open_groups.pop_back();
    enter_group(*recording_);
}

GroupId RenderQueue::stencil_of(GroupId group) const {
    check_current(*recording_, group);
    if (recording_->groups[group.index].desc.stencil == Stencil::none) {
        throw Error("the group has no stencil: set its command's stencil to inside or outside");
    }
    return {group.index + 1, group.generation};
}

} // namespace tessera
