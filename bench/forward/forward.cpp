#include "forward/forward.hpp"

#include "forward/forward.h"
#include "passes/lights.hpp"
#include "views/view.hpp"

#include <map>

namespace tessera::bench {
namespace {

#include "spirv.inc"

constexpr graph::Usage depth_attachment{
    VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
    VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT};

template <typename Item>
gpu::Buffer upload(graph::Graph& graph, const std::vector<Item>& items) {
    const graph::ByteRange whole{0, items.size() * sizeof(Item)};
    gpu::Buffer buffer(graph.device(), {"baseline", whole.size});
    std::memcpy(graph.upload(graph.import(buffer), whole).data(), items.data(), whole.size);
    return buffer;
}

VkRenderingAttachmentInfo cleared(const gpu::Image& image, const graph::Usage& usage) {
    return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
            .imageView = image.view(),
            .imageLayout = usage.layout,
            .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
}

void begin_rendering(const graph::Recorder& pass, const gpu::Image& color, const gpu::Image& depth) {
    const uvec2 size = color.desc().size;
    const VkRect2D area{.extent = {size.x, size.y}};
    const VkViewport viewport{0, 0, static_cast<float>(size.x), static_cast<float>(size.y), 0, 1};
    const VkRenderingAttachmentInfo colors = cleared(color, graph::color_attachment);
    const VkRenderingAttachmentInfo depths = cleared(depth, depth_attachment);
    const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                    .renderArea = area,
                                    .layerCount = 1,
                                    .colorAttachmentCount = 1,
                                    .pColorAttachments = &colors,
                                    .pDepthAttachment = &depths};
    vkCmdBeginRendering(pass.handle(), &rendering);
    vkCmdSetViewport(pass.handle(), 0, 1, &viewport);
    vkCmdSetScissor(pass.handle(), 0, 1, &area);
}

class Forward {
public:
    Forward(Bench& bench, ModelData scene, const dvec3& eye)
        : store_(*bench.resources.store()),
          graph_(store_.device),
          lighting_(bench.scene.lighting),
          view_(render::make_view({Viewpoint::looking_at(eye, dvec3(0)), bench.target.desc().size})) {
        const bool blends =
            std::ranges::count(scene.materials, AlphaMode::blend, &ModelData::Material::alpha_mode) > 0;
        color_ =
            gpu::Image(store_.device, {.name = "baseline",
                                       .size = view_.size,
                                       .format = blends ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
                                       .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
        // The engine makes the materials and textures, for which it wants a mesh.
        model_ = bench.resources.create_model({.textures = std::move(scene.textures),
                                               .materials = scene.materials,
                                               .meshes = {{.primitives = {{shapes::quad()}}}}});
        materials_ = model_->materials;
        materials_.push_back(bench.resources.default_material());
        store_.flush();
        add_meshes(scene, place_nodes(scene, eye));
    }

    /// Waits for the GPU.
    void draw() {
        const render::SceneBuffers no_scene;
        const render::Capacities capacities;
        const RenderSettings settings{.shadows = false};
        render::PassContext context{graph_, store_, no_scene, settings, capacities, {}, {graph_, 1}};
        render::ShadowCache no_shadows;
        const render::LightBuffers lights =
            add_light_passes(context, lighting_, std::span(&view_, 1), no_shadows);
        const graph::BufferId view = graph_.upload("view", std::span(&view_, 1));
        const graph::BufferId inputs = graph_.create_buffer("inputs", sizeof(shader::ShadeInputs));
        const std::span<std::byte> staging = graph_.upload(inputs, {0, sizeof(shader::ShadeInputs)});
        const graph::ImageId depth = graph_.create_image({"depth", view_.size, VK_FORMAT_D32_SFLOAT});

        const graph::Pass forward = lights.declare(graph_.add_pass("forward", graph::Shaders::graphics));
        for (const gpu::Buffer& buffer : {positions_, normals_, uvs_, offsets_, store_.materials.buffer()}) {
            forward.reads(graph_.import(buffer));
        }
        forward.reads(view, inputs)
            .uses(graph_.import(indices_), {VK_PIPELINE_STAGE_2_INDEX_INPUT_BIT, VK_ACCESS_2_INDEX_READ_BIT})
            .uses(graph_.import(color_), graph::color_attachment)
            .uses(depth, depth_attachment)
            .run([&](const graph::Recorder& pass) {
                lights.write_inputs(lights.shared_inputs(pass), staging);
                begin_rendering(pass, color_, pass.image(depth));
                record_draws(pass, lights.shade_options(),
                             {pass.address(view), pass.address(inputs), store_.materials.buffer().address(),
                              positions_.address(), normals_.address(), uvs_.address(), offsets_.address()});
                vkCmdEndRendering(pass.handle());
            });
        store_.device.wait(graph_.submit().ticket);
    }

    [[nodiscard]] Image read() {
        const graph::Readback pixels = graph_.read_back(graph_.import(color_));
        graph_.submit();
        return {view_.size, PixelFormat::rgba8, {pixels.bytes().begin(), pixels.bytes().end()}};
    }

private:
    struct Draw {
        VkDrawIndexedIndirectCommand range;
        const MaterialInstance* material;
        bool is_textured;
    };

    /// Adds the lights, and gives the places of each mesh.
    std::vector<std::vector<vec3>> place_nodes(const ModelData& scene, const dvec3& eye) {
        std::vector<std::vector<vec3>> places(scene.meshes.size());
        for (const ModelData::Node& node : scene.nodes) {
            if (node.light) {
                const ModelData::Light& light = scene.lights[*node.light];
                lighting_.lights.push_back(
                    {{LightType::point, light.color, light.intensity, light.range}, node.position});
            }
            for (const NodePose& pose : node.instances.empty() ? std::vector<NodePose>(1) : node.instances) {
                if (node.mesh) {
                    places[*node.mesh].emplace_back(node.position + pose.position - eye);
                }
            }
        }
        return places;
    }

    void add_meshes(const ModelData& scene, const std::vector<std::vector<vec3>>& places) {
        const auto size = [](const auto& items) { return static_cast<std::uint32_t>(items.size()); };
        const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
        MeshData all{.uv0 = {vec2(0)}};
        std::vector<vec3> offsets;
        for (std::size_t index = 0; index < scene.meshes.size(); ++index) {
            const auto& [mesh, material, variants] = scene.meshes[index].primitives.at(0);
            const MaterialInstance& instance = *materials_[material.value_or(materials_.size() - 1)];
            draws_.push_back({{size(mesh.indices), size(places[index]), size(all.indices),
                               static_cast<std::int32_t>(all.positions.size()), size(offsets)},
                              &instance,
                              instance.map("base_color_map").texture != nullptr});
            if (draws_.back().is_textured) {
                all.uv0.resize(all.positions.size());
                append(all.uv0, mesh.uv0);
            }
            append(all.positions, mesh.positions);
            append(all.normals, mesh.normals);
            append(all.indices, mesh.indices);
            append(offsets, places[index]);
        }
        positions_ = upload(graph_, all.positions);
        normals_ = upload(graph_, all.normals);
        uvs_ = upload(graph_, all.uv0);
        indices_ = upload(graph_, all.indices);
        offsets_ = upload(graph_, offsets);
    }

    const gpu::Pipeline& pipeline_for(const Draw& draw, std::uint32_t options) {
        using render::when;
        const RenderState& state = draw.material->state();
        const bool blends = state.alpha_mode == AlphaMode::blend;
        gpu::Pipeline& pipeline = pipelines_[{state.alpha_mode, state.double_sided, draw.is_textured}];
        if (!pipeline) {
            options |= when(state.alpha_mode == AlphaMode::mask, shader::forward_masked) |
                       when(blends, shader::forward_blended) |
                       when(color_.desc().format == VK_FORMAT_R8G8B8A8_SRGB, shader::forward_linear);
            const std::uint32_t lanes = store_.device.is_cpu() ? 8 : 64;
            gpu::GraphicsPipelineDesc desc{
                .name = "forward",
                .vertex_shader = spirv[0].second,
                .fragment_shader = spirv[1].second,
                .constants = {lanes, lanes, options, when(draw.is_textured, shader::feature_maps)},
                .color_formats = {color_.desc().format},
                .depth_test = true,
                .cull_back_faces = !state.double_sided,
                .depth_write = !blends};
            desc.blend = blends ? gpu::blend_over : desc.blend;
            pipeline = gpu::Pipeline(store_.device, desc);
        }
        return pipeline;
    }

    void record_draws(const graph::Recorder& pass, std::uint32_t options,
                      shader::ForwardArguments arguments) {
        vkCmdBindIndexBuffer(pass.handle(), indices_.handle(), 0, VK_INDEX_TYPE_UINT32);
        for (const Draw& draw : draws_) {
            arguments.material = draw.material->gpu_index();
            pass.bind(pipeline_for(draw, options), arguments);
            vkCmdDrawIndexed(pass.handle(), draw.range.indexCount, draw.range.instanceCount,
                             draw.range.firstIndex, draw.range.vertexOffset, draw.range.firstInstance);
        }
    }

    render::Store& store_;
    graph::Graph graph_;
    Lighting lighting_;
    shader::View view_;
    gpu::Image color_;
    Ref<Model> model_;
    std::vector<Ref<MaterialInstance>> materials_; ///< the model's, and then the default
    std::map<std::tuple<AlphaMode, bool, bool>, gpu::Pipeline> pipelines_;
    std::vector<Draw> draws_;
    gpu::Buffer positions_;
    gpu::Buffer normals_;
    gpu::Buffer uvs_;
    gpu::Buffer indices_;
    gpu::Buffer offsets_;
};

} // namespace

Side forward_side(std::function<ModelData(const Options&)> load, const dvec3& eye, const BenchDesc& desc) {
    const auto run = [load = std::move(load), eye](Bench& bench) {
        bench.set_stage(eye);
        Forward forward(bench, load(bench.options()), eye);
        if (!bench.options().first_picture.empty()) {
            forward.draw();
            save_image(forward.read(), bench.options().first_picture);
            return;
        }
        Result result = time_frames([&](int) { forward.draw(); });
        inspect(result, forward.read(), bench.options().picture_file());
        print_result(result);
    };
    return bench_side("forward", run, desc);
}

} // namespace tessera::bench
