#include "option_table.hpp"

#include "tessera/assets/data_image.hpp"
#include "values.hpp"

#include <fmt/format.h>

namespace tessera::cli {
namespace {

using Text = const std::string&;

/// `names` lists the enumerators in their order.
template <typename Enum>
Option choice(Text name, Text names, Text help, Enum& value) {
    return {name, names, help,
            [&value, names](Text text) { value = static_cast<Enum>(parse_choice(text, names)); }};
}

Option part(Text name, Text help, std::optional<std::string>& value) {
    return {name, "NAME|INDEX", help, [&value](Text text) { value = text; }};
}

Option switch_off(Text name, Text help, bool& value) {
    return {name, "", help, [&value](Text text) { value = parse_choice(text, "true|false") != 0; },
            Option::Kind::flag};
}

Option data_file(Text name, Text help, std::filesystem::path& path) {
    const auto apply = [&path](Text text) {
        std::ignore = data_file_type(text);
        path = text;
    };
    return {name, "OUT.npy|.exr|.png", help, apply, Option::Kind::path};
}

std::vector<Option> view_options(RenderOptions& options) {
    return {{"size", "WxH", fmt::format("Pixels ({}x{})", options.size.x, options.size.y),
             [&](Text text) {
                 options.size = parse_size(text);
                 options.size_is_given = true;
             }},
            {"eye", "X,Y,Z", "Where the camera is (the model is framed)",
             [&](Text text) { options.eye = parse_point(text); }},
            {"target", "X,Y,Z", "What it looks at (the model's centre)",
             [&](Text text) { options.target = parse_point(text); }},
            {"fov", "DEGREES", "Vertical field of view (45)",
             [&](Text text) {
                 options.projection.fov_degrees = static_cast<float>(parse_number(text, 0.001, 179));
                 options.fov_is_given = true;
             }},
            {"env", "FILE", "An equirectangular .hdr or .exr, in place of the built-in lights",
             [&](Text text) { options.environment = text; }, Option::Kind::path},
            {"background", "transparent|sky|#RRGGBB",
             options.background.color.a == 0 ? "(transparent, or white for JPEG)" : "(dark grey)",
             [&](Text text) { options.background = parse_background(text); }}};
}

std::vector<Option> model_options(RenderOptions& options) {
    return {
        part("scene", "One of the file's scenes (the one that it names)", options.scene),
        part("camera", "One of the file's cameras", options.camera),
        part("variant", "One of the file's sets of materials", options.variant),
        part("animation", "One of the file's animations (none, or with --time the first)", options.animation),
        {"time", "SECONDS", "The moment in the animation (0)",
         [&](Text text) { options.time = static_cast<float>(parse_number(text, -1e9, 1e9)); }}};
}

std::vector<Option> quality_options(RenderSettings& settings) {
    return {choice("tonemap", tone_map_names, "(neutral)", settings.tone_map),
            {"exposure", "EV", "Stops brighter or darker (0)",
             [&](Text text) { settings.exposure = static_cast<float>(parse_number(text, -64, 64)); }},
            {"samples", "N", "Jittered frames to average (8)",
             [&](Text text) { settings.samples = parse_count(text, 1, max_samples); }},
            choice("aa", anti_aliasing_names, "Real-time anti-aliasing (none)", settings.anti_aliasing),
            choice("raster", raster_names, "Which rasteriser draws (auto)", settings.raster),
            choice("debug", debug_view_names, "Show this in place of the lit surfaces (none)",
                   settings.debug_view),
            {"occlusion", "METRES",
             "How far surfaces shade each other from the environment; 0 is off (by the model's size)",
             [&](Text text) {
                 settings.ambient_occlusion_radius = static_cast<float>(parse_number(text, 0, 1e30));
             }},
            switch_off("no-lod", "Draw every triangle, however small", settings.lod),
            switch_off("no-cull", "Skip frustum, cone and occlusion culling", settings.culling),
            switch_off("no-shadows", "Let no light cast shadows", settings.shadows)};
}

} // namespace

std::vector<Option> picture_options(RenderOptions& options) {
    std::vector<Option> table = view_options(options);
    std::ranges::move(model_options(options), std::back_inserter(table));
    std::ranges::move(quality_options(options.settings), std::back_inserter(table));
    return table;
}

std::vector<Option> file_options(RenderOptions& options) {
    return {{"intrinsics", "FX,FY,CX,CY", "In pixels, as in OpenCV: the top-left pixel's centre is 0,0",
             [&](Text text) { options.intrinsics = parse_intrinsics(text); }},
            {"pose", "M00,M01,...,M33", "Camera to world, row by row: +X right, +Y down, +Z forward",
             [&](Text text) { options.pose = Viewpoint::from_pose(parse_matrix(text)); }},
            {"ortho", "HEIGHT", "An orthographic view, this many metres high",
             [&](Text text) {
                 options.projection.ortho_height = static_cast<float>(parse_number(text, 1e-30, 1e30));
             }},
            {"asset-root", "FOLDER", "Refuse a file's references that lead out of this folder",
             [&](Text text) { options.asset_root = parse_folder(text); }, Option::Kind::path}};
}

std::vector<Option> output_options(RenderOptions& options) {
    Outputs& outputs = options.outputs;
    return {{"output", "OUT.png|.jpg|.exr", "The picture; EXR is linear and not tone-mapped",
             [&](Text text) {
                 std::ignore = image_file_type(text);
                 outputs.color = text;
             },
             Option::Kind::path},
            data_file("depth", "Metres along the view's axis", outputs.depth),
            data_file("ids", "A number for each node, with their names in OUT.json", outputs.ids),
            data_file("normals", "In world space", outputs.normals),
            {"turntable", "N", "Orbit the model in N views, written to OUT_000.png and so on",
             [&](Text text) { options.turntable = parse_count(text, 1, 100'000); }}};
}

void check_combination(const RenderOptions& options, std::string_view prefix) {
    using Named = std::pair<const char*, bool>;
    const auto exclude = [&](Named one, std::initializer_list<Named> others) {
        for (const Named& other : others) {
            if (one.second && other.second) {
                throw Error(
                    fmt::format("{0}{1} cannot be combined with {0}{2}", prefix, one.first, other.first));
            }
        }
    };
    const Named eye{"eye", options.eye.has_value()};
    const Named target{"target", options.target.has_value()};
    const Named pose{"pose", options.pose.has_value()};
    const Named fov{"fov", options.fov_is_given};
    const Named intrinsics{"intrinsics", options.intrinsics.has_value()};
    const Named ortho{"ortho", options.projection.ortho_height > 0};
    const Named camera{"camera", options.camera.has_value()};
    exclude(camera, {eye, target, pose, fov, intrinsics, ortho});
    exclude(pose, {eye, target});
    exclude(intrinsics, {fov, ortho});
    exclude(ortho, {fov});
    if (options.eye && options.eye == options.target) {
        throw Error(fmt::format("{0}eye and {0}target must be different points", prefix));
    }
    for (const auto& [name, given] :
         {camera, Named{"scene", options.scene.has_value()}, Named{"variant", options.variant.has_value()},
          Named{"animation", options.animation.has_value()}}) {
        if (given && options.input.empty()) {
            throw Error(fmt::format("{}{} requires a FILE", prefix, name));
        }
    }
}

} // namespace tessera::cli
