#pragma once

#include "tessera/render/texture.hpp"

namespace tessera::render {

/// Writes the mean of each 2x2 texels of an rgba8 image whose sides are even, in linear light.
void halve(std::span<const std::byte> source, uvec2 source_size, ColorSpace color_space,
           std::span<std::byte> target);

} // namespace tessera::render
