#pragma once

#include "harness.hpp"

namespace tessera::bench {

using Cases = std::vector<Case>;

/// Each is in the file of its name.
[[nodiscard]] Cases workloads();
[[nodiscard]] Cases crowd();
[[nodiscard]] Cases files();
[[nodiscard]] Cases sprites();
[[nodiscard]] Cases meshing();
[[nodiscard]] Cases voxels();
[[nodiscard]] Cases commands();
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
[[nodiscard]] Arguments tessera_command(const Options& options, const Arguments& arguments);

/// The quickest of a few runs, from the start of a process until it has written `picture` and gone. A copy of
/// that goes to `kept`, unless it is empty.
[[nodiscard]] Result time_command(const Arguments& command, const std::filesystem::path& picture,
                                  const std::filesystem::path& kept);

[[nodiscard]] Arguments with(Arguments command, const Arguments& more);
/// Returns the path.
std::string write_text(const std::filesystem::path& path, std::string_view text);

/// As the command and the peers take them.
[[nodiscard]] std::string point_argument(const dvec3& point);
[[nodiscard]] std::string size_argument(uvec2 size);

} // namespace tessera::bench
