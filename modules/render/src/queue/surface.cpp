#include "queue/surface.hpp"

#include "passes/filters.hpp"

#include <utility>

namespace tessera::render {
namespace {

/// Lets `last` draw the next items too, if they follow its own and are drawn in the same way.
bool merge(HardwareDraw& last, const HardwareDraw& next) {
    auto* own = std::get_if<HardwareDraw::Items>(&last.what);
    const auto* added = std::get_if<HardwareDraw::Items>(&next.what);
    const bool alike = own != nullptr && added != nullptr && own->buffer == added->buffer &&
                       own->first + own->count == added->first && last.setup == next.setup &&
                       last.pipeline.handle() == next.pipeline.handle() && last.scissor == next.scissor &&
                       last.to_clip == next.to_clip;
    if (alike) {
        own->count += added->count;
    }
    return alike;
}

} // namespace

void Surface::start_from(graph::ImageId image) {
    image_ = image;
    image_holds_ = shader::holds_straight;
}

void Surface::end_run() {
    if (!items_.empty() || !draws_.empty()) {
        settle();
    }
}

void Surface::enter_group(std::string_view name) {
    if (!name.empty()) {
        end_run();
        name_.append("/").append(name);
    }
}

void Surface::leave_group(std::string_view name) {
    if (!name.empty()) {
        end_run();
        name_.resize(name_.size() - name.size() - 1);
    }
}

void Surface::add(ItemRange items) {
    flush_draws();
    items_.push_back(items);
}

void Surface::add(HardwareDraw draw) {
    draw.scissor = intersect(draw.scissor, {0, 0, size_});
    if (!(draw.scissor.x < draw.scissor.z && draw.scissor.y < draw.scissor.w)) {
        return;
    }
    if (draws_.empty()) {
        settle();
    } else if (merge(draws_.back(), draw)) {
        return;
    }
    draws_.push_back(std::move(draw));
    ++context_.stats.batches;
    ++context_.stats.draws;
}

graph::ImageId Surface::create_image(const char* name, VkFormat format) const {
    return context_.graph.create_image({name, size_, format});
}

graph::ImageId Surface::settle() {
    flush_draws();
    const bool in_place = image_holds_ == shader::holds_premultiplied;
    flush_items(in_place ? image_ : create_image("2D", CustomContext::color_format),
                shader::holds_premultiplied);
    return image_;
}

void Surface::finish(graph::ImageId target) {
    flush_draws();
    flush_items(target, shader::holds_straight);
}

void Surface::flush_draws() {
    if (draws_.empty()) {
        return;
    }
    const bool first = !depth_;
    depth_ = first ? create_image("2D depth", CustomContext::depth_format) : depth_;
    add_hardware_pass(context_.graph, name_, context_.buffers, {image_, depth_, first}, std::move(draws_));
    draws_.clear();
}

void Surface::flush_items(graph::ImageId target, std::uint32_t target_holds) {
    if (items_.empty() && target == image_) {
        return;
    }
    graph::Graph& graph = context_.graph;
    const bool on_cpu = graph.device().is_cpu();
    const TileGrid grid{size_, on_cpu ? uvec2(3) : uvec2(5, 4)}; // as in the kernel
    // Room for one even if there are none, because a software driver loads in branches that it does not take.
    const std::uint64_t run_bytes = std::max<std::size_t>(count_items(items_), 1) * sizeof(shader::Item);
    const graph::BufferId run = graph.create_buffer("tile items", run_bytes);
    const Binner::Needs bins = context_.binner.sort_into_rows(context_.items, context_.paints, items_, grid,
                                                              graph.upload(run, {0, run_bytes}));
    const graph::BufferId lists = graph.create_buffer("tile lists", bins.list_bytes);
    context_.binner.write_lists(graph.upload(lists, {0, bins.list_bytes}));

    // A CPU clears many times faster than its shaders store.
    const bool clears = on_cpu && bins.is_sparse && !image_;
    if (clears) {
        const bool straight = target_holds == shader::holds_straight && background_.a > 0;
        graph.clear(target, straight ? vec4(vec3(background_) / background_.a, background_.a) : background_);
    }
    const shader::TileArguments fixed{
        .background = background_,
        .size = size_,
        .source_holds = image_holds_,
        .target_holds = target_holds,
        .is_prepared = when(clears || (image_ == target && image_holds_ == target_holds), 1)};
    context_.buffers.add_pass(graph, name_, graph::Shaders::compute)
        .reads(run, lists)
        .modifies(image_)
        .writes(target)
        .run([=, &buffers = context_.buffers, source = image_,
              kernel = context_.store.kernel("queue/tiles.comp", bins.options)](const graph::Recorder& pass) {
            shader::TileArguments arguments = fixed;
            arguments.items = pass.address(run);
            arguments.vertices = pass.address(buffers.vertices);
            arguments.paints = pass.address(buffers.paints);
            arguments.lists = pass.address(lists);
            arguments.source = pass.storage(source ? source : target);
            arguments.target = pass.storage(target);
            pass.dispatch(kernel, arguments, {grid.tiles(), 1});
        });
    context_.stats.batches += items_.empty() ? 0 : 1;
    ++context_.stats.draws;
    items_.clear();
    image_ = target;
    image_holds_ = target_holds;
}

graph::ImageId Surface::snapshot() {
    const graph::ImageId copy = create_image("before stencil", CustomContext::color_format);
    context_.graph.copy(settle(), copy);
    return copy;
}

void Surface::apply_stencil(graph::ImageId before, Surface& stencil, const GroupCommand& group) {
    const graph::ImageId target = settle();
    const graph::ImageId shape = stencil.settle();
    context_.graph.add_pass(std::pmr::string(name_, context_.graph.memory()).append(" stencil"))
        .reads(shape, before)
        .modifies(target)
        .run([=, size = size_,
              kernel = context_.store.kernel("queue/stencil.comp")](const graph::Recorder& pass) {
            const shader::StencilArguments arguments{size,
                                                     pass.sampled(shape),
                                                     pass.sampled(before),
                                                     pass.storage(target),
                                                     when(group.stencil == Stencil::outside, 1),
                                                     group.alpha_threshold.value_or(-1)};
            pass.dispatch(kernel, arguments, tiles_of(size));
        });
    ++context_.stats.draws;
}

} // namespace tessera::render
