#pragma once

#include "queue/recording.hpp"

#include <map>

namespace tessera::render {

/// A recording's lists and textures in the frame being built.
struct QueueBuffers {
    graph::BufferId items;
    graph::BufferId vertices;
    graph::BufferId paints;
    graph::BufferId bytes;
    std::vector<graph::ImageId> textures;

    [[nodiscard]] graph::Pass add_pass(graph::Graph& graph, std::string_view name,
                                       graph::Shaders shaders) const;
};

/// Keeps what queues draw from on the GPU.
class QueueUploads {
public:
    explicit QueueUploads(Resources& resources) : resources_(resources) {}

    /// Uploads a frame's lists, which serve the later graphs of that frame too.
    void begin(graph::Graph& graph, const Recording& recording, RasterMode mode);
    /// Also brings the copies of textures up to date.
    void import(graph::Graph& graph, QueueBuffers& buffers);
    /// Returns the number of bytes that had changed.
    std::uint64_t upload(graph::Graph& graph, QuadBatch::Impl& batch);
    /// For when a graph was discarded, with the uploads in it.
    void forget(const Recording& recording);

    [[nodiscard]] std::span<const shader::ItemPaint> paints() const { return paints_; }

private:
    /// A texture in display space. Filtering needs it premultiplied, and exact colours need it not to be.
    struct Copy {
        Handle<Texture> texture;
        gpu::Image image;
        std::uint64_t version = 0;
        bool in_use = false;
    };

    [[nodiscard]] const gpu::Image& copy_of(const Texture& texture, bool premultiplied);
    [[nodiscard]] shader::ItemPaint resolve(const Paint& paint, const Scissor& scissor);
    void upload_items(graph::Graph& graph, const Recording& recording, RasterMode mode);
    void upload_list(graph::Graph& graph, gpu::Buffer& buffer, const char* name,
                     std::span<const std::byte> bytes);

    Resources& resources_;
    std::map<std::pair<std::uint32_t, bool>, Copy> copies_; ///< by handle, and whether premultiplied
    std::vector<shader::ItemPaint> paints_;
    gpu::Buffer item_buffer_;
    gpu::Buffer vertex_buffer_;
    gpu::Buffer paint_buffer_;
    gpu::Buffer byte_buffer_;
};

} // namespace tessera::render
