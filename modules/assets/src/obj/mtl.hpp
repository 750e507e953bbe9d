#pragma once

#include "tessera/assets/model.hpp"

namespace tessera::obj {

struct MtlMap {
    std::string file; ///< as written; empty for no map
    Sampling sampling;
    float bump_scale = 1;
};

/// A material of an MTL file, with its maps still only named.
struct MtlMaterial {
    ModelData::Material factors;
    std::filesystem::path folder; ///< of the MTL file
    MtlMap color;
    MtlMap opacity;
    MtlMap emission;
    MtlMap roughness;
    MtlMap metalness;
    MtlMap bump;
    MtlMap normal;
};

/// What faces with no material get, and where the others start from. OBJ has no notion of a back face.
[[nodiscard]] inline ModelData::Material plain_material(std::string name) {
    return {.name = std::move(name), .base_color = {0.8F, 0.8F, 0.8F, 1}, .double_sided = true};
}

/// Statements that cannot be understood are skipped with a warning.
[[nodiscard]] std::vector<MtlMaterial> read_mtl(const std::filesystem::path& path,
                                                std::vector<std::string>& warnings);

} // namespace tessera::obj
