// 2D: sprites beside SDL, and text and maps beside the compositor's own hardware path.

#include "cases.hpp"
#include "sprites/swarm.hpp"

#include <fmt/format.h>

namespace tessera::bench {
namespace {

using Painter = std::function<void(Canvas&, int)>;

/// Includes `paint` and waiting for the GPU.
Result time_2d(Bench& bench, const Painter& paint, RasterMode raster = RasterMode::automatic) {
    Compositor compositor(bench.renderer);
    Canvas canvas(bench.resources);
    compositor.raster = raster;
    return bench.time_drawing(compositor.raster, [&](int frame) {
        canvas.begin(picture_size, {0, 0, 0});
        paint(canvas, frame);
        compositor.draw(bench.target, canvas.queue());
    });
}

Ref<const SpriteFrame> make_frame(Bench& bench, std::uint32_t side, std::uint32_t variant = 0) {
    return std::make_shared<SpriteFrame>(bench.resources.create_texture(sprite_image(side, variant)));
}

/// `textures` is a power of two.
Result time_canvas(Bench& bench, const Swarm& swarm, std::uint32_t textures, bool parallel = false) {
    std::vector<Ref<const SpriteFrame>> frames(textures);
    std::ranges::generate(frames, [&] { return make_frame(bench, swarm.side); });
    return time_2d(bench, [&](Canvas& whole, int frame) {
        const auto draw = [&](Canvas& canvas, std::size_t begin, std::size_t end) {
            for (std::size_t index = begin; index < end; ++index) {
                canvas.sprite(*frames[index & (textures - 1)],
                              Rect{swarm.position(index, frame), vec2(uvec2(swarm.side))});
            }
        };
        parallel ? whole.in_parallel(swarm.size(), draw) : draw(whole, 0, swarm.size());
    });
}

Result time_nodes(Bench& bench, const Swarm& swarm) {
    const Ref<const SpriteFrame> picture = make_frame(bench, swarm.side);
    Node2D root;
    for (std::size_t index = 0; index < swarm.size(); ++index) {
        root.add<Sprite>(picture).anchor = vec2(0);
    }
    return time_2d(bench, [&](Canvas& canvas, int frame) {
        for (std::size_t index = 0; const auto& sprite : root.children()) {
            sprite->position = swarm.position(index++, frame);
        }
        root.draw(canvas);
    });
}

Case swarm_case(const std::string& name, std::size_t count, std::uint32_t side) {
    const auto run = [=](Bench& bench) {
        const Swarm swarm(count, side);
        Bench::report("", time_canvas(bench, swarm, 1));
        if (count >= 100'000) {
            Bench::report("8 textures in turn", time_canvas(bench, swarm, 8));
            Bench::report("in_parallel", time_canvas(bench, swarm, 1, true));
            Bench::report("nodes", time_nodes(bench, swarm));
        }
    };
    return {name, {bench_side(ours, run), peer_side("SDL", "sdl_peer", [=](const Options& options) {
                       return Arguments{std::to_string(count), std::to_string(side),
                                        options.on_cpu ? "cpu" : "any"};
                   })}};
}

/// Three pages side by side, of about 10,000 letters each, which are laid out anew in every frame.
Painter pages(Bench& /*bench*/) {
    std::string page;
    for (int sentence = 0; sentence < 160; ++sentence) {
        page += fmt::format("Sentence {} tells how the quick brown fox jumps over the lazy dog. ", sentence);
    }
    return [page](Canvas& canvas, int frame) {
        for (int column = 0; column < 3; ++column) {
            canvas.text(page, vec2(10 + 640 * column, frame % 8),
                        {.format = {.size = 10, .wrap_width = 620}});
        }
    };
}

Painter scrolling_map(Bench& bench, ivec2 cells) {
    constexpr std::uint32_t side = 16;
    TileMapData data{.size = cells, .tile_size = ivec2(side), .tilesets = {{}}, .layers = {{}}};
    for (std::uint32_t id = 0; id < 8; ++id) {
        data.images.push_back(sprite_image(side, id));
        data.tilesets[0].tiles[id] = {.image = id, .size = uvec2(side)};
    }
    for (int index = 0; index < cells.x * cells.y; ++index) {
        data.layers[0].cells.set({index % cells.x, index / cells.x}, 1 + index % 7);
    }
    return [map = std::make_shared<TileMap>(bench.resources, std::move(data))](Canvas& canvas, int frame) {
        const vec2 room = map->bounds().size - vec2(picture_size);
        map->draw(canvas, {vec2(picture_size) / 2.0F + room * static_cast<float>(frame) / 100.0F});
    };
}

Case beside_hardware(const std::string& name, const std::function<Painter(Bench&)>& make_painter) {
    const auto side = [&](const char* who, RasterMode raster) {
        return bench_side(
            who, [=](Bench& bench) { Bench::report("", time_2d(bench, make_painter(bench), raster)); });
    };
    return {name, {side(ours, RasterMode::automatic), side("hardware", RasterMode::hardware)}};
}

} // namespace

Cases sprites() {
    return {
        swarm_case("1,000 sprites", 1000, 16),
        swarm_case("100,000 sprites", 100'000, 16),
        swarm_case("1,000,000 sprites", 1'000'000, 16),
        swarm_case("200 sprites of 512x512", 200, 512),
        beside_hardware("Pages of text", pages),
        beside_hardware("Map of 121x69 tiles", [](Bench& bench) { return scrolling_map(bench, {121, 69}); }),
        beside_hardware("Map of 4096x4096 tiles",
                        [](Bench& bench) { return scrolling_map(bench, ivec2(4096)); })};
}

} // namespace tessera::bench
