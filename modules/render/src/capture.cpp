// Drawing many views at a time into memory, with their depths, ids and normals.

#include "frame_driver.hpp"

namespace tessera {
namespace render {
namespace {

/// A download holds these planes in this order, each with all views of the stack.
enum Plane : std::uint8_t { color_plane, depth_plane, id_plane, normal_plane, plane_count };

/// Of one view.
std::uint64_t plane_bytes(const CaptureDesc& desc, std::size_t plane) {
    const std::array<std::uint32_t, plane_count> pixel_bytes{
        desc.color ? gpu::bytes_per_texel(image_format(*desc.color)) : 0, when(desc.depth, 4),
        when(desc.ids, 4), when(desc.normals, 12)};
    return std::uint64_t{desc.size.x} * desc.size.y * pixel_bytes.at(plane);
}

std::uint64_t plane_offset(const CaptureDesc& desc, std::size_t plane, std::size_t view_count) {
    std::uint64_t offset = 0;
    for (std::size_t earlier = 0; earlier < plane; ++earlier) {
        offset += plane_bytes(desc, earlier) * view_count;
    }
    return offset;
}

/// Enough views to fill a GPU, and on a CPU no more than its caches hold.
std::size_t largest_stack(const gpu::Device& device, uvec2 size, std::uint64_t instance_count) {
    constexpr std::uint64_t max_views = 256;
    constexpr std::uint64_t max_placements = 1U << 22U;
    const std::uint64_t max_pixels = device.is_cpu() ? 1U << 19U : 1U << 23U;
    return std::max<std::uint64_t>(
        std::min({max_views, max_pixels / size.x / size.y, max_placements / (instance_count + 1),
                  std::uint64_t{device.max_image_side() / size.y}}),
        1);
}

/// The data has a visibility buffer of its own, which neither jitter nor LOD touches.
void add_data_passes(PassContext& context, const ViewJob& job, const CaptureDesc& desc,
                     graph::BufferId output) {
    std::vector<shader::View> cameras;
    for (const View& view : job.views) {
        cameras.emplace_back(make_view({view.viewpoint, job.size, context.scene.bounds})).time = job.time;
    }
    const Views stack = Views::stack(context.graph, std::move(cameras));
    const Visibility visibility = add_visibility_passes(context, stack, nullptr, Purpose::data);
    for (const auto& [plane, attribute] : {std::pair(depth_plane, shader::attribute_depth),
                                           {id_plane, shader::attribute_id},
                                           {normal_plane, shader::attribute_normal}}) {
        if (plane_bytes(desc, plane) > 0) {
            add_attribute_pass(context, stack, visibility, attribute, output,
                               plane_offset(desc, plane, stack.count()));
        }
    }
}

/// After the last sample, the pictures go to the start of `output`.
void add_color_passes(PassContext& context, ViewJob job, PixelFormat format, ViewHistory& history,
                      graph::BufferId output) {
    const uvec2 size = job.size * uvec2(1, job.views.size());
    const graph::ImageId image = context.graph.create_image({"pictures", size, image_format(format)});
    job.destination = {.image = image, .format = format};
    add_view_passes(context, job, history);
    if (job.sample + 1 < job.sample_count) {
        return;
    }
    context.graph.add_pass("pack pictures")
        .uses(image, graph::copy_source)
        .uses(output, graph::copy_destination)
        .run([=](const graph::Recorder& pass) {
            const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                           .imageExtent = {size.x, size.y, 1}};
            vkCmdCopyImageToBuffer(pass.handle(), pass.image(image).handle(), graph::copy_source.layout,
                                   pass.buffer(output).handle(), 1, &region);
        });
}

} // namespace

gpu::Download FrameDriver::capture_stack(const Frame& frame, std::span<const View> views,
                                         const CaptureDesc& desc, FrameStats* stats) {
    const gpu::Buffer buffer = downloader_.prepare(plane_offset(desc, plane_count, views.size()));
    ViewJob job{.views = views,
                .lighting = frame.lighting,
                .size = desc.size,
                .sample_count = desc.color ? frame.settings.samples.value_or(samples_in_a_still) : 1,
                .time = frame.packet.time_step};
    const auto build = [&](const SceneBuffers& scene, const LiveBins& bins) {
        const graph::BufferId output = graph.import(buffer);
        if (job.sample == 0 && (desc.depth || desc.ids || desc.normals)) {
            PassContext context = make_context(scene, bins, frame.settings);
            add_data_passes(context, job, desc, output);
            unsettled_.push_back(context.counters.read_back(graph));
        }
        if (desc.color) {
            PassContext context = make_context(scene, bins, frame.settings);
            add_color_passes(context, job, *desc.color, capture_history_, output);
            unsettled_.push_back(context.counters.read_back(graph));
        }
        if (job.sample + 1 == job.sample_count) {
            graph.add_pass("read back")
                .uses(output, {VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT})
                .keep();
        }
    };
    const auto submit = [&](std::uint32_t sample) {
        job.sample = sample;
        submit_graph(frame, stats, false, build);
    };
    try {
        do {
            capture_history_.temporal = {}; // a still shares no history
        } while (!attempt(job.sample_count, true, submit));
    } catch (...) {
        capture_history_ = {}; // it describes passes that never ran
        unsettled_.clear();
        throw;
    }
    return downloader_.start();
}

std::vector<Capture> FrameDriver::capture(const Frame& frame, const CaptureDesc& desc, FrameStats* stats) {
    check(frame.settings);
    check_picture_size(desc.size);
    if (plane_offset(desc, plane_count, 1) == 0) {
        throw Error("a capture needs at least one of colour, depth, ids and normals");
    }
    settle_earlier(true);
    std::size_t limit = desc.color && !can_stack(frame, store->bins.live())
                            ? 1
                            : largest_stack(store->device, desc.size, load_of(frame).second);
    std::vector<Capture> captures;
    captures.reserve(frame.views.size());
    while (captures.size() < frame.views.size()) {
        const std::span<const View> left = std::span(frame.views).subspan(captures.size());
        // Stacks of one size reuse each other's images.
        const std::size_t share = divide_up(left.size(), divide_up(left.size(), limit));
        std::uint32_t count = 1;
        while (count < share && left[count].background == left.front().background) {
            ++count;
        }
        try {
            const gpu::Download download = capture_stack(frame, left.first(count), desc, stats);
            for (std::uint32_t index = 0; index < count; ++index) {
                captures.emplace_back(download, desc, index, count);
            }
        } catch (const Error&) {
            if (count == 1 || store->uploads_lost) {
                throw;
            }
            limit = count / 2; // the limits on lists, shadow maps and memory hold for a whole stack
        }
    }
    return captures;
}

} // namespace render

template <typename T>
std::span<const T> Capture::plane(std::size_t which) const {
    const std::uint64_t bytes = render::plane_bytes(desc_, which);
    if (bytes == 0) {
        return {};
    }
    const std::byte& first = download_.bytes()[render::plane_offset(desc_, which, count_) + index_ * bytes];
    return {reinterpret_cast<const T*>(&first), bytes / sizeof(T)};
}

std::span<const std::byte> Capture::color() const {
    return plane<std::byte>(render::color_plane);
}

Image Capture::image() const {
    if (!desc_.color) {
        throw Error("the capture was made without colour");
    }
    const std::span<const std::byte> bytes = color();
    return {desc_.size, *desc_.color, {bytes.begin(), bytes.end()}};
}

std::span<const float> Capture::depth() const {
    return plane<float>(render::depth_plane);
}

std::span<const std::uint32_t> Capture::ids() const {
    return plane<std::uint32_t>(render::id_plane);
}

std::span<const vec3> Capture::normals() const {
    return plane<vec3>(render::normal_plane);
}

} // namespace tessera
