#pragma once

#include "point_pair.hpp"
#include "tessera/draw2d/sheet.hpp"

#include <bit>

namespace tessera {

[[nodiscard]] inline TexelRect to_texel_rect(uvec2 corner, uvec2 size) {
    const glm::vec<4, std::uint16_t> values(corner, size);
    return {values.x, values.y, values.z, values.w};
}

/// Of what trimming left, upright.
[[nodiscard]] inline uvec2 trimmed_size(const SpriteFrame& frame) {
    const TexelRect& source = frame.source;
    return frame.rotated ? uvec2(source.height, source.width) : uvec2(source.width, source.height);
}

[[nodiscard]] inline std::array<vec2, 4> corners_of(const Rect& area, bool rotated = false) {
    return std::bit_cast<std::array<vec2, 4>>(
        pairs_between(area.position, area.position + area.size, rotated));
}

[[nodiscard]] inline Handle<Texture> texture_of(const SpriteFrame& frame) {
    return frame.texture ? frame.texture->handle() : Handle<Texture>{};
}

[[nodiscard]] inline Blend blend_for(const SpriteFrame& frame, Blend blend) {
    return frame.premultiplied && blend.mode == BlendMode::alpha ? Blend{BlendMode::premultiplied} : blend;
}

/// From channels between 0 and 255.
[[nodiscard]] inline Color to_color(const vec4& channels) {
    const glm::vec<4, std::uint8_t> bytes = glm::clamp(channels, 0.0F, 255.0F) + 0.5F;
    return {bytes.r, bytes.g, bytes.b, bytes.a};
}

[[nodiscard]] inline Color mix(Color from, Color to, float share) {
    return to_color(glm::mix(vec4(from.r, from.g, from.b, from.a), vec4(to.r, to.g, to.b, to.a), share));
}

/// Works on the whole word, because reading one that was stored as four bytes stalls the processor.
[[nodiscard]] inline Color with_opacity(Color color, float opacity) {
    auto word = std::bit_cast<std::uint32_t>(color);
    if (opacity < 1) {
        const float alpha =
            static_cast<float>(word >> 24U) * std::max(opacity, 0.0F) + 0.5F; // lrint is a call
        word = (word & 0xFFFFFFU) | static_cast<std::uint32_t>(alpha) << 24U;
    }
    return std::bit_cast<Color>(word);
}

} // namespace tessera
