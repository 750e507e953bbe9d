#pragma once

#include "render_options.hpp"
#include "tessera/app/app.hpp"
#include "tessera/assets/tile_map.hpp"

namespace tessera::viewer {

/// Shows a Tiled map until the window closes. Dragging pans, the wheel zooms, and F frames it all again.
/// Returns the file to open next, if one was dropped.
[[nodiscard]] std::filesystem::path view_map(AppDesc desc, const cli::RenderOptions& options);

/// Maps and models are drawn by different applications. If `file` can be read, this ends the run and returns
/// it, for the next to open. If not, it shows the error and returns an empty path.
[[nodiscard]] std::filesystem::path hand_over(App& app, const std::filesystem::path& file);

} // namespace tessera::viewer
