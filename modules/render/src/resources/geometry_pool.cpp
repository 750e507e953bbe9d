#include "resources/geometry_pool.hpp"

#include <fmt/format.h>

#include <utility>

namespace tessera::render {
namespace {

constexpr std::uint64_t min_words = 1U << 18U;
constexpr std::uint64_t spare_words = shader::max_vertex_words;

std::uint32_t by_distance(const shader::Geometry& record) {
    return (record.flags & shader::geometry_by_distance) != 0 ? 1 : 0;
}

} // namespace

GeometryPool::GeometryPool(const gpu::Device& device)
    : max_words_(std::min<std::uint64_t>(device.max_buffer_bytes() / 4, UINT32_MAX) - spare_words) {}

std::uint32_t GeometryPool::add(PackedGeometry packed, std::uint32_t material) {
    const std::uint32_t index = table_.allocate();
    entries_.resize(table_.size());
    try {
        assign(index, std::move(packed));
    } catch (...) {
        table_.release(index);
        throw;
    }
    set_material(index, material);
    return index;
}

void GeometryPool::replace(std::uint32_t index, PackedGeometry packed) {
    const Box before = box(index);
    assign(index, std::move(packed));
    box_version_ += box(index).center != before.center || box(index).half_size != before.half_size ? 1 : 0;
}

void GeometryPool::remove(std::uint32_t index) {
    assign(index, {});
    entries_[index] = {};
    table_.release(index);
}

void GeometryPool::assign(std::uint32_t index, PackedGeometry packed) {
    Entry& entry = entries_[index];
    const std::uint64_t live_words = live_words_ - entry.size + packed.words.size();
    if (live_words > max_words_) {
        throw Error(
            fmt::format("the geometries would take {} MiB, but this device's largest buffer has {} MiB",
                        live_words >> 18U, max_words_ >> 18U));
    }
    live_words_ = live_words;
    attributes_ |= packed.attributes;
    entry.size = packed.words.size();
    entry.box = packed.bounds.empty() ? Box{} : Box{packed.bounds.center(), packed.bounds.size() * 0.5};

    shader::Geometry& record = table_.edit(index);
    by_distance_count_ += by_distance(packed.record) - by_distance(record);
    packed.record.first_word = record.first_word;
    packed.record.material = record.material;
    record = packed.record;
    if (packed.words.empty()) {
        pending_.erase(index);
    } else {
        pending_[index] = std::move(packed.words);
    }
}

void GeometryPool::repack(graph::Graph& graph) {
    const std::uint64_t capacity = std::clamp(live_words_ + live_words_ / 2, min_words, max_words_);
    const gpu::Buffer packed(graph.device(), {"geometry pool", (capacity + spare_words) * 4});
    std::vector<VkBufferCopy> moves;
    end_ = 0;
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
            moves.push_back({from, end_ * 4, entry.size * 4});
        }
        table_.edit(index).first_word = static_cast<std::uint32_t>(end_);
        end_ += entry.size;
    }
    graph.copy(graph.import(words_), graph.import(packed), std::move(moves));
    words_ = live_words_ > 0 ? packed : gpu::Buffer();
}

bool GeometryPool::flush(graph::Graph& graph) {
    std::uint64_t wanted = 0;
    for (const auto& [index, words] : pending_) {
        wanted += words.size() > entries_[index].room ? words.size() : 0;
    }
    const std::uint64_t capacity = words_ ? words_.size() / 4 - spare_words : 0;
    if (end_ + wanted > capacity || (capacity > min_words && live_words_ < capacity / 4)) {
        repack(graph);
    }

    std::vector<graph::ByteRange> ranges;
    for (const auto& [index, words] : pending_) {
        if (words.size() > entries_[index].room) {
            entries_[index].room = words.size();
            table_.edit(index).first_word = static_cast<std::uint32_t>(end_);
            end_ += words.size();
        }
        ranges.push_back({std::uint64_t{table_[index].first_word} * 4, words.size() * 4});
    }
    std::span<std::byte> staging = graph.upload(graph.import(words_), ranges);
    for (const auto& [index, words] : std::exchange(pending_, {})) {
        std::memcpy(staging.data(), words.data(), words.size() * 4);
        staging = staging.subspan(words.size() * 4);
    }
    return table_.flush(graph);
}

} // namespace tessera::render
