#include "jobs/studio.hpp"

#include "interruption.hpp"
#include "jobs/outputs.hpp"
#include "showcase.hpp"
#include "staging.hpp"
#include "tessera/assets/tile_map.hpp"

#include <thread>

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

/// It depends on the job alone, so that a picture is the same in any batch. There are only two cases, so that
/// jobs can share a model.
LoadOptions load_options(const RenderOptions& options) {
    constexpr std::uint64_t many_frames = 100;
    const std::uint64_t frames =
        std::uint64_t{options.settings.samples.value_or(samples_in_a_still)} * options.turntable.value_or(1);
    // --stats is about the frames of a program that keeps drawing.
    return {.automatic_lods = options.settings.lod && !options.outputs.color.empty(),
            .expected_frames = options.stats || frames >= many_frames ? UINT32_MAX : samples_in_a_still + 1,
            .asset_root = options.asset_root};
}

} // namespace

Stage::Stage(Renderer& renderer, const RenderOptions& options, const Ref<Model>& model,
             const Ref<Environment>& environment)
    : scene(renderer) {
    scene.settings = options.settings;
    scene.lighting =
        environment ? Lighting{.environment = environment} : renderer.resources().studio_lighting();
    if (model) {
        root_ = scene.add(model, {}, options.scene);
    }
    bounds_ = model ? pose_model(scene, root_, options) : build_showcase(scene, renderer.resources());
}

std::vector<Viewpoint> Stage::viewpoints(const RenderOptions& options) {
    return orbit(choose_viewpoint(options, bounds_, scene, root_), options, bounds_);
}

bool share_a_stage(const RenderOptions& a, const RenderOptions& b) {
    const auto parts = [](const RenderOptions& of) {
        return std::tie(of.input, of.scene, of.variant, of.animation, of.time, of.environment, of.asset_root,
                        of.background, of.settings);
    };
    return parts(a) == parts(b) && capture_desc(a) == capture_desc(b) &&
           load_options(a).expected_frames == load_options(b).expected_frames;
}

template <typename T>
Studio::Shelf<T>::Entry& Studio::Shelf<T>::find(const fs::path& path, const LoadOptions& options) {
    const std::tuple key(path, options.asset_root, options.automatic_lods, options.expected_frames);
    const auto found = entries.find(key);
    return (found != entries.end() ? found : entries.emplace(key, Entry{Loading<T>(path, options)}).first)
        ->second;
}

template <typename T>
Ref<T> Studio::wait_for(Shelf<T>& shelf, const fs::path& path, const LoadOptions& options) {
    if (path.empty()) {
        return {};
    }
    typename Shelf<T>::Entry& entry = shelf.find(path, options);
    entry.last_use = ++uses_;
    for (; interruption() == 0; std::this_thread::sleep_for(std::chrono::microseconds(200))) {
        if (Ref<T> loaded = entry.loading.poll(renderer().resources())) {
            return loaded;
        }
    }
    return {};
}

Renderer& Studio::renderer() {
    return renderer_ ? *renderer_ : renderer_.emplace(RendererDesc{device_});
}

void Studio::prefetch(const RenderOptions& options) {
    if (is_tile_map(options.input)) {
        return;
    }
    if (!options.input.empty()) {
        models_.find(options.input, load_options(options));
    }
    if (!options.environment.empty()) {
        environments_.find(options.environment, {});
    }
}

std::unique_ptr<Stage> Studio::make_stage(const RenderOptions& options) {
    prefetch(options);
    const Ref<Environment> environment = wait_for(environments_, options.environment, {});
    if (!environment) {
        std::ignore = renderer().resources().studio_lighting(); // while the model is still being read
    }
    const Ref<Model> model = wait_for(models_, options.input, load_options(options));
    return interruption() == 0 ? std::make_unique<Stage>(renderer(), options, model, environment) : nullptr;
}

void Studio::tidy(const std::function<bool(const fs::path&)>& wanted) {
    const gpu::Device& device = renderer().device();
    constexpr std::size_t max_files = 256;
    constexpr std::size_t max_textures = 4096;
    const bool is_full =
        device.allocated_bytes() > std::min(device.info().memory_bytes / 4, std::uint64_t{8} << 30U) ||
        renderer().resources().textures.stats().live > max_textures;
    const auto tidy_shelf = [&](auto& entries) {
        std::erase_if(entries, [&](const auto& entry) { return !wanted(std::get<0>(entry.first)); });
        // Two go for each that comes. The last two stay, so that jobs can alternate between large files.
        for (int round = 0; round < 2 && (is_full || entries.size() > max_files) && !entries.empty();
             ++round) {
            const auto oldest = std::ranges::min_element(
                entries, {}, [](const auto& entry) { return entry.second.last_use - 1; });
            if (oldest->second.last_use != 0 && oldest->second.last_use + 2 < uses_) {
                entries.erase(oldest);
            }
        }
    };
    tidy_shelf(models_.entries);
    tidy_shelf(environments_.entries);
}

void Studio::restart() {
    models_.entries.clear();
    environments_.entries.clear();
    renderer_.reset();
}

} // namespace tessera::cli
