#include "voxels/vox_reader.hpp"

#include "in_file.hpp"
#include "model/references.hpp"

#include <fmt/format.h>

namespace tessera {
namespace vox {
namespace {

constexpr std::uint64_t max_voxels = 200'000'000;

/// The web's 216 colours less black, then ten shades each of red, green, blue and grey.
glm::u8vec4 default_color(int index) {
    if (const int step = index - 1; step < 215) {
        return {255 - 51 * ivec3(step / 36, step / 6 % 6, step % 6), 255};
    }
    constexpr std::array shades{0xEE, 0xDD, 0xBB, 0xAA, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11};
    constexpr std::array<ivec3, 4> hues{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}}};
    return {hues[(index - 216) / 10] * shades[(index - 216) % 10], 255};
}

void read_voxels(Reader chunk, VoxData::Model& model) {
    const std::span<const std::byte> bytes =
        chunk.bytes(std::uint64_t{chunk.read()} * sizeof(VoxData::Voxel));
    model.voxels.resize(bytes.size() / sizeof(VoxData::Voxel));
    std::ranges::copy(bytes, std::as_writable_bytes(std::span(model.voxels)).begin());
    std::erase_if(model.voxels, [](const VoxData::Voxel& voxel) { return voxel.material == 0; });
    for (const VoxData::Voxel& voxel : model.voxels) {
        if (!voxel::Box{ivec3(0), model.size}.contains({voxel.x, voxel.y, voxel.z})) {
            throw Error(
                fmt::format("a voxel at ({}, {}, {}) lies outside its model", voxel.x, voxel.y, voxel.z));
        }
    }
}

enum class Kind : std::uint8_t { diffuse, metal, glass, emissive };

void set_kind(VoxData::Material& material, Kind kind, float weight, float roughness, float flux) {
    weight = weight > 0 ? std::min(weight, 1.0F) : 0;
    material.metallic = kind == Kind::metal ? weight : material.metallic;
    material.transmission = kind == Kind::glass ? weight : material.transmission;
    material.emission =
        kind == Kind::emissive ? 2 * weight * std::exp2(std::clamp(flux, 0.0F, 4.0F)) : material.emission;
    if (kind == Kind::metal || kind == Kind::glass) {
        material.roughness = roughness > 0 ? std::min(roughness, 1.0F) : 0;
    }
}

/// Older versions give each type's amount as _weight, and newer ones under a key of its own.
void read_material(const Dictionary& values, VoxData::Material& material) {
    const std::string_view type = values.text("_type");
    const auto apply = [&](Kind kind, std::string_view key, std::string_view older_key) {
        set_kind(material, kind, values.number(key, values.number(older_key, 0.0F)),
                 values.number("_rough", 0.1F), values.number("_flux", 0.0F));
    };
    if (type == "_metal" || type == "_blend") {
        apply(Kind::metal, "_metal", "_weight");
    }
    if (type == "_glass" || type == "_blend" || type == "_media") {
        apply(Kind::glass, "_trans", values.text("_alpha").empty() ? "_weight" : "_alpha");
        material.ior = std::clamp(values.number("_ri", 1 + values.number("_ior", 0.5F)), 1.0F, 3.0F);
    }
    if (type == "_emit") {
        apply(Kind::emissive, "_emit", "_weight");
    }
}

void read_old_material(Reader chunk, VoxData::Material& material) {
    const auto kind = static_cast<Kind>(chunk.read() % 4);
    const auto weight = chunk.read<float>();
    const std::uint32_t present = chunk.read();
    chunk.bytes((present & 1U) * sizeof(float)); // plastic
    set_kind(material, kind, weight, (present & 2U) != 0 ? chunk.read<float>() : 0.1F, 0);
}

VoxData read_chunks(Reader file) {
    VoxData data;
    for (int index = 1; index < 256; ++index) {
        data.materials[index].color = default_color(index);
    }
    SceneGraph graph;
    std::optional<ivec3> size;
    for (std::uint64_t voxel_count = 0; !file.done();) {
        const std::string_view id = as_text(file.bytes(4));
        const auto [own_bytes, child_bytes] = file.read<std::array<std::uint32_t, 2>>();
        Reader chunk(file.bytes(own_bytes));
        file.bytes(child_bytes);
        if (id == "SIZE") {
            size = glm::clamp(chunk.read<ivec3>(), 0, 1 << 16);
        } else if (id == "XYZI") {
            voxel_count += own_bytes / 4;
            if (!size || voxel_count > max_voxels) {
                throw Error(size ? fmt::format("it has more than {} voxels", max_voxels)
                                 : "a model has no size");
            }
            read_voxels(chunk, data.models.emplace_back(*std::exchange(size, std::nullopt)));
        } else if (id == "RGBA") {
            for (VoxData::Material& material : std::span(data.materials).subspan(1)) {
                material.color = chunk.read<glm::u8vec4>();
            }
        } else if (id == "MATL" || id == "MATT") {
            // Some versions number them up to 256, which no voxel can use.
            VoxData::Material& material = data.materials[std::min(chunk.read(), 256U) % 256];
            id == "MATL" ? read_material(chunk.dictionary(), material) : read_old_material(chunk, material);
        } else {
            graph.read(id, chunk);
        }
    }
    data.placements = graph.place(data.models);
    return data;
}

} // namespace

VoxData read_vox(const std::filesystem::path& path, std::span<const std::byte> bytes) {
    return in_file(path, [&] {
        Reader file(bytes);
        if (!as_text(bytes).starts_with("VOX ") || as_text(file.bytes(12)).substr(8) != "MAIN") {
            throw Error("this is not a MagicaVoxel file");
        }
        const auto [own_bytes, child_bytes] = file.read<std::array<std::uint32_t, 2>>();
        file.bytes(own_bytes);
        return read_chunks(Reader(file.bytes(child_bytes)));
    });
}

} // namespace vox

VoxData load_vox(const std::filesystem::path& path) {
    return vox::read_vox(path, map_blob(path).bytes);
}

} // namespace tessera
