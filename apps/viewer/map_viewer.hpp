#pragma once

#include "commands.hpp"
#include "tessera/app/options.hpp"
#include "tessera/assets/tile_map.hpp"

namespace tessera::viewer {

/// Shows a Tiled map until the window closes. Dragging pans, the wheel zooms, and F frames it all again.
void view_map(AppDesc desc, const cli::RenderOptions& options);

} // namespace tessera::viewer
