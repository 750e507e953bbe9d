// Shapes, text, a clip, particles and a distorted subtree, with the canvas and with nodes.

#include <tessera/tessera.hpp>

using namespace tessera;

namespace {

constexpr Color gold{255, 200, 80};
constexpr Color mint{110, 230, 190};

void draw_shapes(Canvas& canvas) {
    std::vector<vec2> star;
    for (int point = 0; point < 10; ++point) {
        const Transform2D spoke =
            Transform2D::from({110, 170}, glm::radians(36.0F) * static_cast<float>(point));
        star.push_back(spoke * vec2(0, point % 2 == 0 ? -70 : -30));
    }
    canvas.polygon(star, gold);
    canvas.polyline(star, {}, 2, true);
    canvas.push_clip([&] { canvas.circle({280, 170}, 60, {}); });
    for (int stripe = 0; stripe < 16; ++stripe) {
        canvas.line(vec2(130 + 14 * stripe, 240), vec2(220 + 14 * stripe, 100), mint, 6);
    }
    canvas.pop();
    canvas.ring({280, 170}, 66, {}, 1.5F);
}

} // namespace

int main(int /*argc*/, char** argv) {
    Renderer renderer;
    Resources& resources = renderer.resources();

    Node2D root;
    root.add<ColorLayer>(Color{24, 28, 60}, Color{80, 40, 90});
    root.add<Drawing>(draw_shapes);
    auto& flag = root.add<GridDistortion>(resources, uvec2(200, 70));
    flag.position = {390, 130};
    flag.background = {200, 60, 80};
    flag.add<Label>("Tessera", TextStyle{.format = {44, 200, Alignment::center}}).position.y = 8;
    flag.move = [](vec2 point, float seconds) {
        return point + vec2(0, 8 * std::sin(point.x / 25 + seconds));
    };
    auto& sparks = root.add<Particles>(ParticleDesc{.blend = {BlendMode::additive},
                                                    .rate = 300,
                                                    .life = 1.4F,
                                                    .velocity = {0, -150, 0},
                                                    .velocity_spread = {80, 40, 0},
                                                    .acceleration = {0, 220, 0},
                                                    .spin_spread = 6,
                                                    .end_size = 2,
                                                    .start_color = {255, 120, 40}});
    sparks.position = {490, 330};
    root.update(2);

    const uvec2 size(640, 380);
    Canvas canvas(resources);
    canvas.begin(size);
    root.draw(canvas);
    canvas.text("Grüße, κόσμε, мир!", {40, 28}, {.format = {.size = 36}});
    canvas.text("Text is shaped, kerned and wrapped to a width, and the default font is built in.\nשלום עולם",
                {40, 270}, {.format = {.size = 15, .wrap_width = 310}, .color = mint});
    save_image(Compositor(renderer).render(canvas.queue(), size), argv[1]);
}
