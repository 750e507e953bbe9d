#include "hud.hpp"

#include <tessera/terrain/textures.hpp>

namespace tessera::sandbox {
namespace {

constexpr Color backing{12, 14, 20, 140};
constexpr Color bright{255, 255, 255, 230};

} // namespace

float Hud::unit() const {
    const vec2 size = app_.size();
    return std::min(std::max(size.y / 720, 0.7F), size.x / 540);
}

void Hud::draw_crosshair() {
    const vec2 middle = glm::floor(vec2(app_.size()) / 2.0F);
    const float arm = std::round(9 * unit());
    for (const auto& [color, half_width] : {std::pair{Color{0, 0, 0, 70}, 2.0F}, {bright, 1.0F}}) {
        for (const vec2 half : {vec2(arm + half_width, half_width), vec2(half_width, arm + half_width)}) {
            app_.canvas().rectangle({middle - half, 2.0F * half}, color);
        }
    }
}

void Hud::draw_outline(const voxel::RayHit& hit, const Viewpoint& viewpoint) {
    constexpr float nearest = 0.05F;
    const vec2 size = app_.size();
    const float focal = size.y / 2 / std::tan(glm::radians(viewpoint.projection.fov_degrees) / 2);
    const vec3 normal = hit.normal;
    const vec3 center = dvec3(hit.position) + 0.5 + dvec3(normal) / 2.0 - viewpoint.position;
    const auto seen = [&](const vec3& offset) {
        return glm::inverse(viewpoint.rotation) * (center + offset / 2.0F);
    };
    const auto on_screen = [&](vec3 point, const vec3& other) {
        point =
            point.z > -nearest ? glm::mix(point, other, (point.z + nearest) / (point.z - other.z)) : point;
        return size / 2.0F + vec2(-point.x, point.y) / point.z * focal;
    };
    vec3 out(normal.y, normal.z, normal.x);
    for (int edge = 0; edge < 4 && hit.normal != ivec3(0); ++edge) {
        const vec3 along = glm::cross(normal, out);
        if (const vec3 from = seen(out - along), to = seen(out + along); std::min(from.z, to.z) < -nearest) {
            app_.canvas().line(on_screen(from, to), on_screen(to, from), {0, 0, 0, 170}, 2 * unit());
        }
        out = along;
    }
}

void Hud::draw_cube(voxel::BlockId block, vec2 center, float edge) {
    struct Side {
        voxel::Face face;
        vec2 corner, right, down;
        std::uint8_t brightness;
    };
    constexpr float wide = 0.866F;
    constexpr std::array<Side, 3> sides{{{voxel::Face::positive_y, {0, -1}, {wide, 0.5F}, {-wide, 0.5F}, 255},
                                         {voxel::Face::positive_z, {-wide, -0.5F}, {wide, 0.5F}, {0, 1}, 210},
                                         {voxel::Face::positive_x, {0, 0}, {wide, -0.5F}, {0, 1}, 165}}};
    Canvas& canvas = app_.canvas();
    const Canvas::State before = canvas.state;
    canvas.state.smoothing = Smoothing::nearest;
    for (const Side& side : sides) {
        const std::uint16_t number = blocks_.traits(block).textures[index_of(side.face)];
        Ref<Texture>& texture = textures_[number];
        if (!texture) {
            const std::optional<Image> image = find_block_texture(blocks_.texture_names()[number]);
            texture = image ? app_.resources().create_texture(*image) : app_.resources().default_texture();
        }
        canvas.state.transform = {side.right * edge, side.down * edge, center + side.corner * edge};
        canvas.sprite(texture, Rect{vec2(0), vec2(1)},
                      {.tint = {side.brightness, side.brightness, side.brightness}});
    }
    canvas.state = before;
}

void Hud::draw_hotbar(const Hotbar& hotbar) {
    Canvas& canvas = app_.canvas();
    const float pitch = std::round(56 * unit());
    const float gap = std::round(2 * unit());
    const vec2 first = glm::floor(vec2(app_.size()) * vec2(0.5F, 1) -
                                  pitch * vec2(static_cast<float>(hotbar.blocks.size()) / 2, 1.2F));
    for (int slot = 0; slot < std::ssize(hotbar.blocks); ++slot) {
        const Rect area{first + vec2(static_cast<float>(slot) * pitch, 0) + gap, vec2(pitch - 2 * gap)};
        canvas.rectangle(area, backing);
        draw_cube(hotbar.blocks[slot], area.position + area.size / 2.0F, 0.35F * pitch);
        if (slot == hotbar.selected) {
            const vec2 far = area.position + area.size;
            canvas.polyline(
                std::array{area.position, vec2(far.x, area.position.y), far, vec2(area.position.x, far.y)},
                bright, 2 * gap, true);
        }
    }
}

void Hud::draw_panel(std::string_view text, vec2 anchor) {
    Canvas& canvas = app_.canvas();
    const TextStyle style{.format = {.size = std::round(15 * unit()), .line_spacing = 1.15F}};
    const TextLayout& layout = canvas.lay_out(text, style);
    const float padding = std::round(10 * unit());
    const vec2 size = layout.size + 2 * padding;
    const vec2 corner = glm::floor(padding + anchor * (vec2(app_.size()) - size - 2 * padding));
    canvas.rectangle({corner, size}, backing);
    canvas.text(layout, corner + padding, style);
}

} // namespace tessera::sandbox
