#include "presenter.hpp"

#include "tessera/graph/rendering.hpp"

#include <imgui.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace tessera::app {
namespace {

#include "spirv.inc"

constexpr std::uint64_t picture_texture = UINT64_MAX;
constexpr vec4 backdrop{0x19 / 255.0F, 0x1C / 255.0F, 0x21 / 255.0F, 1};

std::vector<Vertex> rectangle(const Area& area) {
    std::vector<Vertex> vertices;
    for (const vec2 corner : {vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(0, 1), vec2(1, 0), vec2(1, 1)}) {
        vertices.push_back({vec2(area.offset) + corner * vec2(area.size), corner, IM_COL32_WHITE});
    }
    return vertices;
}

VkRect2D to_scissor(const vec4& clip, uvec2 size) {
    const ivec2 first = glm::clamp(vec2(clip.x, clip.y), vec2(0), vec2(size));
    const uvec2 extent = ivec2(glm::clamp(vec2(clip.z, clip.w), vec2(first), vec2(size))) - first;
    return {{first.x, first.y}, {extent.x, extent.y}};
}

} // namespace

bool Presenter::update(const ImDrawData& interface, const Area& area) {
    for (ImTextureData* texture : *interface.Textures) {
        update_texture(*texture);
    }
    std::vector<Vertex> vertices = rectangle(area);
    std::vector<Batch> batches{{6, {area.offset, area.offset + area.size}, picture_texture}};
    for (const ImDrawList* list : interface.CmdLists) {
        for (const ImDrawCmd& command : list->CmdBuffer) {
            for (const ImDrawIdx index :
                 std::span(list->IdxBuffer.Data + command.IdxOffset, command.ElemCount)) {
                vertices.push_back(std::bit_cast<Vertex>(list->VtxBuffer.Data[command.VtxOffset + index]));
            }
            batches.push_back({command.ElemCount, std::bit_cast<vec4>(command.ClipRect), command.GetTexID()});
        }
    }
    const bool same = batches == batches_ &&
                      std::memcmp(vertices.data(), vertices_.data(), std::span(vertices).size_bytes()) == 0;
    vertices_ = std::move(vertices);
    batches_ = std::move(batches);
    return !same;
}

void Presenter::update_texture(ImTextureData& texture) {
    const auto id = static_cast<ImTextureID>(texture.UniqueID) + 1;
    if (texture.Status == ImTextureStatus_WantDestroy) {
        textures_.erase(id);
        texture.SetTexID(ImTextureID_Invalid);
        texture.SetStatus(ImTextureStatus_Destroyed);
    } else if (texture.Status == ImTextureStatus_WantCreate ||
               texture.Status == ImTextureStatus_WantUpdates) {
        // Glyphs are added rarely, so a whole new image costs nothing that shows.
        textures_[id] =
            gpu::Image(graph_.device(), {.name = "interface", .size = {texture.Width, texture.Height}});
        const std::span<std::byte> staging = graph_.upload(graph_.import(textures_[id]));
        std::memcpy(staging.data(), texture.GetPixels(), staging.size());
        graph_.submit();
        texture.SetTexID(id);
        texture.SetStatus(ImTextureStatus_OK);
    }
}

const gpu::Pipeline& Presenter::pipeline_for(VkFormat format) {
    const gpu::GraphicsPipelineDesc desc{.name = "compose",
                                         .vertex_shader = spirv[0].second,
                                         .fragment_shader = spirv[1].second,
                                         .color_formats = {format},
                                         .blend = gpu::blend_over};
    return pipelines_.try_emplace(format, graph_.device(), desc).first->second;
}

void Presenter::add_draw_pass(graph::ImageId target, const gpu::Image& picture) {
    textures_[picture_texture] = picture;
    const graph::BufferId vertices = graph_.upload("interface", vertices_);
    const graph::Pass compose = graph_.add_pass("compose", graph::Shaders::graphics).reads(vertices);
    std::vector<graph::ImageId> images;
    for (const Batch& batch : batches_) {
        compose.reads(images.emplace_back(graph_.import(textures_[batch.texture])));
    }
    compose.uses(target, graph::color_attachment)
        .run([=, this, pipeline = pipeline_for(graph_.desc(target).format)](const graph::Recorder& pass) {
            const uvec2 size = pass.image(target).desc().size;
            graph::begin_rendering(pass, std::array{graph::Attachment{target, backdrop}});
            std::uint32_t first = 0;
            for (std::size_t index = 0; index < batches_.size(); first += batches_[index++].vertex_count) {
                if (images[index]) {
                    const VkRect2D scissor = to_scissor(batches_[index].clip, size);
                    vkCmdSetScissor(pass.handle(), 0, 1, &scissor);
                    pass.bind(pipeline,
                              DrawArguments{pass.address(vertices), size, pass.sampled(images[index])});
                    vkCmdDraw(pass.handle(), batches_[index].vertex_count, 1, first, 0);
                }
            }
            vkCmdEndRendering(pass.handle());
        });
}

bool Presenter::present(gpu::Swapchain& swapchain, const gpu::Image& picture) {
    const graph::ImageId target = graph_.acquire(swapchain);
    if (!target) {
        return false;
    }
    add_draw_pass(target, picture);
    graph_.present(swapchain);
    graph_.submit();
    return !swapchain.is_out_of_date();
}

Image Presenter::read(uvec2 size, const gpu::Image& picture) {
    const graph::ImageId target = graph_.create_image({"screenshot", size});
    add_draw_pass(target, picture);
    const graph::Readback pixels = graph_.read_back(target);
    graph_.submit();
    const std::span<const std::byte> bytes = pixels.bytes();
    return {size, PixelFormat::rgba8, {bytes.begin(), bytes.end()}};
}

} // namespace tessera::app
