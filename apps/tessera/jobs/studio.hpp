#pragma once

#include "render_options.hpp"
#include "tessera/render/loading.hpp"
#include "tessera/scene/scene.hpp"

#include <map>

namespace tessera::cli {

/// A scene as a job's options describe it.
class Stage {
public:
    /// With no model, it shows the showcase; with no environment, it has the studio's lights.
    Stage(Renderer& renderer, const RenderOptions& options, const Ref<Model>& model,
          const Ref<Environment>& environment);

    /// One, or those of a turntable.
    [[nodiscard]] std::vector<Viewpoint> viewpoints(const RenderOptions& options);

    Scene scene;

private:
    Entity root_ = entt::null;
    Bounds bounds_;
};

/// Whether two jobs differ only in their cameras and the names of their files, and so can be drawn together.
[[nodiscard]] bool share_a_stage(const RenderOptions& a, const RenderOptions& b);

/// The device, and the files that are loaded or on their way.
class Studio {
public:
    explicit Studio(gpu::DeviceDesc device) : device_(std::move(device)) {}

    /// Starts the device when first called.
    [[nodiscard]] Renderer& renderer();
    /// Starts to read a job's files on other threads.
    void prefetch(const RenderOptions& options);
    /// Waits for them. Null if the program is interrupted meanwhile.
    [[nodiscard]] std::unique_ptr<Stage> make_stage(const RenderOptions& options);

    /// Lets go of the files that are not `wanted`, and of the longest unused while they take too much room.
    void tidy(const std::function<bool(const std::filesystem::path&)>& wanted);
    /// Drops the device and all that is on it. No stage may be left.
    void restart();

private:
    template <typename T>
    struct Shelf {
        struct Entry {
            Loading<T> loading;
            std::uint64_t last_use = 0; ///< 0 while it is only prefetched
        };

        /// By the file, and what else decides how it is loaded.
        std::map<std::tuple<std::filesystem::path, std::filesystem::path, bool, std::uint32_t>, Entry>
            entries;

        Entry& find(const std::filesystem::path& path, const LoadOptions& options);
    };

    template <typename T>
    Ref<T> wait_for(Shelf<T>& shelf, const std::filesystem::path& path, const LoadOptions& options);

    gpu::DeviceDesc device_;
    std::optional<Renderer> renderer_;
    Shelf<Model> models_;
    Shelf<Environment> environments_;
    std::uint64_t uses_ = 0;
};

} // namespace tessera::cli
