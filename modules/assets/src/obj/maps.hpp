#pragma once

#include "tessera/assets/image.hpp"
#include "tessera/assets/material.hpp"

/// Turns MTL's one-purpose images into those of a glTF material. All images are rgba8.
namespace tessera::obj {

/// Puts the opacity map (its alpha if it has any, else its grey) into the colour map's alpha. A null
/// colour map is white.
[[nodiscard]] Image with_opacity(const Image* color, const Image& opacity);

/// Mask for a cut-out, whose alpha is nearly all or nothing, and blend for anything softer.
[[nodiscard]] AlphaMode alpha_mode_for(const Image& image);

/// Roughness in green and metalness in blue. One of the two may be null, which is white.
[[nodiscard]] Image pack_metallic_roughness(const Image* metalness, const Image* roughness);

/// A bump statement may name heights, which are grey, or normals, which are not.
[[nodiscard]] bool is_grey(const Image& image);

[[nodiscard]] Image normals_from_heights(const Image& heights);

} // namespace tessera::obj
