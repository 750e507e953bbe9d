#include "queue/uploads.hpp"

#include "passes/filters.hpp"
#include "tessera/core/memory.hpp"

#include <utility>

namespace tessera::render {
namespace {

static_assert(sizeof(DrawVertex) == sizeof(shader::ItemVertex));

/// Returns whether the buffer is a new one.
bool make_room(const gpu::Device& device, gpu::Buffer& buffer, const char* name, std::uint64_t size) {
    constexpr std::uint64_t least_size = 4096;
    if (buffer && buffer.size() >= size) {
        return false;
    }
    buffer = gpu::Buffer(device, {name, std::max(size + size / 2, least_size)});
    return true;
}

void upload_to(graph::Graph& graph, graph::BufferId buffer, std::span<const std::byte> bytes,
               std::uint64_t offset = 0) {
    copy_in_parallel(bytes, graph.upload(buffer, {offset, bytes.size()}));
}

void add_conversion(graph::Graph& graph, const Store& store, const Texture& texture, graph::ImageId target,
                    bool premultiply) {
    const graph::ImageId source = graph.import(texture.gpu_image());
    const VkFormat format = texture.gpu_image().desc().format;
    graph.add_pass("copy texture for 2D")
        .reads(source)
        .writes(target)
        .run([=, size = texture.size(),
              kernel = store.kernel("queue/convert.comp")](const graph::Recorder& pass) {
            const shader::ConvertArguments arguments{
                .size = size,
                .source = pass.sampled(source),
                .source_holds = format == VK_FORMAT_R32G32B32A32_SFLOAT ? shader::holds_premultiplied
                                                                        : shader::holds_straight,
                .source_is_linear = when(format != VK_FORMAT_R8G8B8A8_UNORM, 1),
                .target = pass.storage(target),
                .premultiply = when(premultiply, 1)};
            pass.dispatch(kernel, arguments, tiles_of(size));
            pass.image(target).release_storage_indices();
        });
}

} // namespace

graph::Pass QueueBuffers::add_pass(graph::Graph& graph, std::string_view name, graph::Shaders shaders) const {
    const graph::Pass pass = graph.add_pass(name, shaders).reads(items, vertices, paints, bytes);
    for (const graph::ImageId texture : textures) {
        pass.reads(texture);
    }
    return pass;
}

const gpu::Image& QueueUploads::copy_of(const Texture& texture, bool premultiplied) {
    Copy& copy = copies_[{texture.handle().index, premultiplied}];
    if (!copy.image || copy.image.desc().size != texture.size()) {
        copy = {texture.handle(), gpu::Image(resources_.store()->device, {"texture for 2D", texture.size()})};
    }
    copy.in_use = true;
    return copy.image;
}

shader::ItemPaint QueueUploads::resolve(const Paint& paint, const Scissor& scissor) {
    const BlendMode mode = paint.blend.mode;
    shader::ItemPaint result{scissor, vec2(1), shader::no_index, shader::no_index,
                             static_cast<std::uint32_t>(mode)};
    if (paint.texture) {
        const Texture& texture = resources_.textures.at(paint.texture);
        result.texture_size = texture.size();
        result.texel_size = 1.0F / result.texture_size;
        result.plain = copy_of(texture, false).sampled_index();
        if (paint.smoothing == Smoothing::linear) {
            result.smoothed = copy_of(texture, mode != BlendMode::premultiplied && mode != BlendMode::custom)
                                  .sampled_index();
        }
    }
    return result;
}

/// Even an empty list gets contents, because a software driver loads in branches that it does not take.
void QueueUploads::upload_list(graph::Graph& graph, gpu::Buffer& buffer, const char* name,
                               std::span<const std::byte> bytes) {
    const bool is_new = make_room(graph.device(), buffer, name, bytes.size());
    if (!bytes.empty()) {
        upload_to(graph, graph.import(buffer), bytes);
    } else if (is_new) {
        graph.fill(graph.import(buffer), 0);
    }
}

/// From the first to the last that the hardware draws: each run of the tile kernel brings its own.
void QueueUploads::upload_items(graph::Graph& graph, const Recording& recording, RasterMode mode) {
    std::uint32_t first = UINT32_MAX;
    std::uint32_t end = 0;
    for (const Group& group : std::span(recording.groups).first(recording.group_count)) {
        for (const Command& command : group.commands) {
            if (command.kind == Command::Kind::items && !command.suits_tiles(mode)) {
                first = std::min(first, command.first);
                end = std::max(end, command.first + command.count);
            }
        }
    }
    if (first >= end) {
        upload_list(graph, item_buffer_, "queue items", {});
        return;
    }
    const auto items = std::span(recording.items).first(end).subspan(first);
    make_room(graph.device(), item_buffer_, "queue items", end * sizeof(shader::Item));
    const std::span<std::byte> staging =
        graph.upload(graph.import(item_buffer_), {first * sizeof(shader::Item), items.size_bytes()});
    parallel_ranges(items.size(), 4096, [&](std::size_t from, std::size_t to) {
        for (std::size_t index = from; index < to; ++index) {
            write_finished(items[index], &staging[index * sizeof(shader::Item)]);
        }
    });
}

void QueueUploads::begin(graph::Graph& graph, const Recording& recording, RasterMode mode) {
    std::erase_if(copies_,
                  [&](const auto& entry) { return !resources_.textures.contains(entry.second.texture); });
    for (auto& [key, copy] : copies_) {
        copy.in_use = false;
    }
    paints_.clear();
    for (const auto& [paint, group] : recording.paints) {
        paints_.push_back(resolve(paint, recording.groups[group].scissor));
    }
    upload_items(graph, recording, mode);
    upload_list(graph, vertex_buffer_, "queue vertices", std::as_bytes(std::span(recording.vertices)));
    upload_list(graph, paint_buffer_, "queue paints", std::as_bytes(std::span(paints_)));
    upload_list(graph, byte_buffer_, "queue primitives", recording.bytes);
}

void QueueUploads::import(graph::Graph& graph, QueueBuffers& buffers) {
    buffers.items = graph.import(item_buffer_);
    buffers.vertices = graph.import(vertex_buffer_);
    buffers.paints = graph.import(paint_buffer_);
    buffers.bytes = graph.import(byte_buffer_);
    buffers.textures.clear();
    for (auto& [key, copy] : copies_) {
        if (!copy.in_use) {
            continue;
        }
        buffers.textures.push_back(graph.import(copy.image));
        const Texture& texture = resources_.textures.at(copy.texture);
        if (std::exchange(copy.version, texture.version()) != texture.version()) {
            add_conversion(graph, *resources_.store(), texture, buffers.textures.back(), key.second);
        }
    }
}

std::uint64_t QueueUploads::upload(graph::Graph& graph, QuadBatch::Impl& batch) {
    if (std::exchange(batch.store, resources_.store().get()) != resources_.store().get()) {
        batch.buffer = {};
    }
    if (make_room(graph.device(), batch.buffer, "quad batch", std::span(batch.items).size_bytes())) {
        batch.mark_changed(0, batch.items.size());
    }
    const std::size_t end = std::exchange(batch.changed_end, 0);
    if (batch.first_changed >= end) {
        return 0;
    }
    const auto bytes = std::as_bytes(std::span(batch.items).first(end).subspan(batch.first_changed));
    upload_to(graph, graph.import(batch.buffer), bytes, batch.first_changed * sizeof(shader::Item));
    return bytes.size();
}

void QueueUploads::forget(const Recording& recording) {
    copies_.clear();
    item_buffer_ = vertex_buffer_ = paint_buffer_ = byte_buffer_ = {};
    for (const Ref<QuadBatch>& batch : recording.batches) {
        batch->impl().buffer = {};
    }
}

} // namespace tessera::render
