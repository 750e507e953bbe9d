#include "tessera/terrain/textures.hpp"

#include <array>
#include <charconv>
#include <functional>

namespace tessera {
namespace {

constexpr int side = 16;

/// In sRGB, as an image stores it.
using Paint = std::function<vec4(ivec2)>;

vec4 rgb(std::uint32_t hex, float alpha = 1) {
    return {vec3(hex >> 16U & 0xFFU, hex >> 8U & 0xFFU, hex & 0xFFU) / 255.0F, alpha};
}

vec4 shade(const vec4& color, float change) {
    return {vec3(color) * (1 + change), color.a};
}

/// From -1 to 1, and the same on opposite sides, so that textures tile.
float speckle(ivec2 texel, std::uint32_t salt) {
    std::uint32_t bits = ((texel.x & (side - 1)) + (texel.y & (side - 1)) * side + salt * 977) * 0x9E3779B1U;
    bits = (bits ^ bits >> 15U) * 0x85EBCA6BU;
    return static_cast<float>((bits ^ bits >> 13U) >> 8U) / (1U << 23U) - 1;
}

/// Specks of one texel over blotches of `grain`.
Paint mottled(std::uint32_t hex, float contrast, ivec2 grain = {2, 2}) {
    return [=](ivec2 texel) {
        const ivec2 staggered = (texel + ivec2(texel.y / grain.y, 0)) % side / grain;
        return shade(rgb(hex), contrast * (0.6F * speckle(texel, hex) + speckle(staggered, hex + 1)));
    };
}

Paint fringed(const Paint& top, const Paint& below) {
    return [=](ivec2 texel) {
        const float depth = 8.5F + 1.8F * speckle({texel.x, 0}, 3);
        const auto y = static_cast<float>(texel.y);
        return y < depth ? top(texel) : shade(below(texel), y < depth + 1 ? -0.18F : 0);
    };
}

/// Transparent texels keep their colour, which mips blend in.
Paint leafy(std::uint32_t hex, float holes) {
    return [=, green = mottled(hex, 0.16F)](ivec2 texel) {
        return vec4(vec3(green(texel)), speckle(texel, 5) < 2 * holes - 1 ? 0 : 1);
    };
}

Paint masonry(std::uint32_t hex, std::uint32_t joint, ivec2 size, float variety) {
    return [=](ivec2 texel) {
        const ivec2 shifted((texel.x + texel.y / size.y % 2 * size.x / 2) % side, texel.y);
        const bool in_joint = shifted.x % size.x == 0 || shifted.y % size.y == size.y - 1;
        return shade(rgb(in_joint ? joint : hex),
                     0.04F * speckle(texel, hex) + (in_joint ? 0 : variety * speckle(shifted / size, hex)));
    };
}

int ring_of(ivec2 texel) {
    return std::max(std::abs(2 * texel.x - side + 1), std::abs(2 * texel.y - side + 1)) / 2;
}

Paint framed(const Paint& inside, const vec4& frame) {
    return [=](ivec2 texel) { return ring_of(texel) == side / 2 - 1 ? frame : inside(texel); };
}

std::map<std::string_view, Paint> landscape_paints() {
    const Paint dirt = mottled(0x886A48, 0.09F);
    const Paint grass = mottled(0x729E48, 0.06F);
    const Paint dry_grass = mottled(0xA3A04F, 0.06F);
    const Paint dark_grass = mottled(0x4C7D47, 0.06F);
    const Paint birch = mottled(0xD9D5C5, 0.03F);
    return {
        {"bedrock", mottled(0x38383C, 0.3F)},
        {"stone", mottled(0x8A8884, 0.06F, {4, 2})},
        {"dirt", dirt},
        {"grass", grass},
        {"grass_side", fringed(grass, dirt)},
        {"dry_grass", dry_grass},
        {"dry_grass_side", fringed(dry_grass, dirt)},
        {"dark_grass", dark_grass},
        {"dark_grass_side", fringed(dark_grass, dirt)},
        {"sand", mottled(0xD8C896, 0.03F)},
        {"sandstone", mottled(0xC9A874, 0.05F, {16, 2})},
        {"gravel", mottled(0x80796F, 0.16F)},
        {"snow", mottled(0xEDF2F7, 0.015F)},
        {"water",
         [](ivec2 texel) { return shade(rgb(0x0A6C8E, 0.72F), 0.05F * speckle(texel / ivec2(4, 1), 1)); }},
        {"log", mottled(0x70573A, 0.13F, {1, 8})},
        {"birch_log",
         [=](ivec2 texel) {
             return speckle((texel + ivec2(texel.y * 5, 0)) % side / ivec2(4, 1), 2) > 0.72F ? rgb(0x45413A)
                                                                                             : birch(texel);
         }},
        {"log_end", framed([](ivec2 texel) { return rgb(ring_of(texel) % 2 == 0 ? 0xB8965E : 0x9F7E4A); },
                           rgb(0x70573A))},
        {"leaves", leafy(0x4F8237, 0.2F)},
        {"birch_leaves", leafy(0x7C9E45, 0.22F)},
        {"needles", leafy(0x396342, 0.15F)},
        {"cactus", mottled(0x4F8A3B, 0.15F, {2, 16})},
        {"lava", mottled(0xD9641A, 0.15F, {4, 2})},
        {"crystal", mottled(0xD9B867, 0.15F, {4, 4})},
        {"planks", masonry(0xB08D57, 0x6F5631, {16, 4}, 0.07F)},
        {"bricks", masonry(0x9E4F3B, 0xB3A99B, {8, 4}, 0.13F)},
        {"cobbles", masonry(0x8A8A8A, 0x565658, {4, 4}, 0.17F)},
        {"glass", framed([](ivec2) { return rgb(0xCFE8F0, 0.14F); }, rgb(0xDDEEF2, 0.85F))},
        {"lamp", framed(mottled(0xF2D492, 0.04F, {4, 4}), rgb(0x4A3A26))}};
}

std::optional<vec4> parse_color(std::string_view name) {
    std::uint32_t hex = 0;
    const char* end = name.data() + name.size();
    if ((name.size() != 7 && name.size() != 9) || name.front() != '#' ||
        std::from_chars(name.data() + 1, end, hex, 16).ptr != end) {
        return std::nullopt;
    }
    return name.size() == 7 ? rgb(hex) : rgb(hex >> 8U, static_cast<float>(hex & 0xFFU) / 255);
}

Image paint_image(int size, const Paint& paint) {
    Image image = Image::blank(uvec2(size));
    for (int index = 0; index < size * size; ++index) {
        const ivec2 texel(index % size, index / size);
        image.set(texel, glm::clamp(paint(texel), 0.0F, 1.0F));
    }
    return image;
}

} // namespace

std::optional<Image> find_block_texture(std::string_view name, const BlockTextures& own) {
    if (const auto found = own.find(name); found != own.end()) {
        return found->second;
    }
    if (const std::optional<vec4> color = parse_color(name)) {
        return paint_image(1, [&](ivec2) { return *color; });
    }
    const std::map<std::string_view, Paint> paints = landscape_paints();
    const auto paint = paints.find(name);
    return paint == paints.end() ? std::nullopt : std::optional(paint_image(side, paint->second));
}

} // namespace tessera
