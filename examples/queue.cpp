// One queue puts a backdrop behind a lit mesh, billboards around it, and a bar in front.

#include <tessera/tessera.hpp>

using namespace tessera;

int main(int /*argc*/, char** argv) {
    Renderer renderer;
    Resources& resources = renderer.resources();
    Compositor compositor(renderer);
    const uvec2 size(640, 400);
    const Frame frame{.lighting = resources.studio_lighting(),
                      .views = {{Viewpoint::looking_at({0, 0.9, 1.3}, {0, 0, 0})}}};

    Canvas canvas(resources);
    canvas.begin(size);
    RenderQueue& queue = canvas.queue();
    canvas.rectangle({{20, 20}, {200, 14}}, {90, 220, 120}); // global Z 0: over the 3D

    queue.add(MeshCommand{resources.create_geometry({.mesh = shapes::torus()}),
                          resources.create_pbr({.base_color = {0.9F, 0.3F, 0.1F, 1}, .roughness = 0.3F})});
    Particles dust(
        {.position_spread = {0.7F, 0.1F, 0.7F}, .start_size = 0.015F, .start_color = {255, 255, 255, 180}});
    dust.burst(300);
    dust.draw_billboards(queue, frame.views[0].viewpoint);

    const Ref<DrawShader> rings = compositor.create_shader({.fragment = {"rings.frag", R"(
        vec4 shade(vec4 color, vec2 uv) {
            return vec4(parameter(0).rgb * (0.85 + 0.15 * cos(60 * distance(uv, vec2(0.5, 0.3125)))), 1);
        })"}});
    const std::array corners{DrawVertex{}, DrawVertex{{1280, 0, 0}, {2, 0}},
                             DrawVertex{{0, 1280, 0}, {0, 2}}};
    queue.add(TrianglesCommand{.vertices = corners,
                               .order = {.global_z = -1},
                               .effect = {rings, std::array{vec4(0.15F, 0.25F, 0.4F, 1)}}});

    save_image(compositor.render(queue, size, frame), argv[1]);
}
