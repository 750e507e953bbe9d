// A voxel world with blocks and a generator of its own, an edit, and a mesh standing in it.

#include <tessera/tessera.hpp>

#include <iostream>

using namespace tessera;

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "Usage: " << argv[0] << " OUT.png\n";
        return 2;
    }
    TerrainDesc desc{.settings = {.distance = 200}};
    const voxel::BlockId turf = desc.world.blocks.add({"turf", {.all = "grass_side", .top = "grass"}});
    const voxel::BlockId bricks = desc.world.blocks.add({"bricks"});
    desc.world.generator = {"dunes", 1, [=](voxel::ColumnDraft& column) {
                                voxel::for_each_cell({{0, 0, 0}, {32, 1, 32}}, [&](ivec3 cell) {
                                    const ivec3 at = column.block_of(cell);
                                    const int height =
                                        static_cast<int>(5 * std::sin(at.x / 11.0) * std::sin(at.z / 14.0));
                                    column.fill({{at.x, -8, at.z}, {at.x + 1, height, at.z + 1}}, turf);
                                });
                            }};

    Renderer renderer;
    Scene scene(renderer);
    voxel::World& world = Terrain::add(scene, renderer.resources(), desc).world();
    world.fill({{-4, 0, -4}, {4, 7, 4}}, bricks);
    world.fill_sphere({0, 2, 0}, 4.4, voxel::air);

    const voxel::RayHit roof = voxel::cast_ray(world, {0, 50, 0}, {0, -1, 0}, 100).value();
    scene.create({.position = {0, roof.position.y + 3, 0}, .scale = vec3(4)},
                 MeshRenderer{renderer.resources().create_geometry({.mesh = shapes::sphere()})});
    scene.create(Pose::looking_at({17, 11, 22}, {0, 4, 0}), Camera{.background = {{0.6, 0.7, 0.8, 1}}});
    scene.lighting = renderer.resources().studio_lighting();
    scene.lighting.fog.end = 200;
    scene.settings.samples = 2;
    save_image(scene.render({.size = {640, 360}}), argv[1]);
}
