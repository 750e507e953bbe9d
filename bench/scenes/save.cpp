#include "scenes/scenes.hpp"

#include "tessera/core/file.hpp"
#include "tessera/core/parallel.hpp"

#include <fmt/compile.h>

namespace tessera::bench::scenes {
namespace {

/// Appends what `line(out, index)` writes for each index, on all cores.
void append_lines(std::string& text, std::size_t count, const auto& line) {
    std::array<fmt::memory_buffer, 64> parts;
    parallel_for(parts.size(), [&](std::size_t part) {
        for (std::size_t index = count * part / parts.size(); index < count * (part + 1) / parts.size();
             ++index) {
            line(fmt::appender(parts.at(part)), index);
        }
    });
    for (const fmt::memory_buffer& part : parts) {
        text.append(part.data(), part.size());
    }
}

std::string obj_text(const MeshData& mesh) {
    std::string text;
    append_lines(text, mesh.positions.size(), [&](fmt::appender out, std::size_t vertex) {
        const vec3& p = mesh.positions[vertex];
        const vec3& n = mesh.normals[vertex];
        fmt::format_to(out, FMT_COMPILE("v {} {} {}\nvn {} {} {}\n"), p.x, p.y, p.z, n.x, n.y, n.z);
    });
    append_lines(text, mesh.triangle_count(), [&](fmt::appender out, std::size_t triangle) {
        const std::uint32_t* corners = &mesh.indices[3 * triangle];
        fmt::format_to(out, "f {0}//{0} {1}//{1} {2}//{2}\n", corners[0] + 1, corners[1] + 1, corners[2] + 1);
    });
    return text;
}

} // namespace

void save(const ModelData& scene, const std::filesystem::path& path) {
    if (path.extension() == ".obj") {
        const std::string text = obj_text(scene.meshes.at(0).primitives.at(0).geometry);
        write_file(path, std::as_bytes(std::span(text)));
    } else {
        save_glb(scene, path);
    }
}

} // namespace tessera::bench::scenes
