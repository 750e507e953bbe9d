// A small game: walk a glTF character over voxel hills, and collect the rings. Try `game robot.gltf`.

#include <tessera/app/app.hpp>
#include <tessera/tessera.hpp>

#include <iostream>

using namespace tessera;

namespace {

constexpr int ring_count = 12;
constexpr double height = 1.8;   // of the character, in blocks
constexpr double walk_speed = 5; // blocks a second
constexpr double jump_speed = 9;
constexpr double gravity = 26;
constexpr float turn_speed = 3; // radians a second
constexpr vec3 up{0, 1, 0};

// Lights up whatever is `reach` metres from the camera.
constexpr const char* wave_glsl = R"(
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Push { uint color; uint depth; float reach; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(images[color])))) return;
    float glow = exp(-square(12 * (fetch(depth, pixel).r / reach - 1)));
    imageStore(images[color], pixel, imageLoad(images[color], pixel) * (1 + glow * vec4(3, 1.4, 0, 0)));
})";

struct WavePush {
    std::uint32_t color;
    std::uint32_t depth;
    float reach;
};

struct Ring {}; // a component of our own

dvec3 ground_at(const voxel::World& world, double x, double z) {
    return {x, voxel::cast_ray(world, {x, 300, z}, -up, 500).value().position.y + 1, z};
}

class Player {
public:
    Player(Scene& scene, const Ref<Model>& model, const dvec3& feet) : pose{feet}, body_(scene.create(pose)) {
        // Whatever the file's units and origin, the figure is `height` tall and stands on the body's origin.
        const double scale = height / model->bounds.size().y;
        const dvec3 sole(model->bounds.center().x, model->bounds.min.y, model->bounds.center().z);
        figure_ = scene.add(model, {.position = -sole * scale, .scale = vec3(dvec3(scale))});
        scene.set_parent(figure_, body_);
    }

    void step(App& app, const voxel::World& world) {
        const Input& input = app.input();
        const double seconds = app.time().delta;
        const float turn = input.axis(Key::d, Key::a) * turn_speed * static_cast<float>(seconds);
        pose.rotation = glm::normalize(glm::angleAxis(turn, up) * pose.rotation);

        const dvec3 ahead = pose.rotation * vec3(0, 0, 1); // as glTF models face
        const dvec3 walk = ahead * (walk_speed * input.axis(Key::s, Key::w));
        const Bounds box{pose.position - dvec3(0.3, 0, 0.3), pose.position + dvec3(0.3, height, 0.3)};
        rise_ -= gravity * seconds;
        const voxel::Slide slide = voxel::slide_box(world, box, dvec3(walk.x, rise_, walk.z) * seconds);
        if (slide.blocked.y) { // on the ground, it also hops up any step that it walks into
            const bool jumps = rise_ < 0 && (input.is_down(Key::space) || slide.blocked.x || slide.blocked.z);
            rise_ = jumps ? jump_speed : 0;
        }
        pose.position += slide.moved;
        app.scene().transform(body_).set_pose(pose);
        animate(app.scene().model_instance(figure_), walk != dvec3(0));
    }

    Pose pose;

private:
    // The file's first clip is for standing and its second, if it has one, for walking.
    static void animate(ModelInstance& figure, bool walks) {
        const std::size_t clips = figure.model()->data.animations.size();
        const std::uint32_t wanted = walks && clips > 1 ? 1 : 0;
        if (clips > 0 && figure.animation() != wanted) {
            figure.play(wanted, {.fade_seconds = 0.2F});
        }
    }

    Entity body_;
    Entity figure_;
    double rise_ = 0;
};

const voxel::World& build_level(Scene& scene, Resources& resources) {
    TerrainDesc land{.settings = {.distance = 400, .detail_distance = 96}};
    land.world.generator = voxel::make_landscape(land.world.blocks);
    voxel::World& world = Terrain::add(scene, resources, land).world();
    scene.lighting = resources.studio_lighting();
    scene.lighting.fog = {.color = {0.45, 0.65, 0.95}, .end = 400};
    scene.settings = {.anti_aliasing = AntiAliasing::fxaa, .shadow_distance = 60};

    const MeshRenderer gold{
        resources.create_geometry({.mesh = shapes::torus()}),
        resources.create_pbr({.base_color = {1, 0.7, 0.15, 1}, .metallic = 0.7F, .roughness = 0.3F})};
    for (int index = 1; index <= ring_count; ++index) {
        const dvec3 ground = ground_at(world, 0.5 + 5 * std::sin((index - 1) * 0.6), 4.0 * index);
        scene.create({ground + dvec3(up)}, gold, Ring{});
    }
    return world;
}

void draw_hud(Canvas& hud, std::size_t left) {
    hud.rectangle({{12, 12}, {250, 58}}, {10, 20, 40, 160});
    hud.text(left == 0 ? "You have them all!" : "Rings to find: " + std::to_string(left), {22, 17},
             {.format = {.size = 22}, .color = {255, 210, 70}});
    hud.text("W A S D to walk, Space to jump", {22, 47}, {.format = {.size = 14}});
}

void play(App& app, const std::filesystem::path& character) {
    Scene& scene = app.scene();
    const voxel::World& world = build_level(scene, app.resources());
    Player player(scene, app.resources().load_model(character), ground_at(world, 0.5, 0.5));
    double scored_at = -100; // each ring that is taken sends a wave of light over the land

    const gpu::Pipeline wave = compile_compute(app.renderer().device(), {"wave.glsl", wave_glsl});
    const auto add_wave = [&](ViewImages& view) {
        const auto reach = static_cast<float>(6 + 30 * (app.time().elapsed - scored_at));
        view.graph.add_pass("wave")
            .reads(view.depth)
            .modifies(view.color)
            .run([=](const graph::Recorder& pass) {
                pass.dispatch(wave, WavePush{pass.storage(view.color), pass.sampled(view.depth), reach},
                              {divide_up(view.size, uvec2(8)), 1});
            });
    };
    const Entity camera = scene.create(player.pose, Camera{.projection = {.fov_degrees = 55},
                                                           .background = {vec4(scene.lighting.fog.color, 1)},
                                                           .add_passes = add_wave});
    Pose followed = player.pose;

    app.add_system(Stage::update, [&] {
        player.step(app, world);
        const dvec3 chest = player.pose.position + dvec3(up);
        const quat spin = glm::angleAxis(2 * static_cast<float>(app.time().elapsed), up);
        for (const Entity ring : scene.registry().view<Ring>()) {
            scene.transform(ring).set_rotation(spin * look_along(up));
            if (glm::distance(scene.transform(ring).pose().position, chest) < 1.3) {
                scene.destroy(ring);
                scored_at = app.time().elapsed;
            }
        }
    });
    app.add_system(Stage::post_update, [&] { // the camera trails behind, but never goes into a hill
        const double catch_up = 1 - std::exp(-3 * app.time().delta);
        followed = {glm::mix(followed.position, player.pose.position, catch_up),
                    glm::slerp(followed.rotation, player.pose.rotation, static_cast<float>(catch_up))};
        const dvec3 focus = followed.position + dvec3(0, height, 0);
        const dvec3 back = followed.rotation * glm::normalize(vec3(0, 0.15, -1));
        const auto wall = voxel::cast_ray(world, focus, back, 4);
        scene.transform(camera).set_pose(
            {focus + back * (wall ? wall->distance * 0.9 : 4), look_along(-back)});
    });
    app.add_system(Stage::render, [&] { draw_hud(app.canvas(), scene.registry().view<Ring>().size()); });
    scene.finish_streaming(); // so that the first frame has its landscape
    app.run();
}

} // namespace

int main(int argc, char** argv) try {
    App app(parse_arguments(argc, argv, {.title = "Rings", .size = {640, 360}}));
    play(app, app.desc().arguments.empty() ? "robot.gltf" : app.desc().arguments.front());
} catch (const Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
