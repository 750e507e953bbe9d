#pragma once

#include "resources/free_ranges.hpp"
#include "resources/gpu_table.hpp"
#include "resources/packing.hpp"

#include <map>

namespace tessera::render {

/// Holds every geometry in one buffer. New data goes where old data was, and when nothing fits or the buffer
/// is mostly dead the live data is copied, packed tightly, into a new one of a fitting size. Frames in flight
/// keep the old buffer, and see no later upload because that follows them on the same queue.
class GeometryPool {
public:
    /// The box around a geometry, in its own space.
    struct Box {
        vec3 center{0};
        vec3 half_size{-1};   ///< negative if it has no vertices
        bool changes = false; ///< whether it ever has, since the geometry was added
    };

    explicit GeometryPool(const gpu::Device& device);

    [[nodiscard]] std::uint32_t add(PackedGeometry packed, std::uint32_t material);
    /// A copy of the first `size` words of another entry, which must live until the next flush().
    [[nodiscard]] std::uint32_t add_copy(std::uint32_t source, std::uint64_t size, std::uint32_t material);
    /// For a geometry whose vertices are moved on the GPU.
    void set_bounds(std::uint32_t index, const Bounds& bounds);
    void replace(std::uint32_t index, PackedGeometry packed);
    void set_material(std::uint32_t index, std::uint32_t material) { table_.edit(index).material = material; }
    void remove(std::uint32_t index);
    /// Adds the uploads to `graph`, and returns whether anything changed.
    bool flush(graph::Graph& graph);

    [[nodiscard]] const shader::Geometry& record(std::uint32_t index) const { return table_[index]; }
    [[nodiscard]] const Box& box(std::uint32_t index) const { return entries_[index].box; }
    [[nodiscard]] std::uint64_t bytes(std::uint32_t index) const { return entries_[index].size * 4; }
    /// Counts how often a box has changed, and how often that was for the first time.
    struct BoxChanges {
        std::uint64_t all = 0;
        std::uint64_t first = 0;
    };
    [[nodiscard]] BoxChanges box_changes() const { return box_changes_; }
    [[nodiscard]] std::uint64_t live_words() const { return live_words_; }
    [[nodiscard]] bool has_levels_by_distance() const { return by_distance_count_ > 0; }
    /// For kernels that read vertices. It only grows, so that they are not compiled back and forth.
    [[nodiscard]] std::uint32_t kernel_features() const {
        return attributes_ << shader::feature_attribute_shift;
    }
    [[nodiscard]] const gpu::Buffer& words() const { return words_; }
    [[nodiscard]] const gpu::Buffer& table() const { return table_.buffer(); }

private:
    struct Entry {
        std::uint64_t size = 0; ///< words
        std::uint64_t room = 0; ///< words that it has in the buffer
        Box box;
    };

    /// What an entry will be filled from: words, or another entry.
    struct Contents {
        std::vector<std::uint32_t> words;
        std::optional<std::uint32_t> source;
    };

    [[nodiscard]] std::uint32_t allocate(std::uint64_t size);
    void check_room(std::uint64_t live_words) const;
    void assign(std::uint32_t index, shader::Geometry record, std::uint64_t size, Contents contents);
    void change_box(std::uint32_t index, const Bounds& bounds);
    /// Returns whether every pending entry has found room.
    [[nodiscard]] bool place_pending();
    void repack(graph::Graph& graph);

    std::uint64_t max_words_;
    GpuTable<shader::Geometry> table_{"geometries"};
    std::vector<Entry> entries_;
    std::map<std::uint32_t, Contents> pending_;
    gpu::Buffer words_;
    FreeRanges free_;
    std::uint64_t live_words_ = 0;
    BoxChanges box_changes_;
    std::uint32_t by_distance_count_ = 0;
    std::uint32_t attributes_ = shader::vertex_normal | shader::vertex_tangent | shader::vertex_uv0;
};

} // namespace tessera::render
