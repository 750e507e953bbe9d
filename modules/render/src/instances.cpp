#include "instances.hpp"

#include "resources/posing.hpp"

#include <fmt/format.h>

#include <mutex>
#include <utility>

namespace tessera {
namespace {

/// What one dispatch of the selection kernel can cover.
constexpr std::size_t max_instances = std::size_t{65535} * shader::select_group_size;

void set_transform(shader::Instance& instance, const mat3& linear, const dvec3& position) {
    const vec3 high = position;
    for (int row = 0; row < 3; ++row) {
        instance.rows[row] = {linear[0][row], linear[1][row], linear[2][row], high[row]};
    }
    instance.position_low = position - dvec3(high);
}

/// Leaves out what cannot be drawn: empty geometries, and transforms that are not finite.
void include_instance(Bounds& bounds, const shader::Instance& instance,
                      const render::GeometryPool& geometries) {
    const render::GeometryPool::Box& box = geometries.box(instance.geometry);
    dvec3 center;
    dvec3 reach;
    for (int row = 0; row < 3; ++row) {
        const vec3 linear = instance.rows[row];
        center[row] = static_cast<double>(instance.rows[row].w) +
                      (instance.position_low[row] + glm::dot(linear, box.center));
        reach[row] = glm::dot(glm::abs(linear), box.half_size);
    }
    if (box.half_size.x >= 0 && std::isfinite(glm::dot(center + reach, dvec3(1)))) {
        bounds.include({center - reach, center + reach});
    }
}

void check_count(std::size_t count) {
    if (count > max_instances) {
        throw Error(fmt::format("a frame can have at most {} instances", max_instances));
    }
}

InstanceSet::Id current(InstanceSet::Impl& set, InstanceSet::Id instance) {
    if (set.owned.find(instance) == nullptr) {
        throw Error("an instance handle is empty or stale: the instance was removed");
    }
    return instance;
}

/// Writes the draws straight into staging memory.
graph::BufferId upload_packet(graph::Graph& graph, const render::Store& store,
                              const Registry<Geometry>& geometries, const RenderPacket& packet,
                              Bounds& bounds) {
    const graph::ByteRange whole{0, packet.draws.size() * sizeof(shader::Instance)};
    const graph::BufferId buffer = graph.create_buffer("packet", whole.size);
    const std::span<std::byte> staging = graph.upload(buffer, whole);
    std::mutex mutex;
    parallel_ranges(packet.draws.size(), 8192, [&](std::size_t begin, std::size_t end) {
        Bounds own;
        for (std::size_t index = begin; index < end; ++index) {
            const Draw& draw = packet.draws[index];
            shader::Instance instance{.geometry = geometries.at(draw.geometry).gpu_index(),
                                      .material =
                                          draw.material ? draw.material->gpu_index() : shader::no_index,
                                      .id = static_cast<std::uint32_t>(index + 1),
                                      .flags = shader::instance_casts_shadows,
                                      .object_id = static_cast<std::uint32_t>(index + 1)};
            set_transform(instance, draw.model, packet.origin + dvec3(draw.model[3]));
            include_instance(own, instance, store.geometries);
            std::memcpy(&staging[index * sizeof instance], &instance, sizeof instance);
        }
        const std::scoped_lock lock(mutex);
        bounds.include(own);
    });
    return buffer;
}

} // namespace

InstanceSet::InstanceSet(const Resources& resources) : impl_(std::make_unique<Impl>(resources.store())) {}
InstanceSet::InstanceSet(InstanceSet&&) noexcept = default;
InstanceSet& InstanceSet::operator=(InstanceSet&&) noexcept = default;
InstanceSet::~InstanceSet() = default;

InstanceSet::Id InstanceSet::add(const InstanceDesc& desc) {
    if (!desc.geometry) {
        throw Error("an instance needs a geometry");
    }
    impl_->store->check_owns(desc.geometry->store(), "geometry");
    impl_->store->check_owns(desc.material ? desc.material->store() : *impl_->store, "material instance");
    check_count(size() + 1);

    const Id id = impl_->owned.insert({desc.geometry, desc.material});
    impl_->table.grow_to(id.index + 1);
    impl_->table.edit(id.index) = {.geometry = desc.geometry->gpu_index(),
                                   .material = desc.material ? desc.material->gpu_index() : shader::no_index,
                                   .id = desc.id,
                                   .flags = render::when(desc.casts_shadows, shader::instance_casts_shadows),
                                   .object_id = desc.object_id != 0 ? desc.object_id : desc.id};
    set_transform(id, desc.transform);
    return id;
}

void InstanceSet::remove(Id instance) {
    impl_->owned.erase(current(*impl_, instance));
    impl_->table.edit(instance.index).geometry = shader::no_index;
}

void InstanceSet::set_transform(Id instance, const dmat4& transform) {
    tessera::set_transform(impl_->table.edit(current(*impl_, instance).index), mat3(glm::dmat3(transform)),
                           transform[3]);
}

std::size_t InstanceSet::size() const {
    return impl_->owned.size();
}

Bounds InstanceSet::bounds() const {
    impl_->flush();
    return impl_->bounds;
}

void InstanceSet::Impl::measure_page(std::size_t index) {
    Page page;
    for (const shader::Instance& instance : table.page(index)) {
        if (instance.geometry != shader::no_index) {
            include_instance(page.bounds, instance, store->geometries);
            page.has_changing_geometry |= store->geometries.box(instance.geometry).changes;
        }
    }
    pages[index] = page;
}

void InstanceSet::Impl::flush() {
    render::Posed::update_bounds(*store);
    pages.resize(table.page_count());
    const bool moved = table.flush(store->uploads, [&](std::size_t page) { measure_page(page); });
    const render::GeometryPool::BoxChanges before =
        std::exchange(box_changes, store->geometries.box_changes());
    const bool reshaped = before.all != box_changes.all;
    if (reshaped) {
        parallel_ranges(pages.size(), 64, [&](std::size_t begin, std::size_t end) {
            for (std::size_t page = begin; page < end; ++page) {
                if (pages[page].has_changing_geometry || before.first != box_changes.first) {
                    measure_page(page);
                }
            }
        });
    }
    if (moved || reshaped) {
        bounds = {};
        for (const Page& page : pages) {
            bounds.include(page.bounds);
        }
        version = ++store->version;
    }
}

namespace render {

graph::Submission flush_scene(Store& store, const Frame& frame, bool timed) {
    if (frame.instances != nullptr) {
        store.check_owns(*frame.instances->impl().store, "set of instances");
        frame.instances->impl().flush();
    }
    return store.flush(timed);
}

SceneBuffers import_scene(graph::Graph& graph, Store& store, const Registry<Geometry>& geometries,
                          const Frame& frame) {
    const InstanceSet::Impl* retained = frame.instances != nullptr ? &frame.instances->impl() : nullptr;
    SceneBuffers scene{.geometries = graph.import(store.geometries.table()),
                       .words = graph.import(store.geometries.words()),
                       .materials = graph.import(store.materials.buffer()),
                       .shown = frame.shown};
    if (retained != nullptr) {
        scene.retained = graph.import(retained->table.buffer());
        scene.retained_count = static_cast<std::uint32_t>(retained->table.size());
        scene.bounds = retained->bounds;
        // No two sets share a version, so this pair also tells one set from another.
        scene.version = retained->version << 32U ^ store.version;
    }
    check_count(scene.retained_count + frame.packet.draws.size());
    scene.instance_count = scene.retained_count + static_cast<std::uint32_t>(frame.packet.draws.size());
    if (!frame.packet.draws.empty()) {
        scene.packet = upload_packet(graph, store, geometries, frame.packet, scene.bounds);
        scene.version = 0;
    }
    return scene;
}

} // namespace render
} // namespace tessera
