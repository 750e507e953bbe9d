#include "commands.hpp"
#include "map.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tessera::cli {
namespace {

using Json = nlohmann::ordered_json;

/// Single precision is what the files hold, and printing more would only show noise.
Json to_json(const dvec3& point) {
    const auto rounded = [](double value) { return Json::parse(fmt::format("{:.9g}", value)).get<double>(); };
    return {rounded(point.x), rounded(point.y), rounded(point.z)};
}

const char* kind_name(gpu::DeviceKind kind) {
    constexpr std::array names{"discrete GPU", "integrated GPU", "GPU", "CPU"};
    return names[static_cast<std::size_t>(kind)];
}

Json describe_model(const std::filesystem::path& input) {
    const ModelData model = load_model(input, {.for_rendering = false});
    for (const std::string& warning : model.warnings) {
        log_to_stderr(Severity::warning, warning);
    }
    std::size_t primitives = 0;
    for (const ModelData::Mesh& mesh : model.meshes) {
        primitives += mesh.primitives.size();
    }
    Json summary{{"file", input.string()},
                 {"nodes", model.nodes.size()},
                 {"meshes", model.meshes.size()},
                 {"primitives", primitives},
                 {"triangles", count_triangles(model)},
                 {"materials", model.materials.size()},
                 {"textures", model.textures.size()},
                 {"bounds", nullptr}};
    if (const Bounds bounds = compute_bounds(model); !bounds.empty()) {
        summary["bounds"] = {{"min", to_json(bounds.min)}, {"max", to_json(bounds.max)}};
    }

    if (model.voxels) {
        summary["voxels"] = *model.voxels;
    }

    const auto list_names = [&](const char* key, const auto& items) {
        summary[key] = Json::array();
        for (const auto& item : items) {
            summary[key].push_back(item.name);
        }
    };
    list_names("scenes", model.scenes);
    list_names("cameras", model.cameras);
    list_names("animations", model.animations);
    summary["variants"] = model.variants;
    return summary;
}

} // namespace

void info(const std::filesystem::path& input, bool as_json) {
    const Json summary = is_tile_map(input) ? describe_map(input) : describe_model(input);
    const auto text = [&](const Json& value) {
        // Either way, nothing that a file holds can command a terminal.
        const std::string json = value.dump(-1, ' ', as_json, Json::error_handler_t::replace);
        return as_json ? json : printable(json);
    };
    if (as_json) {
        fmt::print("{}\n", text(summary));
        return;
    }
    for (const auto& [key, value] : summary.items()) {
        fmt::print("{:<12}{}\n", key,
                   key == "bounds" && value.is_object() ? text(value["min"]) + " to " + text(value["max"])
                                                        : text(value));
    }
}

void devices() {
    const std::vector<gpu::DeviceInfo> found = gpu::list_devices();
    if (found.empty()) {
        throw Error("Vulkan offers no device: install a GPU driver, or Mesa's lavapipe");
    }
    for (std::size_t index = 0; index < found.size(); ++index) {
        const gpu::DeviceInfo& device = found[index];
        fmt::print("{}  {}  ({}, {} MiB, {}){}{}\n", index, device.name, kind_name(device.kind),
                   device.memory_bytes >> 20U, device.driver,
                   device.missing.empty() ? "" : "  cannot be used: it lacks ", device.missing);
    }
}

} // namespace tessera::cli
