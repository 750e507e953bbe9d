#include "fixtures.hpp"
#include "tessera/assets/clusters.hpp"

namespace tessera::test {
namespace {

namespace fs = std::filesystem;

void expect_usable(const ModelData& model) {
    for (const Animation& clip : model.animations) {
        ModelPose pose = rest_pose(model.nodes);
        sample(clip, clip.duration / 3, pose);
        EXPECT_TRUE(std::isfinite(glm::length(compute_bounds(model, pose).size())));
    }
    for (const ModelData::Mesh& mesh : model.meshes) {
        for (const ModelData::Primitive& primitive : mesh.primitives) {
            validate(primitive.geometry);
            EXPECT_EQ(build_clusters(primitive.geometry).clusters.empty(),
                      primitive.geometry.topology != Topology::triangles);
            const ModelData::Material& material = model.materials.at(primitive.material.value());
            for (const ModelData::Map& map :
                 {material.base_color_map, material.normal_map, material.emissive_map}) {
                EXPECT_TRUE(!map.texture || !model.textures.at(*map.texture).image.bytes.empty());
            }
        }
    }
}

TEST(Samples, EveryModelLoadsOrNamesWhatItRequires) {
    TESSERA_SKIP_WITHOUT_SAMPLES();
    int loaded = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(sample_assets())) {
        const fs::path& path = entry.path();
        if (path.extension() != ".gltf" && path.extension() != ".glb" && path.extension() != ".obj") {
            continue;
        }
        SCOPED_TRACE(path.string());
        try {
            expect_usable(load_model(path));
            ++loaded;
        } catch (const Error& error) {
            EXPECT_THAT(error.what(),
                        testing::ContainsRegex("not supported: (KHR_texture_basisu|FAKE_)|minVersion"));
        }
    }
    EXPECT_GT(loaded, 100);
}

TEST(Samples, TriangleCountsAreThoseOfTheFiles) {
    TESSERA_SKIP_WITHOUT_SAMPLES();
    const auto triangles = [](const char* path) {
        return count_triangles(load_model(sample_assets() / path));
    };
    EXPECT_EQ(triangles("gltf/DamagedHelmet/glTF-Binary/DamagedHelmet.glb"), 15452);
    EXPECT_EQ(triangles("gltf/Box/glTF-Embedded/Box.gltf"), 12);
    EXPECT_EQ(triangles("obj/boot/boot.obj"), 39906);
}

TEST(Samples, CompressedCopiesMatchPlainOnesInMotion) {
    TESSERA_SKIP_WITHOUT_SAMPLES();
    for (const auto& [name, copy] :
         {std::pair("Box", "Draco"), {"CesiumMan", "Draco"}, {"AnimatedMorphCube", "Quantized"}}) {
        SCOPED_TRACE(name);
        const fs::path folder = sample_assets() / "gltf" / name;
        const ModelData plain = load_model((folder / "glTF-Binary" / name).concat(".glb"));
        const ModelData packed = load_model(((folder / "glTF-").concat(copy) / name).concat(".gltf"));
        EXPECT_EQ(count_triangles(packed), count_triangles(plain));
        for (const float seconds : {0.0F, 0.4F, 1.3F, 3.0F}) {
            const auto bounds = [&](const ModelData& model) {
                ModelPose pose = rest_pose(model.nodes);
                for (const Animation& clip : model.animations) {
                    sample(clip, seconds, pose);
                }
                return compute_bounds(model, pose);
            };
            EXPECT_TRUE(near(bounds(packed).min, bounds(plain).min, 0.01));
            EXPECT_TRUE(near(bounds(packed).max, bounds(plain).max, 0.01));
        }
    }
}

TEST(Samples, GeneratedTangentsMatchAnExportersOwn) {
    TESSERA_SKIP_WITHOUT_SAMPLES();
    const ModelData model = load_model(sample_assets() / "gltf/WaterBottle/glTF/WaterBottle.gltf");
    const MeshData& supplied = model.meshes.at(0).primitives.at(0).geometry;
    MeshData generated = supplied;
    generate_tangents(generated);
    std::size_t alike = 0;
    for (std::size_t corner = 0; corner < supplied.indices.size(); ++corner) {
        alike += near(generated.tangents[generated.indices[corner]],
                      supplied.tangents[supplied.indices[corner]], 0.1)
                     ? 1
                     : 0;
    }
    EXPECT_GT(alike, supplied.indices.size() * 95 / 100);
}

TEST(Samples, EnvironmentsHaveAHighRange) {
    TESSERA_SKIP_WITHOUT_SAMPLES();
    const Image image = load_image(sample_assets() / "environments/spruit_sunrise_1k_HDR.hdr");
    ASSERT_EQ(image.size, uvec2(1000, 500));
    float brightest = 0;
    for (std::uint32_t pixel = 0; pixel < 1000 * 250; ++pixel) {
        brightest = std::max(brightest, image.at({pixel % 1000, pixel / 1000}).r);
    }
    EXPECT_GT(brightest, 1000);
}

} // namespace
} // namespace tessera::test
