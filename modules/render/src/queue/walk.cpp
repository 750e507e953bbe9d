#include "queue/walk.hpp"

#include "resources/store.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>

namespace tessera::render {
namespace {

using Kind = Command::Kind;

vec4 premultiplied(Color color) {
    return vec4(color.r, color.g, color.b, 255) * (static_cast<float>(color.a) / (255 * 255));
}

bool has_own_state(const MeshCommand& mesh) {
    return !mesh.batched || !mesh.depth_test || !mesh.depth_write;
}

/// How far the meshes of a group take part in the scene.
enum class Bond : std::uint8_t { none, shadows, whole };

/// Turns the groups that draw into one target into passes.
class Walk {
public:
    Walk(Workshop& shop, const Recording& recording, const Frame& scene, Target& target, RasterMode mode)
        : shop_(shop),
          recording_(recording),
          scene_(scene),
          target_(target),
          size_(target.desc().size),
          mode_(mode),
          context_{shop.graph,  *shop.store, shop.buffers, recording.items, shop.uploads.paints(),
                   shop.binner, shop.stats} {
        if (!scene.views.empty()) {
            lens_ = Lens(scene, size_);
        }
    }

    /// Only the root's target shows the scene.
    void run(std::uint32_t index) {
        const Group& group = recording_.groups[index];
        const bool shows_scene = index == 0 && !scene_.views.empty();
        sort(index, shows_scene ? Bond::whole : Bond::none);
        const std::span<const Place> order = shop_.orders[index];
        const auto behind = static_cast<std::size_t>(std::ranges::count(order, Part::behind, &Place::part));
        const bool bare = behind > 0 || group.desc.background.a > 0;

        vec4 background = premultiplied(group.desc.background);
        if (shows_scene && bare) {
            const vec4 color = scene_.views.front().background.color;
            background = background * (1 - color.a) + vec4(linear_to_srgb(color), 1) * color.a;
        }
        Surface surface(context_, size_, background);
        if (!shows_scene) {
            draw_group(surface, index);
        } else {
            const Picture picture = shop_.layers.draw_scene(target_, scene_, bare, needs_depth_);
            ++shop_.stats.batches;
            ++shop_.stats.draws;
            draw_commands(surface, group, order.first(behind));
            if (bare || needs_depth_) {
                surface.add(picture_draw(picture, {.depth_write = true}, no_scissor, 0));
            } else {
                surface.start_from(shop_.graph.import(picture.color));
            }
            draw_commands(surface, group, order.subspan(behind));
        }
        surface.finish(shop_.graph.import(target_.gpu_image()));
    }

private:
    /// Orders a group and those in it, and hands the scene the meshes that can join it.
    void sort(std::uint32_t index, Bond bond) {
        const Group& group = recording_.groups[index];
        std::vector<Place>& order = shop_.orders[index];
        order.clear();
        for (const Command& command : group.commands) {
            const Part part = command.part();
            const float key =
                part == Part::transparent ? -lens_.distance_to(command.center) : command.order.global_z;
            order.push_back({part, std::isnan(key) ? 0 : key, static_cast<std::uint32_t>(order.size())});
            survey(command, command.tests_depth() ? bond : std::min(bond, Bond::shadows));
        }
        if (!std::ranges::is_sorted(order, std::less())) {
            std::ranges::sort(order, std::less());
        }
        if (group.desc.stencil != Stencil::none) {
            sort(index + 1, Bond::none);
        }
    }

    void survey(const Command& command, Bond bond) {
        if (command.kind == Kind::group) {
            const GroupCommand& desc = recording_.groups[command.first].desc;
            if (desc.target == nullptr) {
                const bool clips = desc.scissor || desc.stencil != Stencil::none;
                sort(command.first, clips ? std::min(bond, Bond::shadows) : bond);
            }
        } else if ((command.order.is_3d || command.kind == Kind::mesh) && scene_.views.empty()) {
            throw Error("a queue with 3D commands needs a frame with a view to see them through");
        } else if (command.kind == Kind::mesh && bond == Bond::whole &&
                   !has_own_state(recording_.meshes[command.first])) {
            shop_.layers.add(recording_.meshes[command.first]);
            shop_.in_scene[command.first] = true;
        } else {
            needs_depth_ = needs_depth_ || command.tests_depth();
            if (command.kind == Kind::mesh && bond != Bond::none) {
                shop_.layers.add_caster(recording_.meshes[command.first]);
            }
        }
    }

    void draw_group(Surface& surface, std::uint32_t index) {
        const Group& group = recording_.groups[index];
        surface.enter_group(group.name);
        const graph::ImageId before =
            group.desc.stencil != Stencil::none ? surface.snapshot() : graph::ImageId{};
        draw_commands(surface, group, shop_.orders[index]);
        if (before) {
            Surface stencil(context_, size_);
            draw_group(stencil, index + 1);
            surface.apply_stencil(before, stencil, group.desc);
        }
        surface.leave_group(group.name);
    }

    void draw_commands(Surface& surface, const Group& group, std::span<const Place> order) {
        const Setup* last_setup = nullptr;
        for (std::size_t at = 0; at < order.size(); ++at) {
            const Command& command = group.commands[order[at].command];
            if (command.kind == Kind::group) {
                if (recording_.groups[command.first].desc.target == nullptr) {
                    draw_group(surface, command.first);
                }
            } else if (command.kind == Kind::mesh) {
                const bool is_last = at + 1 == order.size();
                draw_mesh(surface, group, command,
                          is_last ? nullptr : &group.commands[order[at + 1].command]);
            } else if (command.kind == Kind::batch && recording_.batches[command.first]->size() == 0) {
                continue;
            } else if (command.suits_tiles(mode_)) {
                surface.add(ItemRange{command.first, command.count});
            } else {
                HardwareDraw draw = hardware_draw(group, command);
                draw.setup = last_setup = are_alike(last_setup, draw.setup) ? last_setup : draw.setup;
                surface.add(std::move(draw));
            }
        }
    }

    [[nodiscard]] bool are_alike(const Setup* a, const Setup* b) const {
        const auto parameters = [&](const Setup* setup) {
            return std::span(recording_.bytes)
                .subspan(setup->parameters, setup->parameter_count * sizeof(vec4));
        };
        return a != nullptr && b != nullptr && a->paint == b->paint &&
               std::ranges::equal(parameters(a), parameters(b));
    }

    [[nodiscard]] HardwareDraw hardware_draw(const Group& group, const Command& command) {
        HardwareDraw draw{.scissor = group.scissor, .opaque = command.part() == Part::opaque};
        if (command.order.is_3d) {
            draw.scissor = intersect(draw.scissor, {lens_.rect.offset, lens_.rect.offset + lens_.rect.size});
            draw.to_clip = lens_.to_clip;
        } else {
            draw.to_clip = glm::scale(glm::translate(mat4(1), vec3(-1, -1, 0)), vec3(2.0F / vec2(size_), 0));
        }
        DrawState state{draw.opaque ? Blend{BlendMode::custom} : command.blend, command.tests_depth(),
                        draw.opaque};
        if (command.kind == Kind::custom) {
            draw.what = &recording_.customs[command.first];
            return draw;
        }
        if (command.kind == Kind::primitive) {
            draw.what = &recording_.primitives[command.first];
            state.layout = recording_.primitives[command.first].layout;
        } else if (command.kind == Kind::batch) {
            QuadBatch::Impl& batch = recording_.batches[command.first]->impl();
            shop_.stats.batch_bytes_uploaded += shop_.uploads.upload(shop_.graph, batch);
            draw.what = HardwareDraw::Items{shop_.graph.import(batch.buffer), 0,
                                            static_cast<std::uint32_t>(batch.items.size())};
        } else {
            draw.what = HardwareDraw::Items{shop_.buffers.items, command.first, command.count};
        }
        DrawShader* stages = &shop_.item_shader;
        if (command.setup != shader::no_index) {
            draw.setup = &recording_.setups[command.setup];
            draw.to_clip *= draw.setup->transform;
            stages = draw.setup->shader ? draw.setup->shader.get() : stages;
        }
        shop_.store->check_owns(stages->store(), "shader");
        draw.pipeline = stages->pipeline(state);
        return draw;
    }

    /// Neighbours in a 3D part share a picture. Elsewhere order must win over depth, so each has its own.
    void draw_mesh(Surface& surface, const Group& group, const Command& command, const Command* next) {
        if (shop_.in_scene[command.first]) {
            return;
        }
        const MeshCommand& mesh = recording_.meshes[command.first];
        shop_.layers.add(mesh);
        if (next != nullptr && next->kind == Kind::mesh && command.tests_depth() &&
            next->part() == command.part() && !has_own_state(mesh) &&
            !has_own_state(recording_.meshes[next->first])) {
            return;
        }
        const DrawState state{.depth_test = command.tests_depth() && mesh.depth_test,
                              .depth_write = command.part() == Part::opaque && mesh.depth_write};
        const Picture picture = shop_.layers.draw_apart(size_, scene_, state.depth_test || state.depth_write);
        ++shop_.stats.draws;
        surface.add(picture_draw(picture, state, group.scissor, lens_.distance_to(command.center)));
    }

    [[nodiscard]] HardwareDraw picture_draw(const Picture& picture, const DrawState& state,
                                            const Scissor& scissor, float thin_distance) {
        const shader::PictureArguments arguments{.depth_terms = lens_.depth_terms,
                                                 .view_offset = lens_.rect.offset,
                                                 .thin_distance = thin_distance};
        return {HardwareDraw::FinishedPicture{shop_.graph.import(picture.color),
                                              shop_.graph.import(picture.distances), arguments},
                shop_.picture_shader.pipeline(state), scissor};
    }

    Workshop& shop_;
    const Recording& recording_;
    const Frame& scene_;
    Target& target_;
    uvec2 size_;
    RasterMode mode_;
    SurfaceContext context_;
    Lens lens_;
    bool needs_depth_ = false;
};

} // namespace

void add_queue_passes(Workshop& shop, const Recording& recording, std::uint32_t group, const Frame& scene,
                      Target& target, RasterMode mode) {
    Walk(shop, recording, scene, target, mode).run(group);
}

} // namespace tessera::render
