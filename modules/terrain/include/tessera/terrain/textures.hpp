#pragma once

#include "tessera/assets/image.hpp"

#include <map>
#include <optional>
#include <string>

namespace tessera {

/// Images in rgba8, by the names that blocks give. They are square once drawn, and at most 512 texels wide.
using BlockTextures = std::map<std::string, Image, std::less<>>;

/// The image of that name in `own`, or else a plain colour such as "#80c040", or else one of the landscape's,
/// which are painted by code.
[[nodiscard]] std::optional<Image> find_block_texture(std::string_view name, const BlockTextures& own = {});

} // namespace tessera
