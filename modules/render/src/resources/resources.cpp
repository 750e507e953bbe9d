#include "tessera/render/resources.hpp"

#include "resources/model_builder.hpp"
#include "resources/pbr.hpp"
#include "resources/store.hpp"

namespace tessera {

Resources::Resources(std::shared_ptr<render::Store> store) : store_(std::move(store)) {}

Ref<Texture> Resources::create_texture(const Image& image, ColorSpace color_space, std::string name) {
    return textures.add(std::move(name), std::make_unique<Texture>(store_, image, color_space));
}

Ref<Geometry> Resources::create_geometry(const GeometryDesc& desc) {
    const auto* name = std::get_if<std::string>(&desc.material);
    Ref<MaterialInstance> material =
        name != nullptr ? material_or_default(*name) : std::get<0>(desc.material);
    render::PackedGeometry packed;
    try {
        packed = render::pack_geometry(desc.mesh, desc.automatic_lods, desc.levels);
    } catch (const Error& error) {
        throw Error("geometry '" + desc.name + "': " + error.what());
    }
    return geometries.add(desc.name, std::make_unique<Geometry>(store_, std::move(packed),
                                                                material ? material : default_material()));
}

Ref<Geometry> Resources::create_geometry(const voxel::LitQuads& quads, const QuadsDesc& desc) {
    return geometries.add({}, std::make_unique<Geometry>(store_, render::pack_quads(quads, desc),
                                                         desc.material ? desc.material : default_material()));
}

Ref<Geometry> Resources::create_twin(const Geometry& geometry) {
    store_->check_owns(geometry.store(), "geometry");
    return geometries.add({}, std::make_unique<Geometry>(&geometry));
}

Ref<Material> Resources::create_material(const MaterialDesc& desc) {
    const auto program = std::make_shared<render::Program>(store_->device, desc);
    return materials.add(desc.name, std::make_unique<Material>(desc, program));
}

Ref<MaterialInstance> Resources::create_instance(Ref<Material> material, std::string name) {
    if (!material || !materials.contains(material->handle()) ||
        &materials.at(material->handle()) != material.get()) {
        throw Error("material instance '" + name + "' needs a material of the same renderer");
    }
    return material_instances.add(std::move(name),
                                  std::make_unique<MaterialInstance>(store_, std::move(material)));
}

Ref<MaterialInstance> Resources::create_pbr(const PbrDesc& desc) {
    Ref<MaterialInstance> instance = create_instance(pbr_material(), desc.name);
    render::apply_pbr(*instance, desc, [](const TextureMap& map, ColorSpace) { return map; });
    return instance;
}

Ref<Environment> Resources::create_environment(const Image& panorama, std::string name) {
    return environments.add(std::move(name), std::make_unique<Environment>(store_, panorama));
}

Ref<Model> Resources::create_model(ModelData data, const LoadOptions& options) {
    render::ModelBuilder builder(std::move(data), options);
    return models.add({}, builder.build(*this));
}

} // namespace tessera
