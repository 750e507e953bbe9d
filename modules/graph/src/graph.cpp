#include "graph_impl.hpp"

namespace tessera::graph {
namespace {

std::uint32_t add_resource(Frame& frame, std::string_view name, Frame::Resource&& resource) {
    frame.nodes.push_back({std::pmr::string(name, &frame.arena)});
    frame.resources.push_back(std::move(resource));
    return static_cast<std::uint32_t>(frame.nodes.size() - 1);
}

std::uint32_t import_once(Frame& frame, std::string_view name, Frame::Resource&& resource) {
    const gpu::SyncState* identity = &resource.sync();
    if (!frame.imports.contains(identity)) {
        const bool host_written = resource.buffer && resource.buffer.desc().memory == gpu::Memory::upload;
        frame.imports[identity] = add_resource(frame, name, std::move(resource));
        frame.nodes.back().imported = true;
        frame.nodes.back().has_contents = identity->last_use != 0 || host_written;
    }
    return frame.imports[identity];
}

} // namespace

void Frame::clear() {
    number = std::max(number + 1, 1U);
    passes.clear();
    callbacks.clear();
    held.clear();
    nodes.clear();
    resources.clear();
    imports.clear();
    staging.clear();
    semaphores.waits.clear();
    semaphores.signals.clear();
    arena.reset();
}

Graph::Graph(const gpu::Device& device) : impl_(std::make_unique<Impl>(device)) {}

Graph::~Graph() = default;

const gpu::Device& Graph::device() const {
    return impl_->device;
}

std::pmr::memory_resource* Graph::memory() {
    return &impl_->frame.arena;
}

BufferId Graph::create_buffer(std::string_view name, std::uint64_t size) {
    return {add_resource(impl_->frame, name, {.buffer_size = size}), impl_->frame.number};
}

ImageId Graph::create_image(gpu::ImageDesc desc) {
    desc.usage = 0;
    return {add_resource(impl_->frame, desc.name, {.image_desc = desc}), impl_->frame.number};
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
    return {import_once(impl_->frame, image.desc().name, {.image = image}), impl_->frame.number};
}

const gpu::ImageDesc& Graph::desc(ImageId image) const {
    const Frame::Resource& resource = impl_->frame.resources[impl_->frame.index_of(image)];
    return resource.image_desc ? *resource.image_desc : resource.image.desc();
}

Pass Graph::add_pass(std::string_view name, Shaders shaders) {
    Frame& frame = impl_->frame;
    frame.passes.push_back({std::pmr::string(name, memory()), std::pmr::vector<Use>(memory()),
                            std::pmr::vector<std::uint32_t>(memory())});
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
    impl_->frame.clear();
    impl_->pool.end_frame();
}

} // namespace tessera::graph
