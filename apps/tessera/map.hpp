#pragma once

#include "commands.hpp"
#include "tessera/assets/tile_map.hpp"

#include <nlohmann/json_fwd.hpp>

/// What the subcommands do with Tiled maps.
namespace tessera::cli {

[[nodiscard]] nlohmann::ordered_json describe_map(const std::filesystem::path& input);
void render_map(const RenderOptions& options);

} // namespace tessera::cli
