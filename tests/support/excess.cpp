#include "support/excess.hpp"

#include "tessera/assets/model.hpp"
#include "tessera/assets/sheet.hpp"
#include "tessera/assets/tile_map.hpp"

#include <fstream>

namespace tessera::test {
namespace {

namespace fs = std::filesystem;
using Writer = std::function<fs::path(const TemporaryFolder&)>;

/// Only the header of a grey image of 16384x16384.
constexpr std::string_view
    huge_png("\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\x40\0\0\0\x40\0\x08\0\0\0\0\x8C\xA3\x4F\x58", 33);

/// Beside it lie small.png, and huge0.png to huge16.png.
Writer file(const char* name, const std::string& text) {
    return [=](const TemporaryFolder& folder) {
        save_image(Image::blank(uvec2(1024)), folder.path() / "small.png");
        for (int index = 0; index < 17; ++index) {
            folder.write("huge" + std::to_string(index) + ".png", huge_png);
        }
        return folder.write(name, text);
    };
}

Writer holes(const char* name, const char* start, std::uint64_t gibibytes) {
    return [=](const TemporaryFolder& folder) {
        fs::path path = folder.write(name, start);
        fs::resize_file(path, (gibibytes << 30U) + 1);
        return path;
    };
}

Writer long_file(const char* name, const char* start, const std::string& piece, int count) {
    return [=](const TemporaryFolder& folder) {
        fs::path path = folder.write(name, start);
        std::ofstream stream(path, std::ios::app);
        for (int index = 0; index < count; ++index) {
            stream << piece;
        }
        return path;
    };
}

/// Accessors 0 and 1 are 2^24 vectors and scalars, all zero, and accessor 2 is three vectors.
Writer gltf(const std::string& properties) {
    return file(
        "a.gltf",
        R"({"asset":{"version":"2.0"},"accessors":[{"componentType":5126,"type":"VEC3","count":16777216},
        {"componentType":5126,"type":"SCALAR","count":16777216},{"componentType":5126,"type":"VEC3","count":3}],)" +
            properties + "}");
}

std::string meshes(const std::string& primitive, std::size_t count) {
    return R"("meshes":[{"primitives":[)" + repeated("{" + primitive + "}", count, ",") + "]}]";
}

std::vector<Excess> excessive_gltf() {
    const std::string large = R"("attributes":{"POSITION":0})";
    const std::string small = R"("attributes":{"POSITION":2})";
    const auto nodes = [](const char* node, std::size_t count) {
        return R"(,"nodes":[)" + repeated(node, count, ",") + "]";
    };
    // `stream` is percent-encoded throughout, and starts at the method.
    const auto draco = [&](const std::string& stream) {
        const std::string length = R"("byteLength":)" + std::to_string(8 + stream.size() / 3);
        const std::string extension =
            R"("KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0}})";
        return gltf(R"("buffers":[{)" + length + R"(,"uri":"data:,DRACO%02%02%01)" + stream +
                    R"("}],"bufferViews":[{"buffer":0,)" + length + "}]," +
                    meshes(small + R"(,"extensions":{)" + extension + "}", 1));
    };
    return {
        {"JSON text", "1 GiB", holes("a.gltf", "{", 1)},
        {"JSON values", "50000000 values", long_file("a.gltf", "[", repeated("0,", 10'000), 5001), true},
        {"JSON nesting", "too deep", file("a.gltf", repeated("[", 1000) + repeated("]", 1000))},
        {"glTF triangles", "the limits are", gltf(meshes(large, 40))},
        {"glTF posed copies", "8 GiB",
         gltf(meshes(large + R"(,"targets":[{"POSITION":0}])", 1) + nodes(R"({"mesh":0})", 50))},
        {"glTF placements", "place 25000000 primitives",
         gltf(meshes(small, 5000) + nodes(R"({"mesh":0})", 5000))},
        {"glTF instances", "8 GiB",
         gltf(
             meshes(small, 1) +
             nodes(R"({"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":0}}}})", 20))},
        {"glTF keys", "8 GiB",
         gltf(R"("nodes":[{}],"animations":[{"samplers":[{"input":1,"output":0}],"channels":[)" +
              repeated(R"({"sampler":0,"target":{"node":0,"path":"scale"}})", 50, ",") + "]}]")},
        {"glTF textures", "pixels in all",
         gltf(R"("images":[)" + repeated(R"({"uri":"huge0.png"})", 17, ",") + R"(],"textures":[)" +
              repeated(R"({"source":@})", 17, ",") + R"(],"materials":[)" +
              repeated(R"({"emissiveTexture":{"index":@}})", 17, ",") + "]")},
        {"Draco triangles", "announces", // 500 million, by the edgebreaker method
         draco("%01%00%00%00%03%80%CA%B5%EE%01")},
        // One triangle by the sequential method, and one decoder for two attributes of 255 floats.
        {"Draco attributes", "510 components",
         draco("%00%00%00%01%03%01%00%01%02%01%02%00%09%FF%00%00%04%09%FF%00%01%00%00")},
    };
}

std::vector<Excess> excessive_maps() {
    const auto map = [](const std::string& body) {
        return file("a.tmx", R"(<map tilewidth="1" tileheight="1">)" + body + "</map>");
    };
    const std::string tileset = R"(<tileset tilewidth="1" tileheight="1"><image source="small.png"/>)";
    return {
        {"XML text", "1 GiB", holes("a.tmx", "<", 1)},
        {"XML elements", "50000000 values", long_file("a.tmx", "<map>", repeated("<a/>", 10'000), 5001),
         true},
        {"Map nesting", "nested", map(repeated("<group>", 100'000) + repeated("</group>", 100'000))},
        {"Map cells", "268435456 cells",
         map(repeated(R"(<layer width="1" height="4000000"><data encoding="csv">1</data></layer>)", 5))},
        {"Map tiles", "1048576 tiles", map(repeated(tileset + "</tileset>", 2)), true},
        {"Map images", "pixels in all",
         map(repeated(R"(<imagelayer><image source="huge@.png"/></imagelayer>)", 17))},
        {"Map objects", "256 MiB",
         map(R"(<tileset><tile id="0"><properties><property value=")" + std::string(1'000'000, 'a') +
             R"("/></properties></tile></tileset><objectgroup>)" + repeated(R"(<object gid="1"/>)", 300) +
             "</objectgroup>")},
        {"Tile frames", "4096 frames",
         map("<tileset><tile><animation>" + repeated("<frame/>", 5000) + "</animation></tile></tileset>")},
    };
}

} // namespace

std::string repeated(std::string_view pattern, std::size_t count, std::string_view separator) {
    std::string text;
    for (std::size_t index = 0; index < count; ++index) {
        std::string copy(pattern);
        for (std::size_t at = copy.find('@'); at != std::string::npos; at = copy.find('@', at)) {
            copy.replace(at, 1, std::to_string(index));
        }
        text.append(index > 0 ? separator : "").append(copy);
    }
    return text;
}

std::vector<Excess> excessive_files() {
    const auto derived_textures = [](const TemporaryFolder& folder) {
        folder.write("a.mtl", repeated("newmtl m@\nmap_Kd huge@.png\nmap_d huge0.png\n", 8));
        return file("a.obj", "mtllib a.mtl\nv 0 0 0\n" + repeated("usemtl m@\np 1\n", 8))(folder);
    };
    std::vector<Excess> all{
        {"Any file", "16 GiB", holes("a.obj", "v", 16)},
        {"Image side", "16384", file("a.hdr", "#?RADIANCE\n\n-Y 1 +X 16385\n")},
        {"Image of floats", "134217728 pixels", file("a.hdr", "#?RADIANCE\n\n-Y 16384 +X 16384\n")},
        {"OBJ corners", "16384 corners", file("a.obj", "v 0 0 0\nf" + repeated(" 1", 16385))},
        {"OBJ name", "4096 bytes", file("a.obj", "o " + std::string(5000, 'a'))},
        {"OBJ textures", "pixels in all", derived_textures},
        {"OBJ triangles", "200000000 triangles",
         long_file("a.obj", "v 0 0 0\n", "f" + repeated(" 1", 10'002) + "\n", 20'001), true},
    };
    for (const auto more : {excessive_gltf, excessive_maps}) {
        std::ranges::move(more(), std::back_inserter(all));
    }
    return all;
}

void load_any(const fs::path& path) {
    if (is_tile_map(path)) {
        std::ignore = load_tile_map(path);
    } else if (path.extension() == ".plist") {
        std::ignore = load_sheet(path);
    } else if (path.extension() == ".hdr" || path.extension() == ".png") {
        std::ignore = load_image(path);
    } else {
        std::ignore = compute_bounds(load_model(path));
    }
}

} // namespace tessera::test
