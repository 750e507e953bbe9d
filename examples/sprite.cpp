// A window with a turning sprite.

#include <tessera/app/app.hpp>
#include <tessera/tessera.hpp>

using namespace tessera;

int main(int argc, char** argv) {
    App app(parse_arguments(argc, argv, {.title = "Sprite"}));
    Sprite sprite(app.resources().default_texture()); // or load_texture("hero.png")
    app.add_system(Stage::render, [&] {
        sprite.position = vec2(app.size()) / 2.0F;
        sprite.rotation = static_cast<float>(app.time().elapsed);
        sprite.draw(app.canvas());
    });
    app.run();
}
