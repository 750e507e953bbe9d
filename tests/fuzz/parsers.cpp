#include "parsers.hpp"

#include "batch/jobs_file.hpp"
#include "storage/codec.hpp"
#include "tessera/app/input.hpp"
#include "tessera/assets/clusters.hpp"
#include "tessera/assets/model.hpp"
#include "tessera/assets/sheet.hpp"
#include "tessera/assets/tile_map.hpp"
#include "tessera/core/file.hpp"

#include <zstd.h>

namespace tessera::fuzz {
namespace {

namespace fs = std::filesystem;

/// What loads must be fit to draw, so from there on even an Error is a fault.
void parse_model(const fs::path& file) {
    const ModelData model = load_model(file, {.asset_root = file.parent_path()});
    try {
        for (const ModelData::Mesh& mesh : model.meshes) {
            for (const ModelData::Primitive& primitive : mesh.primitives) {
                validate(primitive.geometry);
                std::ignore = build_clusters(primitive.geometry, false);
            }
        }
        ModelPose pose = rest_pose(model.nodes);
        for (const Animation& clip : model.animations) {
            sample(clip, clip.duration / 3, pose);
        }
        std::ignore = compute_bounds(model, pose);
    } catch (const Error& error) {
        throw std::logic_error(error.what());
    }
}

void parse_map(const fs::path& file) {
    const TileMapData map = load_tile_map(file, file.parent_path());
    std::ignore = map.cell_position(map.cells_in(map.bounds()).end);
}

/// The checksum stops nearly all damage, so the bytes are also tried as blocks, inside a frame that is whole.
void parse_chunk(const fs::path& path) {
    const MappedFile file(path);
    constexpr std::array<voxel::BlockId, 3> ids{0, 1, 2};
    std::vector<std::int32_t> payload{1, 2, 3};
    for (const std::byte byte : file.bytes()) {
        payload.push_back(std::to_integer<int>(byte) % 3 * 0x10001 + (byte == std::byte{0xAB} ? 3 : 0));
    }
    payload.resize(3 + voxel::chunk_side * voxel::chunk_side * voxel::chunk_side / 2);
    std::vector<std::byte> frame(ZSTD_compressBound(std::span(payload).size_bytes()));
    frame.resize(
        ZSTD_compress(frame.data(), frame.size(), payload.data(), std::span(payload).size_bytes(), 1));
    try {
        std::ignore = voxel::decode_chunk({1, 2, 3}, frame, ids);
        std::ignore = voxel::decode_chunk({1, 2, 3}, file.bytes(), ids);
    } catch (const Error& error) {
        throw Error(path.string() + ": " + error.what());
    }
}

void parse_jobs(const fs::path& file) {
    const cli::JobList jobs = cli::read_jobs(file, {});
    for (std::size_t index = 0; index < jobs.count; ++index) {
        std::ignore = jobs.at(index);
    }
}

constexpr const char* example_script =
    "# a comment\n0 down w\n1 move 3 4.5\n1 wheel -2\n2 axis left_x 0.5\n3 text \xC3\xA9\n4 drop a.glb\n";
constexpr const char* example_jobs =
    R"({"input": "a.glb", "output": "a.png", "size": "64x32", "eye": [1, 2, 3], "target": "0,0,0", "fov": 40, "background": "#102030", "samples": 4, "tonemap": "aces"}
{"input": "b\\c.obj", "depth": "d.npy", "ids": "i.exr", "intrinsics": [9, 9, 4, 4], "pose": [[1,0,0,0],[0,1,0,0],[0,0,1,0],[0,0,0,1]]}
{"input": "a.glb", "output": "a.jpg", "turntable": 3, "ortho": 2, "size": [8, 8], "no_lod": true, "time": 0.5, "exposure": -1}
)";

} // namespace

std::vector<Parser> all_parsers() {
    return {
        {"gltf", {".gltf", ".glb"}, parse_model},
        {"obj", {".obj"}, parse_model},
        {"vox", {".vox"}, parse_model},
        {"chunk", {".chunk"}, parse_chunk},
        {"image",
         {".image", ".png", ".hdr", ".exr", ".jpg"},
         [](const fs::path& file) { std::ignore = load_image(file); }},
        {"map", {".tmx", ".tmj"}, parse_map},
        {"sheet",
         {".sheet", ".plist"},
         [](const fs::path& file) { std::ignore = load_sheet(file, file.parent_path()); }},
        {"script",
         {".script"},
         [](const fs::path& file) { std::ignore = load_script(file); },
         example_script},
        {"jobs", {".jsonl"}, parse_jobs, example_jobs},
    };
}

} // namespace tessera::fuzz
