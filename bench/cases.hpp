#pragma once

#include "harness.hpp"

namespace tessera::bench {

using Cases = std::vector<Case>;

/// Each is in the file of its name.
[[nodiscard]] Cases workloads();
[[nodiscard]] Cases files();
[[nodiscard]] Cases sprites();
[[nodiscard]] Cases startup();
[[nodiscard]] Cases views();
[[nodiscard]] Cases batches();
[[nodiscard]] Cases soak();

[[nodiscard]] Cases all_cases();

using Arguments = std::vector<std::string>;

/// The peers are programs of their own. One that is not built is skipped.
[[nodiscard]] Side filament_side(std::function<Arguments(const Options&)> arguments);
[[nodiscard]] Side peer_side(std::string who, std::string program,
                             std::function<Arguments(const Options&)> arguments);

/// The `tessera` command, on the benchmark's device.
[[nodiscard]] Arguments tessera_command(const Options& options, Arguments arguments);

/// As the command and the peers take them.
[[nodiscard]] std::string point_argument(const dvec3& point);
[[nodiscard]] std::string size_argument(uvec2 size);

} // namespace tessera::bench
