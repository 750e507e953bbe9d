#include "graph_impl.hpp"

namespace tessera::graph {
namespace {

std::uint32_t add_resource(Frame& frame, ResourceNode node, Frame::Resource resource) {
    frame.nodes.push_back(std::move(node));
    frame.resources.push_back(std::move(resource));
    return static_cast<std::uint32_t>(frame.nodes.size() - 1);
}

std::uint32_t import_once(Frame& frame, const std::string& name, Frame::Resource resource) {
    const gpu::SyncState* identity = &resource.sync();
    if (!frame.imports.contains(identity)) {
        const bool host_written = resource.buffer && resource.buffer.desc().memory == gpu::Memory::upload;
        ResourceNode node{
            .name = name, .imported = true, .has_contents = identity->last_use != 0 || host_written};
        frame.imports[identity] = add_resource(frame, std::move(node), std::move(resource));
    }
    return frame.imports[identity];
}

} // namespace

Graph::Graph(const gpu::Device& device) : impl_(std::make_unique<Impl>(device)) {}

Graph::~Graph() = default;

const gpu::Device& Graph::device() const {
    return impl_->device;
}

BufferId Graph::create_buffer(std::string name, std::uint64_t size) {
    return {add_resource(impl_->frame, {std::move(name)}, {.buffer_size = size}), impl_->frame.number};
}

ImageId Graph::create_image(gpu::ImageDesc desc) {
    desc.usage = 0;
    return {add_resource(impl_->frame, {desc.name}, {.image_desc = desc}), impl_->frame.number};
}

BufferId Graph::import(const gpu::Buffer& buffer) {
    if (!buffer) {
        return {};
    }
    return {import_once(impl_->frame, buffer.desc().name, {.buffer_size = buffer.size(), .buffer = buffer}),
            impl_->frame.number};
}

ImageId Graph::import(const gpu::Image& image) {
    if (!image) {
        return {};
    }
    return {import_once(impl_->frame, image.desc().name, {.image_desc = image.desc(), .image = image}),
            impl_->frame.number};
}

const gpu::ImageDesc& Graph::desc(ImageId image) const {
    return *impl_->frame.resources[impl_->frame.index_of(image)].image_desc;
}

Pass Graph::add_pass(std::string name, Shaders shaders) {
    Frame& frame = impl_->frame;
    frame.passes.push_back({std::move(name)});
    frame.callbacks.push_back({shaders});
    return {frame, {static_cast<std::uint32_t>(frame.passes.size() - 1), frame.number}};
}

std::string Graph::to_graphviz() const {
    return graph::to_graphviz(impl_->frame.passes, impl_->frame.nodes);
}

Submission Graph::submit(bool timed) {
    try {
        Submission submission = execute(impl_->device, impl_->frame, impl_->pool, impl_->ring, timed);
        discard();
        return submission;
    } catch (...) {
        discard();
        throw;
    }
}

void Graph::discard() {
    const std::uint32_t next = std::max(impl_->frame.number + 1, 1U);
    impl_->frame = {};
    impl_->frame.number = next;
    impl_->pool.end_frame();
}

} // namespace tessera::graph
