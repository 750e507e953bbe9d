#include "jobs/outputs.hpp"

#include "tessera/assets/data_image.hpp"
#include "tessera/assets/tile_map.hpp"

#include <fmt/format.h>

#include <set>

namespace tessera::cli {

namespace fs = std::filesystem;

void check_outputs(const RenderOptions& options, std::string_view prefix) {
    std::set<fs::path> seen;
    for (const fs::path* path : options.outputs.all()) {
        if (!path->empty() && !seen.insert(path->lexically_normal()).second) {
            throw Error(path->string() + " is named as two outputs");
        }
    }
    if (seen.empty()) {
        throw Error(fmt::format("{0}output is required, or else {0}depth, {0}ids or {0}normals", prefix));
    }
    if (is_tile_map(options.input) &&
        (options.outputs.color.empty() || seen.size() > 1 || options.turntable)) {
        throw Error(fmt::format("{1} is a map, so {0}depth, {0}ids, {0}normals and {0}turntable do not apply",
                                prefix, options.input.string()));
    }
}

CaptureDesc capture_desc(const RenderOptions& options) {
    const Outputs& outputs = options.outputs;
    CaptureDesc desc{options.size, std::nullopt, !outputs.depth.empty(), !outputs.ids.empty(),
                     !outputs.normals.empty()};
    if (!outputs.color.empty()) {
        desc.color =
            image_file_type(outputs.color) == ImageFileType::exr ? PixelFormat::rgba32f : PixelFormat::rgba8;
    }
    return desc;
}

Outputs outputs_of(const RenderOptions& options, std::uint32_t view) {
    const Outputs& outputs = options.outputs;
    if (!options.turntable) {
        return outputs;
    }
    const std::size_t digits = std::max<std::size_t>(std::to_string(*options.turntable - 1).size(), 3);
    const auto numbered = [&](const fs::path& path) {
        return path.empty() ? path
                            : path.parent_path() / fmt::format("{}_{:0{}}{}", path.stem().string(), view,
                                                               digits, path.extension().string());
    };
    return {numbered(outputs.color), numbered(outputs.depth), numbered(outputs.ids),
            numbered(outputs.normals)};
}

fs::path id_table_of(const RenderOptions& options) {
    return options.outputs.ids.empty() ? fs::path()
                                       : fs::path(options.outputs.ids).replace_extension(".json");
}

std::vector<fs::path> files_of(const RenderOptions& options) {
    std::vector<fs::path> files{id_table_of(options)};
    for (std::uint32_t view = 0; view < options.turntable.value_or(1); ++view) {
        const Outputs outputs = outputs_of(options, view);
        for (const fs::path* path : outputs.all()) {
            files.push_back(*path);
        }
    }
    std::erase(files, fs::path());
    return files;
}

bool is_written(const fs::path& file, const fs::path& input) {
    // A machine that lost its power can leave an empty file. A missing input has the earliest time.
    std::error_code missing;
    return file.empty() || (fs::is_regular_file(file, missing) && !fs::is_empty(file, missing) &&
                            fs::last_write_time(file, missing) >= fs::last_write_time(input, missing));
}

void save(const Capture& capture, const Outputs& outputs) {
    if (!outputs.color.empty()) {
        save_image(capture.image(), outputs.color);
    }
    if (!outputs.depth.empty()) {
        save_depth(capture.depth(), capture.size(), outputs.depth);
    }
    if (!outputs.ids.empty()) {
        save_ids(capture.ids(), capture.size(), outputs.ids);
    }
    if (!outputs.normals.empty()) {
        save_normals(capture.normals(), capture.size(), outputs.normals);
    }
}

} // namespace tessera::cli
