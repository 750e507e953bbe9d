#pragma once

#include <filesystem>

/// Each reads a model and decodes its images to RGBA, with no other processing. False means it could not.
[[nodiscard]] bool load_with_tinygltf(const std::filesystem::path& path);
[[nodiscard]] bool load_with_assimp(const std::filesystem::path& path);
