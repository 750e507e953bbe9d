#pragma once

#include "queue/draw_shader.hpp"
#include "queue/uploads.hpp"

namespace tessera::render {

/// One draw call, or one callback.
struct HardwareDraw {
    struct Items {
        graph::BufferId buffer;
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    struct FinishedPicture {
        graph::ImageId color;
        graph::ImageId distances;
        shader::PictureArguments arguments;
    };

    std::variant<const Primitive*, Items, FinishedPicture, const CustomCommand*> what;
    gpu::Pipeline pipeline;
    Scissor scissor = no_scissor; ///< within the image
    mat4 to_clip{1};
    const Setup* setup = nullptr;
    bool opaque = false;
};

struct Attachments {
    graph::ImageId color;
    graph::ImageId depth;
    bool clear_depth = false;
};

/// `buffers`, and what the draws point to, must live until the graph is submitted.
void add_hardware_pass(graph::Graph& graph, std::string_view name, const QueueBuffers& buffers,
                       const Attachments& attachments, std::pmr::vector<HardwareDraw> draws);

} // namespace tessera::render
