#pragma once

#include "tessera/app/app.hpp"
#include "tessera/render/loading.hpp"

#include <future>
#include <list>
#include <map>

namespace tessera::app {

/// Watches the files behind the live materials, textures and placed models, and reloads those that change.
class Reloader {
public:
    explicit Reloader(App& app) : app_(app) {}

    void update();

private:
    /// Looking a few times a second works for every editor's way of saving, and on network drives.
    using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

    struct Job {
        std::filesystem::path file;
        std::function<bool()> poll; ///< true once the resource is replaced
    };

    void scan();
    [[nodiscard]] bool has_changed(const std::filesystem::path& file);
    void reload(const Ref<Material>& material);
    void reload(const Ref<Texture>& texture);
    void reload(const Ref<Model>& model);
    /// Returns whether the job is over.
    [[nodiscard]] bool run(const Job& job);

    App& app_;
    std::chrono::steady_clock::time_point next_scan_;
    std::map<std::filesystem::path, Stamp> before_; ///< at the last scan
    std::map<std::filesystem::path, Stamp> now_;
    std::list<Job> jobs_;
};

} // namespace tessera::app
