#include "tessera/terrain/terrain.hpp"

#include "tessera/core/parallel.hpp"
#include "tile.hpp"

#include <fmt/format.h>

#include <utility>

namespace tessera {
namespace {

using namespace terrain;
using namespace voxel;

/// How far a camera moves before the layout is planned again, in blocks.
constexpr double replanning_step = 4;

/// What a column counts for in the upload budget, besides its quads: its entities and seams, and what it
/// replaces.
constexpr std::size_t column_overhead = 16U << 10U;

void check(const TerrainSettings& settings) {
    if (!(settings.distance >= 0 && settings.distance <= max_view_distance &&
          settings.detail_distance >= 32 && settings.detail_distance <= 1024)) {
        throw Error(
            fmt::format("a terrain's distance must be from 0 to {}, and its detail_distance from 32 to 1024",
                        max_view_distance));
    }
}

} // namespace

struct Terrain::Impl {
    Impl(Scene& scene, Resources& resources, TerrainDesc desc)
        : settings(desc.settings),
          atlas(resources, std::move(desc.textures), desc.world.log),
          world(std::move(desc.world)),
          stage{scene, resources, entt::null, atlas} {
        check(settings);
        atlas.update(world.blocks());
    }

    void update(std::span<const dvec3> eyes, bool must_be_complete) {
        check(settings);
        atlas.update(world.blocks());
        apply_edits();
        const std::vector<dvec3> places = locate(eyes);
        const bool moved = follow(places, must_be_complete ? 0 : replanning_step);
        const std::size_t haste = 10 * missing_count > tiles.size() ? 16 : 1;
        if (receive(std::min(settings.upload_budget, SIZE_MAX / haste) * haste) || moved) {
            arrange();
        }
        while (must_be_complete && missing_count > 0) {
            builder.finish();
            receive(SIZE_MAX);
            arrange();
        }
        show_liquids_from_inside(places);
    }

    /// Meshes what the edits reach at once, on all cores, so that they show in this frame.
    void apply_edits() {
        struct Job {
            Tile* tile;
            int index;
            BuiltChunk built;
        };
        std::vector<Job> jobs;
        for (const auto& [key, chunks] : find_stale_chunks(world.take_changes())) {
            builder.invalidate(key);
            if (const auto tile = tiles.find(key); tile != tiles.end()) {
                tile->second.set_blocks(world.neighborhood(key));
                for (int index = 0; index < key.chunk_count(); ++index) {
                    if ((chunks >> index & 1U) != 0) {
                        jobs.push_back({&tile->second, index});
                    }
                }
            }
        }
        parallel_for(jobs.size(), [&](std::size_t job) {
            jobs[job].built = build_chunk(jobs[job].tile->blocks(), jobs[job].index, world.blocks());
        });
        for (Job& job : jobs) {
            job.tile->set_mesh(stage, job.index, std::move(job.built));
        }
    }

    /// In the world's own coordinates. With no camera, the origin stands for one.
    [[nodiscard]] std::vector<dvec3> locate(std::span<const dvec3> eyes) const {
        const dmat4 to_world = glm::inverse(stage.scene.world_matrix(stage.root));
        std::vector<dvec3> places;
        for (const dvec3& eye : eyes) {
            if (const dvec3 local = to_world * glm::dvec4(eye, 1);
                glm::length(local) < 2.0 * world_box.max.x) {
                places.push_back(local);
            }
        }
        places.resize(std::max<std::size_t>(places.size(), 1), dvec3(0));
        return places;
    }

    /// Otherwise back faces are left out, because where glass meets water they would fight with front faces.
    void show_liquids_from_inside(std::span<const dvec3> places) {
        const bool inside = std::ranges::any_of(places, [&](const dvec3& place) {
            const ivec3 cell = glm::floor(place);
            const auto tile = tiles.find(ColumnKey::of(cell));
            const BlockId block =
                tile == tiles.end() ? air : tile->second.blocks().middle().get(cell - tile->first.box().min);
            return block != air && world.blocks().traits(block).look == Look::transparent;
        });
        MaterialInstance& material = *atlas.material(Layer::transparent);
        if (RenderState state = material.state(); std::exchange(state.double_sided, inside) != inside) {
            material.set_state(state);
        }
    }

    /// Returns whether the layout has to be planned again.
    bool follow(const std::vector<dvec3>& now, double tolerance) {
        const auto is_near = [&](const dvec3& a, const dvec3& b) { return glm::distance(a, b) <= tolerance; };
        if (std::ranges::equal(now, cameras, is_near) && planned.distance == settings.distance &&
            planned.detail_distance == settings.detail_distance) {
            return false;
        }
        cameras = now;
        planned = settings;
        return true;
    }

    /// Uploads finished columns until the budget is spent, and returns whether there were any.
    bool receive(std::size_t budget) {
        TerrainStats received;
        const std::size_t before = tiles.size();
        for (std::optional<BuiltColumn> column;
             received.gpu_bytes + column_overhead * (tiles.size() - before) <= budget &&
             (column = builder.take());) {
            const ColumnKey key = column->key();
            tiles.try_emplace(key, stage, std::move(*column)).first->second.add_to(received);
            ready.insert(key);
        }
        return tiles.size() > before;
    }

    void arrange() {
        const Layout layout = plan_layout(cameras, planned, ready);
        builder.request(layout.missing);
        missing_count = layout.missing.size();
        // In a fixed order, because the order of instances breaks ties in depth.
        std::vector<ColumnKey> hidden;
        std::ranges::copy_if(ready, std::back_inserter(hidden),
                             [&](const ColumnKey& key) { return !layout.shown.contains(key); });
        std::ranges::sort(hidden);
        for (const ColumnKey& key : hidden) {
            tiles.at(key).hide(stage);
            shown_seams.erase(key);
            if (!layout.waiting.contains(key)) {
                builder.discard(tiles.at(key).blocks());
                tiles.erase(key);
                ready.erase(key);
            }
        }
        std::vector<std::pair<ColumnKey, std::uint8_t>> shown = layout.find_seams();
        std::erase_if(shown, [&](const auto& entry) {
            return shown_seams.contains(entry.first) && shown_seams[entry.first] == entry.second;
        });
        std::ranges::sort(shown);
        for (const auto& [key, seams] : shown) {
            tiles.at(key).show(stage, shown_seams[key] = seams);
        }
    }

    TerrainSettings settings;
    Atlas atlas;
    World world;
    terrain::Stage stage;
    std::unordered_map<ColumnKey, Tile, KeyHash> tiles;
    KeySet ready; ///< the keys of `tiles`
    /// The tiles know this too, but a plan would then have to touch every one of them.
    entt::dense_map<ColumnKey, std::uint8_t, KeyHash> shown_seams;
    std::vector<dvec3> cameras;
    TerrainSettings planned;
    std::size_t missing_count = 0;
    Builder builder{world};
};

Terrain& Terrain::add(Scene& scene, Resources& resources, TerrainDesc desc) {
    auto impl = std::make_unique<Impl>(scene, resources, std::move(desc));
    const Entity entity = impl->stage.root = scene.create();
    scene.registry().emplace<Streamer>(
        entity, [&scene, entity](std::span<const dvec3> eyes, bool must_be_complete) {
            if (const Terrain* terrain = scene.registry().try_get<Terrain>(entity)) {
                terrain->impl_->update(eyes, must_be_complete);
            }
        });
    return scene.registry().emplace<Terrain>(entity, std::move(impl));
}

Terrain::Terrain(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Terrain::Terrain(Terrain&&) noexcept = default;
Terrain& Terrain::operator=(Terrain&&) noexcept = default;
Terrain::~Terrain() = default;

Entity Terrain::entity() const {
    return impl_->stage.root;
}

World& Terrain::world() const {
    return impl_->world;
}

TerrainSettings& Terrain::settings() const {
    return impl_->settings;
}

Entity Terrain::chunk_at(ivec3 block) const {
    const auto tile = impl_->tiles.find(ColumnKey::of(block));
    if (tile == impl_->tiles.end() || !world_box.contains(block)) {
        return entt::null;
    }
    return tile->second.chunk_entity((block.y - world_box.min.y) >> chunk_shift);
}

MaterialInstance& Terrain::material(Layer layer) const {
    return *impl_->atlas.material(layer);
}

TerrainStats Terrain::stats() const {
    TerrainStats stats{.missing_columns = impl_->missing_count};
    for (const auto& [key, tile] : impl_->tiles) {
        tile.add_to(stats);
    }
    return stats;
}

} // namespace tessera
