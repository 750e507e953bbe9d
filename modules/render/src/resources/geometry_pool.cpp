#include "resources/geometry_pool.hpp"

#include "tessera/core/memory.hpp"

#include <fmt/format.h>

#include <utility>

namespace tessera::render {
namespace {

constexpr std::uint64_t min_words = 1U << 18U;
constexpr std::uint64_t spare_words = shader::max_vertex_words;

std::uint32_t by_distance(const shader::Geometry& record) {
    return (record.flags & shader::geometry_by_distance) != 0 ? 1 : 0;
}

GeometryPool::Box box_around(const Bounds& bounds) {
    return bounds.empty() ? GeometryPool::Box{} : GeometryPool::Box{bounds.center(), bounds.size() * 0.5};
}

} // namespace

GeometryPool::GeometryPool(const gpu::Device& device)
    : max_words_(std::min<std::uint64_t>(device.max_buffer_bytes() / 4, UINT32_MAX) - spare_words) {}

void GeometryPool::check_room(std::uint64_t live_words) const {
    if (live_words > max_words_) {
        throw Error(
            fmt::format("the geometries would take {} MiB, but this device's largest buffer has {} MiB",
                        live_words >> 18U, max_words_ >> 18U));
    }
}

std::uint32_t GeometryPool::allocate(std::uint64_t size) {
    check_room(live_words_ + size);
    const std::uint32_t index = table_.allocate();
    entries_.resize(table_.size());
    return index;
}

std::uint32_t GeometryPool::add(PackedGeometry packed, std::uint32_t material) {
    const std::uint64_t size = packed.words.size();
    const std::uint32_t index = allocate(size);
    assign(index, packed.record, size, {std::move(packed.words)});
    set_material(index, material);
    entries_[index].box = box_around(packed.bounds);
    attributes_ |= packed.attributes;
    return index;
}

std::uint32_t GeometryPool::add_copy(std::uint32_t source, std::uint64_t size, std::uint32_t material) {
    const std::uint32_t index = allocate(size);
    assign(index, table_[source], size, {.source = source});
    set_material(index, material);
    entries_[index].box = box(source);
    return index;
}

void GeometryPool::replace(std::uint32_t index, PackedGeometry packed) {
    const std::uint64_t size = packed.words.size();
    check_room(live_words_ - entries_[index].size + size);
    assign(index, packed.record, size, {std::move(packed.words)});
    change_box(index, packed.bounds);
    attributes_ |= packed.attributes;
}

void GeometryPool::set_bounds(std::uint32_t index, const Bounds& bounds) {
    change_box(index, bounds);
    shader::Geometry& record = table_.edit(index);
    record.bounds = {box(index).center, glm::length(box(index).half_size) * 1.001F};
    record.lod_radius = record.bounds.w;
}

void GeometryPool::change_box(std::uint32_t index, const Bounds& bounds) {
    ++box_changes_.all;
    box_changes_.first += box(index).changes ? 0 : 1;
    entries_[index].box = box_around(bounds);
    entries_[index].box.changes = true;
}

void GeometryPool::remove(std::uint32_t index) {
    assign(index, {}, 0, {});
    entries_[index] = {};
    table_.release(index);
}

void GeometryPool::assign(std::uint32_t index, shader::Geometry record, std::uint64_t size,
                          Contents contents) {
    live_words_ += size - std::exchange(entries_[index].size, size);
    free_.add(table_[index].first_word, std::exchange(entries_[index].room, 0));
    by_distance_count_ += by_distance(record) - by_distance(table_[index]);
    record.first_word = table_[index].first_word;
    record.material = table_[index].material;
    table_.edit(index) = record;
    if (size == 0) {
        pending_.erase(index);
    } else {
        pending_[index] = std::move(contents);
    }
}

void GeometryPool::repack(graph::Graph& graph) {
    const std::uint64_t capacity = std::clamp(live_words_ + live_words_ / 2, min_words, max_words_);
    const gpu::Buffer packed(graph.device(), {"geometry pool", (capacity + spare_words) * 4});
    std::vector<VkBufferCopy> moves;
    std::uint64_t end = 0;
    for (std::uint32_t index = 0; index < entries_.size(); ++index) {
        Entry& entry = entries_[index];
        entry.room = pending_.contains(index) ? 0 : entry.size;
        if (entry.room == 0) {
            continue;
        }
        const std::uint64_t from = std::uint64_t{table_[index].first_word} * 4;
        if (!moves.empty() && moves.back().srcOffset + moves.back().size == from) {
            moves.back().size += entry.size * 4;
        } else {
            moves.push_back({from, end * 4, entry.size * 4});
        }
        table_.edit(index).first_word = static_cast<std::uint32_t>(end);
        end += entry.size;
    }
    graph.copy(graph.import(words_), graph.import(packed), moves);
    words_ = live_words_ > 0 ? packed : gpu::Buffer();
    free_ = {};
    free_.add(end, words_ ? capacity - end : 0);
}

bool GeometryPool::place_pending() {
    return std::ranges::all_of(pending_, [&](const auto& pending) {
        Entry& entry = entries_[pending.first];
        const std::optional<std::uint64_t> first = free_.take(entry.size);
        entry.room = first ? entry.size : 0;
        table_.edit(pending.first).first_word = static_cast<std::uint32_t>(first.value_or(0));
        return first.has_value();
    });
}

bool GeometryPool::flush(graph::Graph& graph) {
    const std::uint64_t capacity = words_ ? words_.size() / 4 - spare_words : 0;
    if (!place_pending() || (capacity > min_words && live_words_ < capacity / 4)) {
        repack(graph);
        std::ignore = place_pending(); // there is room now
    }

    const auto range_of = [&](std::uint32_t index) {
        return graph::ByteRange{std::uint64_t{table_[index].first_word} * 4, bytes(index)};
    };
    std::vector<graph::ByteRange> ranges;
    for (const auto& [index, contents] : pending_) {
        if (!contents.source) {
            ranges.push_back(range_of(index));
        }
    }
    const graph::BufferId words = graph.import(words_);
    std::span<std::byte> staging = graph.upload(words, ranges);
    std::vector<VkBufferCopy> copies;
    for (const auto& [index, contents] : std::exchange(pending_, {})) {
        if (contents.source) {
            copies.push_back({range_of(*contents.source).offset, range_of(index).offset, bytes(index)});
        } else {
            copy_in_parallel(std::as_bytes(std::span(contents.words)), staging);
            staging = staging.subspan(bytes(index));
        }
    }
    graph.copy(words, words, copies);
    return table_.flush(graph);
}

} // namespace tessera::render
