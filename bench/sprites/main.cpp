// Usage: sprites_bench [COUNT...]

#include "swarm.hpp"
#include "tessera/draw2d/nodes.hpp"
#include "tessera/draw2d/tile_map.hpp"
#include "tessera/render/compositor.hpp"

#include <fmt/format.h>

namespace tessera::bench {
namespace {

class Bench {
public:
    Bench() {
        for (std::uint32_t variant = 0; variant < 8; ++variant) {
            frames_.push_back(
                std::make_shared<SpriteFrame>(resources_.create_texture(sprite_image(variant))));
        }
        fmt::print("{}; median ms a frame at {}x{}\n", renderer_.device().info().name, screen.x, screen.y);
    }

    void run_sprites(std::size_t count) {
        const Swarm swarm(count);
        std::optional<Timing> peer;
#ifdef TESSERA_HAS_SDL
        peer = time_sdl(swarm, count > 200'000 ? frame_count() / 3 : frame_count());
        fmt::print("{:>9} sprites  {:<20}{:9.2f}\n", count, "SDL", peer->milliseconds);
#endif
        const auto report = [&](const char* name, const Timing& ours, bool compare) {
            fmt::print("{:>9} sprites  {:<20}{:9.2f} ({:.2f} in the compositor)", count, name,
                       ours.milliseconds, ours.compositor_milliseconds);
            if (peer && compare) {
                fmt::print("  {:.1f}x; pictures differ by {:.2f}/255", peer->milliseconds / ours.milliseconds,
                           mean_difference(ours.picture, peer->picture));
            }
            fmt::print("\n");
        };
        report("canvas", time_canvas(swarm, 1), true);
        report("canvas, 8 textures", time_canvas(swarm, 8), false);
        report("canvas, in parallel", time_canvas(swarm, 1, true), true);
        report("nodes", time_nodes(swarm), true);
    }

    void run_map(ivec2 cells) {
        TileMapData data{.size = cells, .tile_size = ivec2(sprite_side), .tilesets = {{}}, .layers = {{}}};
        for (std::uint32_t id = 0; id < 8; ++id) {
            data.images.push_back(sprite_image(id));
            data.tilesets[0].tiles[id] = {.image = id, .size = uvec2(sprite_side)};
        }
        for (int index = 0; index < cells.x * cells.y; ++index) {
            data.layers[0].cells.set({index % cells.x, index / cells.x}, 1 + index % 7);
        }
        TileMap map(resources_, std::move(data));
        const vec2 room = map.bounds().size - vec2(screen);
        const Timing timing = time([&](int frame) {
            const float along = static_cast<float>(frame) / static_cast<float>(frame_count() + 1);
            map.draw(canvas_, {vec2(screen) / 2.0F + room * along});
        });
        fmt::print("{:>9} tiles    {:<20}{:9.2f}\n", fmt::format("{}x{}", cells.x, cells.y), "scrolling map",
                   timing.milliseconds);
    }

private:
    [[nodiscard]] int frame_count() const {
        return renderer_.device().info().kind == gpu::DeviceKind::cpu ? 9 : 45;
    }

    static double mean_difference(const Image& a, const Image& b) {
        double sum = 0;
        for (std::size_t index = 0; index < a.bytes.size(); ++index) {
            sum += std::abs(static_cast<int>(a.bytes[index]) - static_cast<int>(b.bytes[index]));
        }
        return sum / static_cast<double>(a.bytes.size());
    }

    /// Includes moving the sprites and waiting for the GPU.
    Timing time(const std::function<void(int)>& draw) {
        const double milliseconds = median_milliseconds(frame_count(), [&](int frame) {
            canvas_.begin(screen, {0, 0, 0});
            draw(frame);
            compositor_.draw(target_, canvas_.queue());
        });
        const double drawing =
            median_milliseconds(5, [&](int) { compositor_.draw(target_, canvas_.queue()); });
        return {milliseconds, renderer_.read(target_), drawing};
    }

    Timing time_canvas(const Swarm& swarm, std::size_t textures, bool parallel = false) {
        return time([&](int frame) {
            const auto draw = [&](Canvas& canvas, std::size_t begin, std::size_t end) {
                for (std::size_t index = begin; index < end; ++index) {
                    canvas.sprite(*frames_[index & (textures - 1)],
                                  Rect{swarm.position(index, frame), vec2(sprite_side)});
                }
            };
            parallel ? canvas_.in_parallel(swarm.size(), draw) : draw(canvas_, 0, swarm.size());
        });
    }

    Timing time_nodes(const Swarm& swarm) {
        Node2D root;
        for (std::size_t index = 0; index < swarm.size(); ++index) {
            root.add<Sprite>(frames_[0]).anchor = vec2(0);
        }
        return time([&](int frame) {
            for (std::size_t index = 0; const auto& sprite : root.children()) {
                sprite->position = swarm.position(index++, frame);
            }
            root.draw(canvas_);
        });
    }

    Renderer renderer_;
    Resources& resources_ = renderer_.resources();
    Compositor compositor_{renderer_};
    Canvas canvas_{resources_};
    Target target_{resources_, TargetDesc{screen}};
    std::vector<Ref<const SpriteFrame>> frames_;
};

} // namespace
} // namespace tessera::bench

int main(int argc, char** argv) {
    std::vector<std::string> counts(argv + 1, argv + argc);
    if (counts.empty()) {
        counts = {"1000", "100000", "1000000"};
    }
    tessera::bench::Bench bench;
    for (const std::string& count : counts) {
        bench.run_sprites(std::stoul(count));
    }
    bench.run_map({121, 69});
    bench.run_map({4096, 4096});
}
