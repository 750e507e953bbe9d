#pragma once

#include "passes/shading.hpp"

namespace tessera::render {

/// The picture of the settings' debug view, to stand in for the shaded one.
[[nodiscard]] graph::ImageId add_debug_pass(PassContext& context, const Views& view,
                                            const Visibility& visibility);

} // namespace tessera::render
