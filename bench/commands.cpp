// Maps and the sandbox through the command, from its start to its exit.

#include "cases.hpp"
#include "sprites/swarm.hpp"
#include "suite/process.hpp"

#include <fmt/format.h>

namespace tessera::bench {
namespace {

using MapFile = std::function<std::filesystem::path(const Options&)>;

/// Of the tiles that the library's maps have, in a tileset of one image.
std::filesystem::path write_map(const Options& options, uvec2 cells) {
    constexpr std::uint32_t side = 16;
    Image tiles = Image::blank({side, 0});
    for (std::uint32_t id = 0; id < 8; ++id, tiles.size.y += side) {
        std::ranges::copy(sprite_image(side, id).bytes, std::back_inserter(tiles.bytes));
    }
    save_image(tiles, options.scratch / "tiles.png");
    std::string gids = "1";
    for (std::uint32_t index = 1; index < cells.x * cells.y; ++index) {
        gids += fmt::format(",{}", 1 + index % 7);
    }
    return write_text(
        options.scratch / "map.tmx",
        fmt::format(
            R"(<map orientation="orthogonal" width="{0}" height="{1}" tilewidth="{2}" tileheight="{2}">
<tileset firstgid="1" tilewidth="{2}" tileheight="{2}"><image source="tiles.png"/></tileset>
<layer width="{0}" height="{1}"><data encoding="csv">{3}</data></layer></map>)",
            cells.x, cells.y, side, gids));
}

Case beside_tiled(const std::string& name, const MapFile& map) {
    const auto own = [=](const Options& options) {
        const std::string picture = options.scratch / "picture.png";
        print_result(time_command(tessera_command(options, {"render", map(options), "-o", picture}), picture,
                                  options.picture_file()));
    };
    const auto tiled = [=](const Options& options) {
        const Arguments program{"env", "QT_QPA_PLATFORM=offscreen", "tmxrasterizer"};
        if (!run_program(with(program, {"--version"})).succeeded) {
            throw Skip("tmxrasterizer is not installed");
        }
        const std::string picture = options.scratch / "picture.png";
        print_result(time_command(with(program, {"--no-smoothing", map(options), picture}), picture,
                                  options.picture_file()));
    };
    return {name, {{ours, own}, {"Tiled", tiled}}};
}

void time_sandbox(const Options& options) {
    const std::string picture = options.scratch / "picture.png";
    const Arguments command =
        tessera_command(options, {"sandbox", "--headless", "--size", size_argument(picture_size),
                                  "--distance", "1024", "--screenshot", picture});
    const int more = options.on_cpu ? 5 : 200;
    const Result first = time_command(command, picture, options.picture_file());
    const Finished longer = run_program(with(command, {"--frames", std::to_string(1 + more)}));
    Bench::report("", first,
                  fmt::format("{:.2f} ms for each later frame; no baseline draws its sky, water and shadows",
                              (longer.milliseconds - first.milliseconds) / more));
}

} // namespace

Cases commands() {
    const auto sample = [](const Options& options) {
        return options.asset("tiled/isometric/isometric_grass_and_water.tmx");
    };
    return {beside_tiled("Map of 25x25 isometric tiles, command", sample),
            beside_tiled("Map of 121x69 tiles, command",
                         [](const Options& options) { return write_map(options, {121, 69}); }),
            beside_tiled("Map of 256x256 tiles, command",
                         [](const Options& options) { return write_map(options, {256, 256}); }),
            {"Voxels: tessera sandbox, 1024 blocks, command", {{ours, time_sandbox}}}};
}

} // namespace tessera::bench
