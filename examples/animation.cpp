// Three copies of one skinned model, each at its own point in an animation. A file's would play the same way.

#include <tessera/tessera.hpp>

using namespace tessera;

namespace {

/// A long pod whose upper half follows a second joint, and a clip that bends it there.
ModelData bending_pod() {
    MeshData mesh = shapes::sphere({.radius = 0.2F, .rings = 64});
    mesh.influences = 2;
    for (vec3& position : mesh.positions) {
        position.y *= 4;
        const float upper = glm::smoothstep(-0.4F, 0.4F, position.y);
        mesh.joints.insert(mesh.joints.end(), {0, 1});
        mesh.weights.insert(mesh.weights.end(), {1 - upper, upper});
    }
    generate_normals(mesh);
    const Animation::Channel bend{
        .node = 1, .property = Animation::Property::rotation, .values = {0, 0, 0, 1, 0, 0, -0.6F, 0.8F}};
    return {.materials = {{.base_color = {0.1F, 0.45F, 0.25F, 1}, .clearcoat = 1}},
            .meshes = {{.primitives = {{mesh, 0}}}},
            .nodes = {{.mesh = 0, .skin = 0}, {.parent = 0}},
            .skins = {{.joints = {0, 1}, .inverse_bind_matrices = {mat4(1), mat4(1)}}},
            .animations = {{.name = "bend", .duration = 1, .timelines = {{0, 1}}, .channels = {bend}}}};
}

} // namespace

int main(int argc, char** argv) {
    Renderer renderer;
    Scene scene(renderer);
    const Ref<Model> model = renderer.resources().create_model(bending_pod());
    for (const float start : {0.0F, 0.4F, 0.8F}) {
        ModelInstance& instance = scene.model_instance(scene.add(model, {{2 * start, 0, 0}}));
        instance.play("bend");
        instance.seek(start);
    }
    scene.advance(0.1F); // draw() does this by its time step
    save_image(scene.render({.size = {640, 400}}), argc > 1 ? argv[1] : "animation.png");
}
