#include "resources/store.hpp"

namespace tessera {

Geometry::Geometry(std::shared_ptr<render::Store> store, render::PackedGeometry packed,
                   Ref<MaterialInstance> material)
    : store_(std::move(store)), material_(std::move(material)), triangle_count_(packed.triangle_count) {
    store_->check_owns(material_->store(), "material instance");
    index_ = store_->geometries.add(std::move(packed), material_->gpu_index());
}

Geometry::~Geometry() {
    store_->geometries.remove(index_);
}

void Geometry::update(const MeshData& mesh, bool automatic_lods) {
    store_->geometries.replace(index_, render::pack_geometry(mesh, automatic_lods));
    triangle_count_ = mesh.triangle_count();
}

void Geometry::set_material(Ref<MaterialInstance> material) {
    if (!material) {
        throw Error("geometry '" + name() + "' needs a material; Resources has a default one");
    }
    store_->check_owns(material->store(), "material instance");
    store_->geometries.set_material(index_, material->gpu_index());
    material_ = std::move(material);
}

Bounds Geometry::bounds() const {
    const render::GeometryPool::Box& box = store_->geometries.box(index_);
    return box.half_size.x < 0 ? Bounds{} : Bounds{box.center - box.half_size, box.center + box.half_size};
}

std::uint64_t Geometry::gpu_bytes() const {
    return store_->geometries.bytes(index_);
}

} // namespace tessera
