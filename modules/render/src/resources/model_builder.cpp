#include "resources/model_builder.hpp"

#include "resources/pbr.hpp"
#include "resources/store.hpp"

#include <set>
#include <utility>

namespace tessera::render {

ModelBuilder::ModelBuilder(ModelData data, const LoadOptions& options,
                           const std::function<void(float)>& on_progress)
    : data_(std::move(data)) {

    model_->automatic_lods = options.automatic_lods;
    model_->asset_root = options.asset_root;
    model_->bounds = compute_bounds(data_);
    model_->meshes.resize(data_.meshes.size());

    std::vector<MeshData*> meshes;
    for (std::uint32_t mesh = 0; mesh < data_.meshes.size(); ++mesh) {
        for (ModelData::Primitive& primitive : data_.meshes[mesh].primitives) {
            primitives_.push_back({mesh, primitive.material});
            meshes.push_back(&primitive.geometry);
        }
    }
    std::vector<std::uint64_t> placements(data_.meshes.size());
    for (const ModelData::Node& node : data_.nodes) {
        if (node.mesh) {
            placements.at(*node.mesh) += std::max<std::size_t>(node.instances.size(), 1);
        }
    }
    std::atomic<std::size_t> done = 0;
    parallel_for(meshes.size(), [&](std::size_t index) {
        const std::uint64_t draws =
            std::max<std::uint64_t>(placements[primitives_[index].mesh], 1) * options.expected_frames;
        primitives_[index].packed = pack_geometry(std::exchange(*meshes[index], {}),
                                                  options.automatic_lods && draws >= draws_worth_lods);
        if (on_progress) {
            on_progress(static_cast<float>(++done) / static_cast<float>(meshes.size()));
        }
    });

    // An image that serves as both colour and data needs two textures, because their mips differ.
    std::set<TextureKey> keys;
    for (const ModelData::Material& material : data_.materials) {
        for_each_map(material, [&](const char*, const ModelData::Map& map, ColorSpace color_space) {
            if (map.texture) {
                keys.emplace(*map.texture, color_space);
            }
        });
    }
    textures_to_create_.assign(keys.begin(), keys.end());
}

std::uint64_t ModelBuilder::step(Resources& resources) {
    if (!textures_to_create_.empty()) {
        const TextureKey key = textures_to_create_.back();
        textures_to_create_.pop_back();
        Image& image = data_.textures.at(key.first).image;
        textures_[key] = resources.create_texture(image, key.second);
        if (textures_to_create_.empty() || textures_to_create_.back().first != key.first) {
            // Giving its pages back takes as long as uploading it, so another thread does that.
            discarding_ = std::async(std::launch::async, [pixels = std::move(image.bytes)]() mutable {
                pixels = std::vector<std::byte>();
            });
            image = {};
        }
        return textures_[key]->gpu_bytes();
    }
    if (model_->materials.size() < data_.materials.size()) {
        const ModelData::Material& material = data_.materials[model_->materials.size()];
        const Ref<MaterialInstance> instance = resources.create_instance(resources.pbr_material());
        apply_pbr(*instance, material, [&](const ModelData::Map& map, ColorSpace color_space) {
            return TextureMap{textures_.at({*map.texture, color_space}), map.sampling};
        });
        model_->materials.push_back(instance);

        return MaterialInstance::gpu_bytes();
    }
    Primitive& primitive = primitives_[next_primitive_++];
    auto geometry = std::make_unique<Geometry>(resources.store(), std::move(primitive.packed),
                                               primitive.material ? model_->materials.at(*primitive.material)
                                                                  : resources.default_material());
    return model_->meshes[primitive.mesh]
        .emplace_back(resources.geometries.add({}, std::move(geometry)))
        ->gpu_bytes();
}

std::unique_ptr<Model> ModelBuilder::build(Resources& resources, std::uint64_t byte_budget) {
    for (std::uint64_t bytes = 0; next_primitive_ < primitives_.size(); bytes += step(resources)) {
        if (bytes >= byte_budget) {
            return nullptr;
        }
    }
    for (const std::string& warning : data_.warnings) {
        resources.store()->device.log()(Severity::warning, warning);
    }
    model_->data = std::move(data_);
    return std::move(model_);
}

} // namespace tessera::render
