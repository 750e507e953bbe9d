#include "fixture.hpp"

#include <thread>

namespace tessera::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string glowing(std::string_view color) {
    return "void surface(Fragment fragment, Parameters parameters, inout Surface result) {\n"
           "    result.base_color = vec3(" +
           std::string(color) + ");\n}";
}

class Reloading : public Application {
protected:
    Reloading() {
        scene.settings.tone_map = ToneMap::linear;
        scene.create({{0, 0, 1}}, Camera{});
        app.events().sink<ReloadEvent>().connect<&Reloading::on_reload>(*this);
        app.add_system(Stage::update, [this] {
            std::ranges::move(take_messages(), std::back_inserter(errors));
            if (!awaits_ || !errors.empty()) {
                app.quit();
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        });
    }

    void add_quad(const Ref<MaterialInstance>& material) {
        scene.create({}, MeshRenderer{resources.default_geometry(), material});
    }

    /// In the middle of the picture, after a frame.
    vec4 color() {
        app.run();
        return scene.render({app.size()}).at({48, 32});
    }

    /// Runs until the application has reloaded a file, or has failed to.
    vec4 color_after_reload() {
        errors.clear();
        awaits_ = true;
        const vec4 shown = color();
        awaits_ = false;
        return shown;
    }

    App app{headless(3000)};
    Scene& scene = app.scene();
    Resources& resources = app.resources();
    std::vector<std::string> errors;

private:
    void on_reload(const ReloadEvent& /*event*/) { awaits_ = false; }

    bool awaits_ = false;
};

TEST_F(Reloading, AShaderAndKeepingItAfterABrokenEdit) {
    const auto file = folder.write("glow.glsl", glowing("1, 0, 0"));
    add_quad(resources.create_instance(
        resources.create_material({.shader = ShaderSource::load(file), .state = {.unlit = true}})));
    EXPECT_TRUE(is_near(color(), red));

    folder.write("glow.glsl", glowing("oops"));
    EXPECT_TRUE(is_near(color_after_reload(), red));
    EXPECT_THAT(errors, ElementsAre(HasSubstr("glow.glsl:2")));

    folder.write("glow.glsl", glowing("0, 1.0, 0"));
    EXPECT_TRUE(is_near(color_after_reload(), green));
}

TEST_F(Reloading, ATextureOfAnotherSize) {
    const auto file = folder.path() / "paint.png";
    save_image(row_of({red}), file);
    const Ref<Texture> texture = resources.load_texture(file);
    add_quad(resources.create_pbr({.base_color_map = {texture}, .unlit = true}));
    EXPECT_TRUE(is_near(color(), red));

    save_image(row_of({blue, blue, blue}), file);
    EXPECT_TRUE(is_near(color_after_reload(), blue));
    EXPECT_EQ(texture->size(), uvec2(3, 1));
}

TEST_F(Reloading, AModelWhenAFileThatItNamesChanges) {
    folder.write("wall.mtl", "newmtl paint\nKd 0 0 0\nKe 1 0 0\n");
    const auto file =
        folder.write("wall.obj", "mtllib wall.mtl\nusemtl paint\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n");
    scene.lighting.lights = {{.light = {.intensity = 0}}};
    const Entity root = scene.add(resources.load_model(file));
    EXPECT_TRUE(is_near(color(), red));

    folder.write("wall.mtl", "newmtl paint\nKd 0 0 0\nKe 0 1.0 0\n");
    EXPECT_TRUE(is_near(color_after_reload(), green));
    EXPECT_EQ(scene.transform(root).children().size(), 1);
    EXPECT_EQ(resources.models.stats().live, 1);

    folder.write("wall.obj", "v 0 0 0\nf 1 2 9\n");
    EXPECT_TRUE(is_near(color_after_reload(), green));
    EXPECT_THAT(errors, ElementsAre(HasSubstr("wall.obj")));
}

} // namespace
} // namespace tessera::test
