#include <tessera/tessera.hpp>

#include <iostream>

int main(int argc, char** argv) {
    if (argc != 3) {
        std::cerr << "Usage: " << argv[0] << " MODEL OUT.png\n";
        return 2;
    }
    tessera::Renderer renderer;
    tessera::Scene scene(renderer);
    scene.add(renderer.resources().load_model(argv[1]));
    // With no camera and no lights, the model is framed and lit as in a studio.
    tessera::save_image(scene.render({.size = {512, 512}}), argv[2]);
}
