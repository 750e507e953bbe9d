// Registries, defaults, changing geometry, and loading.

#include "support/render.hpp"
#include "tessera/render/loading.hpp"

#include <malloc.h>

namespace tessera::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Registries = RenderTest;
using Geometries = RenderTest;

TEST_F(Registries, CountReferencesAndReleaseAtZero) {
    const RegistryStats before = resources.textures.stats();
    Ref<Texture> texture = resources.create_texture(Image::blank({16, 16}), ColorSpace::srgb, "bricks");
    const Handle<Texture> handle = texture->handle();
    Ref<Texture> second = resources.textures.find("bricks");
    EXPECT_EQ(second, texture);
    EXPECT_EQ(&resources.textures.at(handle), texture.get());
    const RegistryStats during = resources.textures.stats();
    EXPECT_EQ(during.live, before.live + 1);
    EXPECT_EQ(during.references, before.references + 2);
    EXPECT_GE(during.gpu_bytes, before.gpu_bytes + 16 * 16 * 4);
    EXPECT_THAT([&] { std::ignore = resources.create_texture(row_of({red}), ColorSpace::srgb, "bricks"); },
                throws_error("'bricks'", "already"));

    texture = second = nullptr;
    EXPECT_EQ(resources.textures.stats().live, before.live);
    EXPECT_EQ(resources.textures.find("bricks"), nullptr);
    const Ref<Texture> successor = resources.create_texture(row_of({red}), ColorSpace::srgb, "bricks");
    EXPECT_FALSE(resources.textures.contains(handle));
    EXPECT_THAT([&] { std::ignore = resources.textures.acquire(handle); }, throws_error("texture", "stale"));
    EXPECT_THAT([&] { std::ignore = resources.textures.at({}); }, throws_error("empty"));
}

TEST_F(Registries, AResidentGeometryStaysAndHoldsItsMaterialAndTexture) {
    const Handle<Geometry> handle = [&] {
        const auto material = resources.create_pbr(
            {.name = "paint",
             .base_color_map = {resources.create_texture(row_of({green}), ColorSpace::srgb, "green")},
             .unlit = true});
        const auto quad = resources.create_geometry({.mesh = shapes::quad(), .material = "paint"});
        resources.geometries.set_resident(quad->handle());
        return quad->handle();
    }();
    const std::array draws{Draw{handle}};
    frame.packet.draws = draws;
    EXPECT_TRUE(is_near(center_of(render()), green));
    EXPECT_EQ(resources.geometries.stats().resident, 1);

    resources.geometries.set_resident(handle, false);
    EXPECT_FALSE(resources.geometries.contains(handle));
    EXPECT_EQ(resources.material_instances.find("paint"), nullptr);
    EXPECT_EQ(resources.textures.find("green"), nullptr);
}

TEST_F(Registries, DefaultsStandInAndAnUnknownNameWarns) {
    EXPECT_EQ(resources.create_geometry({.mesh = shapes::quad()})->material(), resources.default_material());
    EXPECT_EQ(resources.texture_or_default(""), resources.default_texture());
    EXPECT_THAT(take_messages(), ElementsAre());
    EXPECT_EQ(resources.create_geometry({.mesh = shapes::quad(), .material = "velvet"})->material(),
              resources.default_material());
    EXPECT_EQ(resources.texture_or_default("moss"), resources.default_texture());
    EXPECT_THAT(take_messages(), ElementsAre(HasSubstr("'velvet'"), HasSubstr("'moss'")));

    const auto checked = resources.create_instance(resources.unlit_material());
    checked->set_map("base_color_map", {resources.default_texture()});
    instances.add({resources.default_geometry(), checked});
    const Image picture = render(uvec2(128));
    EXPECT_EQ(count_covered(picture), 64 * 64);
    EXPECT_GT(std::abs(picture.at({36, 36}).r - picture.at({44, 36}).r), 0.2F);
    EXPECT_TRUE(is_near(picture.at({36, 36}), picture.at({44, 44})));
}

TEST_F(Registries, StaleInstancesBadMeshesAndForeignResourcesAreRefused) {
    const InstanceSet::Id removed = add_wall(unlit(red));
    instances.remove(removed);
    add_wall(unlit(green));
    EXPECT_THAT([&] { instances.set_transform(removed, dmat4(1)); }, throws_error("stale"));
    EXPECT_THAT([&] { instances.remove(removed); }, throws_error("stale"));
    EXPECT_THAT([&] { instances.add(InstanceDesc{}); }, throws_error("geometry"));
    const GeometryDesc torn{.name = "torn", .mesh = {.positions = {vec3(0)}, .indices = {0, 0, 9}}};
    EXPECT_THAT([&] { std::ignore = resources.create_geometry(torn); }, throws_error("'torn'", "9"));

    Renderer other({.device = device_desc()});
    EXPECT_THAT([&] { instances.add({other.resources().default_geometry()}); }, throws_error("renderer"));
    EXPECT_THAT([&] { matte()->set_map("normal_map", {other.resources().default_texture()}); },
                throws_error("renderer"));
    EXPECT_THAT([&] { std::ignore = other.render(frame); }, throws_error("renderer"));
    EXPECT_TRUE(is_all(render(), green));
}

/// A strip from the left edge of the starting view that covers `columns` of its 64, in `pieces` quads.
MeshData strip(int columns, int pieces) {
    MeshData mesh;
    const auto x = [&](int piece) {
        return static_cast<float>(columns * piece) / static_cast<float>(32 * pieces) - 1;
    };
    for (int piece = 0; piece < pieces; ++piece) {
        const float left = x(piece);
        const float right = x(piece + 1);
        mesh.positions.insert(
            mesh.positions.end(),
            {{left, -1, 0}, {right, -1, 0}, {right, 1, 0}, {left, -1, 0}, {right, 1, 0}, {left, 1, 0}});
    }
    return mesh;
}

TEST_F(Geometries, AndTexturesCanChangeInEveryFrameWhileEarlierOnesAreInFlight) {
    const TextureMap map = nearest_map(row_of({white}));
    const Ref<Geometry> changing =
        geometry(strip(1, 1), resources.create_pbr({.base_color_map = map, .unlit = true}));
    instances.add({changing});
    std::vector<Target> targets;
    for (int index = 0; index < 16; ++index) {
        renderer.draw(targets.emplace_back(make_target()), frame); // a target's first frame always waits
    }
    const std::array colors{red, green, blue};
    for (int index = 0; index < 16; ++index) {
        changing->update(strip(4 * index + 2, index % 2 == 0 ? 1 : 40 * index));
        map.texture->update(row_of({colors[index % 3]}));
        renderer.submit(targets[index], frame);
    }
    for (std::uint32_t index = 0; index < 16; ++index) {
        EXPECT_TRUE(shows(renderer.read(targets[index]), [&](uvec2 pixel) {
            return pixel.x < 4 * index + 2 ? colors[index % 3] : nothing;
        })) << index;
    }
    EXPECT_THAT([&] { changing->update({.positions = {vec3(0)}}); }, testing::Throws<Error>());
    EXPECT_EQ(count_covered(render()), 62 * 64);
}

TEST_F(Geometries, SurviveTheGrowthAndCompactionOfTheirBuffer) {
    const MeshData ballast = shapes::plane({.segments = uvec2(150)});
    std::vector<Ref<Geometry>> others;
    const auto grow = [&] {
        for (int index = 0; index < 12; ++index) {
            others.push_back(resources.create_geometry({.mesh = ballast, .automatic_lods = false}));
        }
    };
    grow();
    add(strip(20, 7), unlit(green));
    const auto expected = [](uvec2 pixel) { return pixel.x < 20 ? green : nothing; };
    Target target = make_target();
    EXPECT_TRUE(shows(draw(target), expected));
    grow();
    EXPECT_TRUE(shows(draw(target), expected));
    const std::uint64_t peak = renderer.device().allocated_bytes();
    const std::uint64_t released = resources.geometries.stats().gpu_bytes;
    others.clear();
    for (int index = 0; index < 12; ++index) {
        EXPECT_TRUE(shows(draw(target), expected));
    }
    EXPECT_LT(renderer.device().allocated_bytes(), peak - released / 2);
}

TEST_F(Geometries, AHundredThousandComeAndGoInFlatMemory) {
    std::vector<MeshData> meshes;
    for (int pieces = 1; pieces <= 32; ++pieces) {
        meshes.push_back(strip(8, pieces));
    }
    std::vector<Ref<Geometry>> live(500);
    Target target = make_target(uvec2(16));
    const auto churn = [&](int count) {
        for (int index = 1; index <= count; ++index) {
            const MeshData& mesh = meshes[static_cast<std::size_t>(std::exp2(random(0, 5))) - 1];
            live[static_cast<std::size_t>(random(0, 499.9F))] =
                resources.create_geometry({.mesh = mesh, .automatic_lods = false});
            if (index % 1000 == 0) {
                renderer.draw(target, frame);
            }
        }
        const struct mallinfo2 heap = mallinfo2();
        return std::pair(heap.uordblks + heap.hblkhd, renderer.device().allocated_bytes());
    };
    const auto [early_cpu, early_gpu] = churn(20'000);
    const auto [late_cpu, late_gpu] = churn(80'000);
    constexpr std::size_t slack = 1U << 20U; // 13 bytes for each geometry
    EXPECT_LE(late_cpu, early_cpu + slack);
    EXPECT_LE(late_gpu, early_gpu + slack);
    EXPECT_LE(resources.geometries.stats().live, live.size());
}

TEST_F(Geometries, AnInstanceTakesAtMost256BytesOnTheGpu) {
    const Ref<Geometry> cube = geometry(shapes::cube(vec3(0.002F)), unlit(white));
    Target target = make_target();
    const auto bytes_with = [&](std::size_t count) {
        while (instances.size() < count) {
            instances.add({.geometry = cube, .transform = compose(random_point())});
        }
        for (int index = 0; index < 12; ++index) { // until staging memory has been given back
            renderer.draw(target, frame);
        }
        return renderer.device().allocated_bytes();
    };
    const std::uint64_t few = bytes_with(300);
    EXPECT_LE(bytes_with(40'300) - few, 40'000 * 256);
}

class Files : public RenderTest {
protected:
    Files() {
        save_image(row_of({green}), image);
        folder.write("card.mtl", "newmtl card\nKd 1 1 1\nmap_Kd green.png\n");
    }

    TemporaryFolder folder;
    std::filesystem::path image = folder.path() / "green.png";
    std::filesystem::path model = folder.write(
        "card.obj",
        "mtllib card.mtl\nusemtl card\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n");
};

TEST_F(Files, LoadOnceHoweverTheyAreSpelled) {
    const Ref<Model> first = resources.load_model(model);
    EXPECT_EQ(resources.load_model(folder.path() / "." / "card.obj"), first);
    EXPECT_EQ(Loading<Model>(model).wait(resources), first);
    EXPECT_EQ(resources.models.stats().created, 1);
    const Ref<Texture> colors = resources.load_texture(image);
    EXPECT_EQ(resources.load_texture(image), colors);
    EXPECT_NE(resources.load_texture(image, {.color_space = ColorSpace::linear}), colors);
}

TEST_F(Files, LoadInTheBackgroundWhileFramesGoOn) {
    Loading<Model> loading(model);
    Loading<Texture> texture(image);
    Target target = make_target();
    Ref<Model> loaded;
    for (float progress = 0; !loaded; loaded = loading.poll(resources)) {
        EXPECT_GE(loading.progress(), progress);
        progress = loading.progress();
        EXPECT_LT(progress, 1);
        renderer.submit(target, frame);
    }
    EXPECT_EQ(loading.progress(), 1);
    EXPECT_EQ(texture.wait(resources)->size(), uvec2(1));
    instances.add({loaded->meshes.at(0).at(0)});
    frame.lighting.environment = uniform_environment(1);
    EXPECT_TRUE(is_all(draw(target), green, 0.06F));
}

TEST_F(Files, ThatAreBadOrAbandonedLeaveNothingBehind) {
    Loading<Model> broken(folder.write("broken.glb", "not a model"));
    EXPECT_THAT([&] { std::ignore = broken.wait(resources); }, throws_error("broken.glb"));
    EXPECT_THAT([&] { std::ignore = broken.poll(resources); }, throws_error("broken.glb"));
    EXPECT_THAT([&] { std::ignore = resources.load_texture("absent.png"); }, throws_error("absent.png"));
    std::ignore = Loading<Model>(model);
    EXPECT_EQ(resources.models.stats().live + resources.geometries.stats().live, 0);
}

TEST_F(Files, WithAMissingTextureWarnAndStillLoad) {
    std::filesystem::remove(image);
    EXPECT_EQ(resources.load_model(model)->meshes.size(), 1);
    EXPECT_THAT(take_messages(), ElementsAre(HasSubstr("green.png")));
}

} // namespace
} // namespace tessera::test
