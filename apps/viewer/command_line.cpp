#include "command_line.hpp"

#include "options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace tessera::viewer {
namespace {

std::string quote(const std::string& word) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || std::string_view("/._-+,").find(letter) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) {
        return word;
    }
    std::string quoted = "'";
    for (const char letter : word) {
        quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
    }
    return quoted + "'";
}

class Line {
public:
    void add(bool wanted, std::string_view flag) { text += wanted ? fmt::format(" {}", flag) : ""; }

    template <typename Value>
    void add(std::string_view option, const std::optional<Value>& value) {
        text += value ? fmt::format(" {}={}", option, quote(fmt::format("{}", *value))) : "";
    }

    /// The first of the names is the default.
    template <typename Enum>
    void add(std::string_view option, Enum value, std::string_view names) {
        add(value != Enum{},
            fmt::format("{}={}", option, split_names(names).at(static_cast<std::size_t>(value))));
    }

    std::string text = "tessera render";
};

void add_camera(Line& line, const cli::RenderOptions& options) {
    line.add("--camera", options.camera);
    if (options.eye && options.target) {
        // A millionth of the distance, at any scale and however far from the origin.
        const int decimals =
            std::max(6 - static_cast<int>(std::log10(glm::distance(*options.eye, *options.target))), 0);
        for (const auto& [option, point] :
             {std::pair("--eye", *options.eye), {"--target", *options.target}}) {
            line.text += fmt::format(" {0}={2:.{1}f},{3:.{1}f},{4:.{1}f}", option, decimals, point.x, point.y,
                                     point.z);
        }
        line.add(options.projection.fov_degrees != Projection{}.fov_degrees,
                 fmt::format("--fov={}", options.projection.fov_degrees));
    }
}

void add_settings(Line& line, const RenderSettings& settings) {
    line.add(settings.exposure != 0, fmt::format("--exposure={}", settings.exposure));
    line.add("--tonemap", settings.tone_map, cli::tone_map_names);
    line.add("--aa", settings.anti_aliasing, cli::anti_aliasing_names);
    line.add("--raster", settings.raster, cli::raster_names);
    line.add("--debug", settings.debug_view, cli::debug_view_names);
    line.add("--samples", settings.samples);
    line.add("--occlusion", settings.ambient_occlusion_radius);
    line.add(!settings.lod, "--no-lod");
    line.add(!settings.culling, "--no-cull");
    line.add(!settings.shadows, "--no-shadows");
}

} // namespace

std::vector<std::string> split_names(std::string_view names) {
    std::vector<std::string> split;
    for (const auto name : std::views::split(names, '|')) {
        split.emplace_back(name.begin(), name.end());
    }
    return split;
}

std::string command_line(const cli::RenderOptions& options) {
    const auto path = [](const std::filesystem::path& file) {
        return file.empty() ? "" : quote(std::filesystem::absolute(file));
    };
    Line line;
    line.add(!options.input.empty(), path(options.input));
    line.text += fmt::format(" -o out.png --size={}x{}", options.size.x, options.size.y);
    add_camera(line, options);
    line.add("--scene", options.scene);
    line.add("--variant", options.variant);
    line.add("--animation", options.animation);
    line.add("--time", options.time);
    line.add(!options.environment.empty(), "--env=" + path(options.environment));
    const uvec3 color = glm::round(linear_to_srgb(options.background.color) * 255.0F);
    line.add(options.background.sky, "--background=sky");
    line.add(!options.background.sky && options.background.color.a > 0,
             fmt::format("--background='#{:02X}{:02X}{:02X}'", color.r, color.g, color.b));
    add_settings(line, options.settings);
    return line.text;
}

} // namespace tessera::viewer
