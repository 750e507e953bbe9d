// Real files, against other renderers' pictures of them. The samples' SOURCES.md defines those pictures.

#include "support/render.hpp"
#include "tessera/core/file.hpp"
#include "tessera/scene/scene.hpp"

#include <nlohmann/json.hpp>
#include <webp/decode.h>

#include <algorithm>
#include <fstream>

namespace tessera::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;

json read_json(const fs::path& path) {
    return json::parse(std::ifstream(path));
}

Image load_webp(const fs::path& path) {
    const MappedFile file(path);
    const auto* data = reinterpret_cast<const std::uint8_t*>(file.bytes().data());
    ivec2 size(0);
    EXPECT_TRUE(WebPGetInfo(data, file.bytes().size(), &size.x, &size.y)) << path;
    Image full = Image::blank(size);
    WebPDecodeRGBAInto(data, file.bytes().size(), reinterpret_cast<std::uint8_t*>(full.bytes.data()),
                       full.bytes.size(), 4 * size.x);
    return full;
}

/// Evens out the noise of lossy compression.
Image halve(const Image& full) {
    return paint(full.size / 2U, [&](uvec2 pixel) {
        const uvec2 first = 2U * pixel;
        return (full.at(first) + full.at(first + uvec2(1, 0)) + full.at(first + uvec2(0, 1)) +
                full.at(first + 1U)) /
               4.0F;
    });
}

/// The covered area that two pictures share, over the area that either covers.
float overlap(const Image& a, const Image& b) {
    const auto extremes = [&](uvec2 pixel) {
        return vec4(std::min(a.at(pixel).a, b.at(pixel).a), std::max(a.at(pixel).a, b.at(pixel).a), 0, 0);
    };
    const vec4 mean = average(paint(a.size, extremes));
    return mean.x / mean.y;
}

/// The most pixels, in any block of 16x16, whose hue is like none within a pixel of them in the other
/// picture. Lighting hardly moves that, but a cross in place of a tick does.
int worst_block_of_wrong_hues(const Image& a, const Image& b) {
    const auto hue = [](const vec4& color) {
        return (vec3(color) + 0.1F) / (color.r + color.g + color.b + 0.3F);
    };
    std::vector<int> blocks((a.size.x / 16 + 1) * (a.size.y / 16 + 1));
    std::ignore = count_pixels(a, [&](uvec2 pixel, const vec4& color) {
        bool wrong = color.a == 1 && b.at(pixel).a == 1;
        for (int neighbour = 0; wrong && neighbour < 9; ++neighbour) {
            const ivec2 at = glm::clamp(ivec2(pixel) + ivec2(neighbour % 3, neighbour / 3) - 1, ivec2(0),
                                        ivec2(a.size) - 1);
            wrong = glm::distance(hue(color), hue(b.at(at))) > 0.25F;
        }
        blocks[pixel.y / 16 * (a.size.x / 16 + 1) + pixel.x / 16] += wrong ? 1 : 0;
        return wrong;
    });
    return std::ranges::max(blocks);
}

constexpr int wrong_hues_allowed = 6;

class Samples : public RenderTest {
protected:
    void SetUp() override { TESSERA_SKIP_WITHOUT_SAMPLES(); }

    /// Makes a model the only thing in the frame, in the pose of its rest or of its first animation.
    void show(const Ref<Model>& model, std::optional<float> time = {}) {
        scene.emplace(renderer);
        ModelInstance& instance = scene->model_instance(scene->add(model));
        if (time) {
            instance.play(0U);
            instance.seek(*time);
        }
        frame.instances = scene->frame(uvec2(1)).instances;
    }

    /// Sets the frame up as a scenario of glTF Render Fidelity.
    void stage(const std::string& name) {
        const json scenarios = read_json(root / "references/fidelity/scenarios.json");
        scenario = *std::ranges::find_if(scenarios, [&](const json& entry) { return entry["name"] == name; });
        const auto point = [](const json& xyz) {
            return dvec3(xyz[0].get<double>(), xyz[1].get<double>(), xyz[2].get<double>());
        };
        look(point(scenario["eye"]), point(scenario["eye"]) + point(scenario["forward"]),
             {.fov_degrees = scenario["verticalFoV"].get<float>(), .near = 1e-5F});
        frame.settings = {.samples = 4, .tone_map = ToneMap::aces};
        frame.lighting.environment =
            scenario["lightingIncluded"].get<bool>()
                ? resources.load_environment(root / "environments" / scenario["lighting"].get<std::string>())
                : uniform_environment(0.5F);
        if (!scenario["model"].is_null()) {
            show(resources.load_model(root / scenario["model"].get<std::string>()));
        }
    }

    Image reference(const std::string& renderer_name) {
        const Image full = load_webp(root / scenario["images"][renderer_name].get<std::string>());
        reference_size = full.size;
        return keep(halve(full));
    }

    /// Made in the same way as the last reference.
    Image own_picture() { return keep(halve(renderer.render(frame, {reference_size}))); }

    fs::path root = sample_assets();
    std::optional<Scene> scene;
    json scenario;
    uvec2 reference_size{0};
};

class Fidelity : public Samples, public testing::WithParamInterface<const char*> {};

TEST_P(Fidelity, HasTheOutlineAndMarksOfFilamentsPicture) {
    stage(GetParam());
    const Image expected = reference("filament");
    const Image picture = own_picture();
    EXPECT_GT(overlap(picture, expected), 0.97F);
    EXPECT_LE(worst_block_of_wrong_hues(picture, expected), wrong_hues_allowed);
    EXPECT_LE(worst_block_of_wrong_hues(expected, picture), wrong_hues_allowed);
}

INSTANTIATE_TEST_SUITE_P(Khronos, Fidelity,
                         testing::Values("Box", "BoxInterleaved", "BoxTextured", "MultiUVTest",
                                         "NegativeScaleTest", "NormalTangentTest", "OrientationTest",
                                         "SimpleSparseAccessor", "TextureCoordinateTest",
                                         "TextureEncodingTest", "TextureSettingsTest",
                                         "TriangleWithoutIndices", "VertexColorTest", "AlphaBlendModeTest",
                                         "AnimatedMorphCube", "AttenuationTest", "CesiumMan", "Fox",
                                         "GlamVelvetSofa", "MorphStressTest", "SimpleSkin",
                                         "TextureTransformTest", "TransmissionRoughnessTest", "UnlitTest"),
                         [](const auto& model) { return std::string(model.param); });

TEST_F(Samples, NestedSkinsHaveTheOutlineOfTheSampleViewersPicture) {
    stage("RecursiveSkeletons"); // the other two renderers leave it unskinned
    const Image expected = reference("gltf-sample-viewer");
    EXPECT_GT(overlap(own_picture(), expected), 0.95F);
}

TEST_F(Samples, CompressedAndPlainCopiesGiveOnePicture) {
    frame.lighting = resources.studio_lighting();
    for (const auto& [plain, compressed] :
         {std::pair{"CesiumMan/glTF-Binary/CesiumMan.glb", "CesiumMan/glTF-Draco/CesiumMan.gltf"},
          {"AnimatedMorphCube/glTF-Binary/AnimatedMorphCube.glb",
           "AnimatedMorphCube/glTF-Quantized/AnimatedMorphCube.gltf"}}) {
        show(resources.load_model(root / "gltf" / plain), 1);
        view().viewpoint = Viewpoint::framing(scene->bounds(), uvec2(128));
        const Image expected = render_bytes(uvec2(128));
        show(resources.load_model(root / "gltf" / compressed), 1);
        EXPECT_LT(count_different(render_bytes(uvec2(128)), expected, 0.05F), count_covered(expected) / 25)
            << compressed;
    }
}

TEST_F(Samples, TheComparisonNoticesFailureMarks) {
    stage("TextureSettingsTest"); // Cycles culls no back faces, so it shows a cross
    EXPECT_GT(worst_block_of_wrong_hues(reference("blender-cycles"), reference("filament")),
              wrong_hues_allowed);
}

TEST_F(Samples, MillimetreSpheresStandWhereFilamentShowsThem) {
    stage("MetalRoughSpheresNoTextures"); // the reference has a grey sky, so only the golden ones stand out
    const Image expected = reference("filament");
    const auto gold = [](const Image& image) {
        return paint(image.size, [&](uvec2 pixel) {
            return image.at(pixel).b < 0.7F * image.at(pixel).r ? white : nothing;
        });
    };
    EXPECT_GT(overlap(gold(own_picture()), gold(expected)), 0.8F);
}

TEST_F(Samples, TheHelmetIsWithinEightStepsOfCycles) {
    stage("DamagedHelmet");
    frame.settings.samples.reset();
    const Image traced = load_webp(root / scenario["images"]["blender-cycles"].get<std::string>());
    const Image large = renderer.render(frame, {traced.size * 3U});
    const Image picture = keep(paint(traced.size, [&](uvec2 pixel) {
        vec4 sum(0);
        for (std::uint32_t index = 0; index < 9; ++index) {
            const vec4 srgb = large.at(3U * pixel + uvec2(index % 3, index / 3));
            sum += vec4(glm::pow(srgb_to_linear(srgb), vec3(1 / 2.2F)), srgb.a); // as Cycles' was encoded
        }
        return sum / 9.0F;
    }));
    float error = 0;
    const int opaque = count_pixels(picture, [&](uvec2 pixel, const vec4& color) {
        const bool in_both = color.a == 1 && traced.at(pixel).a == 1;
        error += in_both ? glm::dot(glm::abs(vec3(color - traced.at(pixel))), vec3(255.0F / 3)) : 0;
        return in_both;
    });
    RecordProperty("mean_difference", std::to_string(error / static_cast<float>(opaque)));
    EXPECT_GT(overlap(picture, traced), 0.98F);
    EXPECT_LE(error / static_cast<float>(opaque), 8);
}

TEST_F(Samples, TheSkyMatchesCycles) {
    stage("MetalRoughSpheres-HDR"); // its model is not among the samples, and leaves the top rows free
    view().background.sky = true;
    const Image traced = reference("blender-cycles");
    const Image picture = own_picture();
    EXPECT_TRUE(shows(
        picture, [&](uvec2 pixel) { return pixel.y < 8 ? std::optional(traced.at(pixel)) : std::nullopt; },
        0.04F, 20));
}

TEST_F(Samples, AssetGeneratorFilesLoadOrAreRefusedAsTheirManifestSays) {
    const fs::path folder = root / "gltf/asset-generator/Compatibility";
    const json manifest = read_json(folder / "Manifest.json");
    frame.lighting.environment = uniform_environment(1);
    for (const json& model : manifest["models"]) {
        const auto name = model["fileName"].get<std::string>();
        if (model["loadable"].get<bool>()) {
            show(resources.load_model(folder / name));
            EXPECT_EQ(count_covered(render()), 32 * 32) << name;
        } else {
            EXPECT_THAT([&] { std::ignore = resources.load_model(folder / name); }, throws_error(name));
        }
    }
    EXPECT_THAT(take_messages(), testing::Each(HasSubstr("Compatibility_")));
}

TEST_F(Samples, EveryKindOfTrianglePrimitiveDrawsTheSameSquare) {
    for (const std::string number : {"04", "05", "06", "11", "12", "13", "14", "15"}) {
        show(resources.load_model(
            root / ("gltf/asset-generator/Mesh_PrimitiveMode/Mesh_PrimitiveMode_" + number + ".gltf")));
        EXPECT_EQ(count_covered(render()), 32 * 32) << number;
    }
}

TEST_F(Samples, ComputeAndHardwareAgreeOnEveryOne) {
    const uvec2 size{161, 121};
    frame.lighting = resources.studio_lighting();
    frame.settings.shadows = false; // they always come from the compute rasteriser
    int compared = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
        const fs::path& file = entry.path();
        if (file.extension() != ".glb" && file.extension() != ".gltf" && file.extension() != ".obj") {
            continue;
        }
        Ref<Model> model;
        try {
            model = resources.load_model(file);
        } catch (const Error& error) {
            EXPECT_THAT(error.what(), testing::ContainsRegex("extension|version|Version")) << file;
            continue;
        }
        EXPECT_THAT(take_messages(), testing::Each(HasSubstr(file.stem().string())));
        show(model);
        view().viewpoint = Viewpoint::framing(model->bounds, size);
        frame.settings.raster = RasterMode::hardware;
        const Image expected = renderer.render(frame, {size});
        frame.settings.raster = RasterMode::compute;
        EXPECT_LE(count_different(render_bytes(size), expected, 2 / 255.0F), 0.003 * count_covered(expected))
            << file;
        compared += count_covered(expected) > 0 ? 1 : 0;
    }
    EXPECT_GT(compared, 50);
}

} // namespace
} // namespace tessera::test
