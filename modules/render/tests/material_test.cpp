// Textures, the built-in material's maps, and users' own materials.

#include "resources/halving.hpp"
#include "support/render.hpp"

#include <glm/gtc/quaternion.hpp>

namespace tessera::test {
namespace {

class Textures : public RenderTest {
protected:
    void show(const TextureMap& map, MeshData mesh = shapes::quad()) {
        clear();
        add(std::move(mesh), resources.create_pbr({.base_color_map = map, .unlit = true}),
            compose(dvec3(0), unrotated, vec3(2)));
    }

    Image wall_of(const PbrDesc& material, MeshData mesh = shapes::quad(), const vec3& scale = vec3(2)) {
        clear();
        add(std::move(mesh), resources.create_pbr(material), compose(dvec3(0), unrotated, scale));
        return render(uvec2(16));
    }

    TextureMap data_map(const vec4& value) { return nearest_map(row_of({value}), ColorSpace::linear); }
};

TEST_F(Textures, EveryTexelComesBackInPlaceAndUnchanged) {
    const Image image = paint(uvec2(64), [&](uvec2) { return vec4(random_point(0, 1), 1); });
    show({resources.create_texture(image)});
    EXPECT_EQ(count_different(render_bytes(), image, 1 / 255.0F), 0);
}

TEST_F(Textures, OnlyColoursAreDecodedFromSrgb) {
    const Image grey = row_of({{0.4F, 0.4F, 0.4F, 1}});
    show(nearest_map(grey, ColorSpace::srgb));
    EXPECT_NEAR(center_of(render()).r, 0.1329F, 0.001F);
    show(nearest_map(grey, ColorSpace::linear));
    EXPECT_NEAR(center_of(render()).r, 0.4F, 0.001F);
    show({resources.create_texture(row_of({{7, 0.4F, 0, 1}}, PixelFormat::rgba32f))});
    EXPECT_TRUE(is_all(render(), {7, 0.4F, 0, 1}));
}

TEST_F(Textures, MipsKeepTheAverageInLinearLightAtAnySize) {
    for (const uvec2 size : {uvec2(64, 64), uvec2(5, 3), uvec2(37, 1), uvec2(127, 255), uvec2(100, 6)}) {
        // The last column and row are what halving an odd size most easily loses.
        const Image image = paint(size, [&](uvec2 pixel) {
            return vec4(pixel.x + 1 == size.x, pixel.y + 1 == size.y, (pixel.x + pixel.y) % 2, 1);
        });
        show({resources.create_texture(image), {.scale = vec2(1000)}});
        EXPECT_TRUE(is_all(render(uvec2(16)), average(image), 0.012F)) << size.x << "x" << size.y;
    }
}

TEST(Halving, GivesTheNearestStepToTheMeanOfEveryPairOfValues) {
    // Each 2x2 block is a checker of the two values that its place names.
    const Image source = paint(uvec2(512), [](uvec2 pixel) {
        return vec4(vec2(pixel / 2U)[(pixel.x + pixel.y) % 2 == 0 ? 0 : 1] / 255);
    });
    for (const ColorSpace space : {ColorSpace::srgb, ColorSpace::linear}) {
        Image half = Image::blank(uvec2(256));
        render::halve(source.bytes, source.size, space, half.bytes);
        float worst = 0;
        for (std::uint32_t index = 0; index < 256 * 256; ++index) {
            const uvec2 pixel(index % 256, index / 256);
            const vec3 pair = vec3(pixel, 0) / 255.0F;
            const vec3 linear = srgb_to_linear(pair);
            const float plain = (pair.x + pair.y) / 2;
            const vec3 color =
                space == ColorSpace::srgb ? linear_to_srgb(vec3(linear.x + linear.y) / 2.0F) : vec3(plain);
            const vec4 steps = 255.0F * glm::abs(half.at(pixel) - vec4(color, plain));
            worst = std::max({worst, steps.r, steps.g, steps.b, steps.a});
        }
        EXPECT_LT(worst, 0.7F);
    }
}

TEST_F(Textures, ASlantedTextureStaysSharpAcrossItsSlope) {
    const Image stripes = paint(uvec2(64), [](uvec2 pixel) { return pixel.x / 4 % 2 == 0 ? white : black; });
    show({resources.create_texture(stripes), {.scale = {1, 8}}}); // eight texels to a pixel, but only along v
    EXPECT_EQ(count_different(render_bytes(), stripes, 0.1F), 0);
}

TEST_F(Textures, WrapModesRepeatMirrorAndClamp) {
    const std::vector<vec4> colors{red, green};
    struct Case {
        Wrap wrap;
        std::array<int, 8> texels;
    };
    const std::array<Case, 3> cases{{{Wrap::repeat, {0, 1, 0, 1, 0, 1, 0, 1}},
                                     {Wrap::mirror, {1, 0, 0, 1, 1, 0, 0, 1}},
                                     {Wrap::clamp, {0, 0, 0, 1, 1, 1, 1, 1}}}};
    for (const int axis : {0, 1}) {
        TextureMap map = nearest_map(paint(uvec2(2), [&](uvec2 pixel) { return colors[pixel[axis]]; }));
        map.sampling.scale = vec2(4);
        map.sampling.offset = vec2(-1);
        for (const auto& [wrap, texels] : cases) {
            (axis == 0 ? map.sampling.wrap_u : map.sampling.wrap_v) = wrap;
            show(map);
            EXPECT_TRUE(shows(render(), [&](uvec2 pixel) { return colors[texels[pixel[axis] / 8]]; }));
        }
    }
}

TEST_F(Textures, AMapChoosesItsUvSetAndVertexColoursMultiplyIt) {
    MeshData mesh = shapes::quad();
    for (const vec2& uv : mesh.uv0) {
        mesh.uv1.emplace_back(uv.y, uv.x);
        mesh.colors.emplace_back(0.5F, 0.25F, 1, 1);
    }
    TextureMap map = nearest_map(row_of({red, green}));
    for (const int set : {0, 1}) {
        map.sampling.uv_set = static_cast<std::uint8_t>(set);
        show(map, mesh);
        EXPECT_TRUE(
            shows(render(), [&](uvec2 pixel) { return (pixel[set] < 32 ? red : green) * mesh.colors[0]; }));
    }
}

TEST_F(Textures, MapsMultiplyTheirFactors) {
    frame.lighting.environment = uniform_environment(0.5F);
    const float open = center_of(wall_of({.roughness = 1})).r;
    EXPECT_NEAR(
        center_of(
            wall_of({.roughness = 1, .occlusion_strength = 0.5F, .occlusion_map = data_map({0.2F, 1, 1, 1})}))
            .r,
        open * 0.6F, 0.01F);

    frame.lighting = {};
    EXPECT_TRUE(is_all(wall_of({.emissive = {4, 2, 1}, .emissive_map = data_map({0.2F, 0.4F, 0, 1})}),
                       {0.8F, 0.8F, 0, 1}));

    add_sun({0.2F, 0, -1});
    const Image by_factors = wall_of({.base_color = {1, 0.5F, 0, 1}, .metallic = 0.4F, .roughness = 0.48F});
    const Image by_map = wall_of({.base_color = {1, 0.5F, 0, 1},
                                  .metallic = 0.5F,
                                  .roughness = 0.8F,
                                  .metallic_roughness_map = data_map({0, 0.6F, 0.8F, 1})});
    EXPECT_EQ(count_different(by_map, by_factors, 0.005F), 0);
}

TEST_F(Textures, ANormalMapsRedPointsRightAndItsGreenUp) {
    const vec3 bent(0.6F, 0.2F, 0.6F);
    const PbrDesc bumpy{
        .roughness = 1, .normal_scale = 0.5F, .normal_map = data_map({bent * 0.5F + 0.5F, 1})};
    for (const bool has_tangents : {true, false}) {
        for (const float mirror : {1.0F, -1.0F}) {
            MeshData mapped = shapes::quad();
            mapped.tangents.resize(has_tangents ? 4 : 0);
            MeshData tilted = shapes::quad();
            tilted.normals.assign(4, glm::normalize(bent * vec3(0.5F, 0.5F, 1)));
            for (const vec3& light : {vec3(-1, 0, -1), vec3(0, -1, -1)}) {
                frame.lighting = {};
                add_sun(light);
                EXPECT_TRUE(is_near(center_of(wall_of(bumpy, mapped, {2 * mirror, 2, 2})),
                                    center_of(wall_of({.roughness = 1}, tilted, {2 * mirror, 2, 2})), 0.01F))
                    << "tangents " << has_tangents << ", mirror " << mirror;
            }
        }
    }
}

class UserMaterial : public RenderTest {
protected:
    Ref<Material> compile(const std::string& body, const RenderState& state = {}) {
        return resources.create_material(
            {.shader = {"mine.glsl",
                        "void surface(Fragment fragment, Parameters parameters, inout Surface result) {\n" +
                            body + "\n}"},
             .parameters = {{"gain", 1.0F}, {"tint", vec3(0, 1, 0)}},
             .maps = {"pattern"},
             .state = state});
    }
};

TEST_F(UserMaterial, InstancesHaveTheirOwnValuesAndMapsAndSeeTheTime) {
    const auto material =
        compile("result.base_color = parameters.tint * parameters.gain * sample_map(pattern, fragment).rgb;"
                "result.base_color.b += fragment.time;",
                {.unlit = true});
    const auto left = resources.create_instance(material);
    const auto right = resources.create_instance(material);
    add(shapes::quad(), left, compose({-0.5, 0, 0}));
    add(shapes::quad(), right, compose({0.5, 0, 0}));
    add_wall(unlit(white), -1);
    Target target = make_target();
    frame.packet.time_step = 0.25F;
    EXPECT_TRUE(is_near(draw(target).at({48, 32}), {0, 1, 0.25F, 1}));

    right->set("tint", vec3(1, 1, 0));
    right->set("gain", 0.5F);
    right->set_map("pattern", nearest_map(row_of({red})));
    const Image picture = draw(target);
    EXPECT_TRUE(is_near(picture.at({16, 32}), {0, 1, 0.5F, 1}));
    EXPECT_TRUE(is_near(picture.at({48, 32}), {0.5F, 0, 0.5F, 1}));
    EXPECT_TRUE(is_near(picture.at({32, 2}), white));
    EXPECT_EQ(std::get<float>(right->get("gain")), 0.5F);
}

TEST_F(UserMaterial, GetsTheSameLightsAndShadowsAsTheBuiltInOne) {
    frame.lighting.environment = uniform_environment(0.2F);
    add_sun({1, 0, -1}, 2, true);
    const auto scene_with = [&](const Ref<MaterialInstance>& material) {
        clear();
        add_wall(material);
        add(shapes::sphere({0.3F}), material, compose({-0.4, 0, 0.6}));
        return render();
    };
    const Image mine = scene_with(
        resources.create_instance(compile("result.base_color = parameters.tint; result.roughness = 0.7;")));
    EXPECT_EQ(count_different(
                  mine, scene_with(resources.create_pbr({.base_color = green, .roughness = 0.7F})), 0.005F),
              0);
    EXPECT_LT(mine.at({38, 32}).g, 0.5F * mine.at({38, 4}).g);
}

TEST_F(UserMaterial, ItsMaskCutsThePictureAndTheShadow) {
    const auto half = resources.create_instance(
        compile("result.base_color = vec3(1, 0, 0); result.alpha = fragment.local_position.y > 0 ? 1 : 0;",
                {.alpha_mode = AlphaMode::mask, .unlit = true}));
    add_wall(matte());
    add(shapes::quad(), half, compose({-0.5, 0, 1}));
    add_sun({1, 0, -1}, pi, true);
    for (const RasterMode mode : raster_modes) {
        frame.settings.raster = mode;
        const Image picture = render();
        EXPECT_TRUE(is_near(picture.at({16, 24}), red));
        EXPECT_TRUE(is_near(picture.at({48, 24}), black));
        EXPECT_NEAR(picture.at({16, 40}).g, 0.7F, 0.03F);
        EXPECT_NEAR(picture.at({48, 40}).g, 0.7F, 0.03F);
    }
}

TEST_F(UserMaterial, MistakesAreNamed) {
    EXPECT_THAT([&] { compile("\nresult.base_color = purple;"); }, throws_error("mine.glsl:3", "purple"));
    const TemporaryFolder folder;
    const ShaderSource saved =
        ShaderSource::load(folder.write("my shader.glsl", "\xEF\xBB\xBF// One\r\nnonsense two;\r\n"));
    EXPECT_THAT([&] { std::ignore = resources.create_material({.shader = saved}); },
                throws_error("my shader.glsl:2"));
    EXPECT_THAT([&] { std::ignore = compile_compute(renderer.device(), saved); },
                throws_error("my shader.glsl:2"));
    EXPECT_THAT([&] { std::ignore = resources.create_material({.shader = {"blank.glsl", ""}}); },
                throws_error("blank.glsl", "surface"));

    const auto instance = resources.create_instance(compile(""));
    EXPECT_THAT([&] { instance->set("gian", 1.0F); }, throws_error("'gian'", "gain, tint"));
    EXPECT_THAT([&] { instance->set("tint", 1.0F); }, throws_error("'tint'", "vec3"));
    EXPECT_THAT([&] { instance->set_map("patern", {}); }, throws_error("'patern'", "pattern"));
}

} // namespace
} // namespace tessera::test
