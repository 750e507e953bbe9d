#include "resources/posing.hpp"
#include "resources/store.hpp"

namespace tessera {

Geometry::Geometry(std::shared_ptr<render::Store> store, render::PackedGeometry packed,
                   Ref<MaterialInstance> material)
    : store_(std::move(store)), material_(std::move(material)), triangle_count_(packed.triangle_count) {
    store_->check_owns(material_->store(), "material instance");
    if (packed.rig) {
        copy_rig(std::make_shared<render::Rig>(store_->geometries, std::move(packed)));
    } else {
        index_ = store_->geometries.add(std::move(packed), material_->gpu_index());
    }
}

Geometry::Geometry(const Geometry* original)
    : store_(original->store_), material_(original->material_), triangle_count_(original->triangle_count_) {
    if (!original->deforms()) {
        throw Error("geometry '" + original->name() + "' has no skin or morph targets, so it needs no twin");
    }
    copy_rig(original->posed_->rig());
}

void Geometry::copy_rig(const std::shared_ptr<const render::Rig>& rig) {
    index_ = store_->geometries.add_copy(rig->index, rig->data.drawn_words, material_->gpu_index());
    posed_ = std::make_unique<render::Posed>(*store_, rig, index_);
}

Geometry::~Geometry() {
    store_->geometries.remove(index_);
}

void Geometry::update(const MeshData& mesh, bool automatic_lods) {
    if (deforms() || mesh.deforms()) {
        throw Error("geometry '" + name() +
                    "': one with a skin or morph targets cannot be updated; create a new one");
    }
    store_->geometries.replace(index_, render::pack_geometry(mesh, automatic_lods));
    triangle_count_ = mesh.triangle_count();
}

void Geometry::set_pose(std::span<const mat4> joints, std::span<const float> weights) {
    if (!deforms()) {
        throw Error("geometry '" + name() + "' has no skin or morph targets to pose");
    }
    posed_->set(joints, weights);
}

std::size_t Geometry::joint_count() const {
    return deforms() ? posed_->rig()->data.joint_boxes.size() : 0;
}

std::size_t Geometry::morph_target_count() const {
    return deforms() ? posed_->rig()->data.morph_deltas.size() : 0;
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
    render::Posed::update_bounds(*store_);
    const render::GeometryPool::Box& box = store_->geometries.box(index_);
    return box.half_size.x < 0 ? Bounds{} : Bounds{box.center - box.half_size, box.center + box.half_size};
}

std::uint64_t Geometry::gpu_bytes() const {
    return store_->geometries.bytes(index_);
}

} // namespace tessera
