#pragma once

#include "render_options.hpp"

/// The files that a job writes.
namespace tessera::cli {

/// Throws unless the options name some outputs, all different, that their input can give. `prefix` goes
/// before the names of options in the message.
void check_outputs(const RenderOptions& options, std::string_view prefix);

[[nodiscard]] CaptureDesc capture_desc(const RenderOptions& options);
/// A turntable's are numbered.
[[nodiscard]] Outputs outputs_of(const RenderOptions& options, std::uint32_t view);
/// Empty if there are no ids.
[[nodiscard]] std::filesystem::path id_table_of(const RenderOptions& options);
/// Those of all views, and the table.
[[nodiscard]] std::vector<std::filesystem::path> files_of(const RenderOptions& options);

/// Whether an earlier run wrote the file, since `input` last changed. An empty path counts as written.
[[nodiscard]] bool is_written(const std::filesystem::path& file, const std::filesystem::path& input);

void save(const Capture& capture, const Outputs& outputs);

} // namespace tessera::cli
