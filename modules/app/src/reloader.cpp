#include "reloader.hpp"

#include <set>

namespace tessera::app {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

void Reloader::update() {
    // Changes during a reload are found after it, so that an older version never replaces a newer.
    if (const auto now = std::chrono::steady_clock::now(); jobs_.empty() && now >= next_scan_) {
        next_scan_ = now + 200ms;
        scan();
    }
    if (!jobs_.empty()) {
        app_.stay_awake();
        if (!app_.is_renderer_busy()) {
            std::erase_if(jobs_, [&](const Job& job) { return run(job); });
        }
    }
}

void Reloader::scan() {
    before_ = std::exchange(now_, {});
    for (const Ref<Material>& material : app_.resources().materials.all()) {
        if (has_changed(material->desc().shader.file)) {
            reload(material);
        }
    }
    for (const Ref<Texture>& texture : app_.resources().textures.all()) {
        if (has_changed(texture->file())) {
            reload(texture);
        }
    }
    std::set<Ref<Model>> models;
    for (const ModelInstance& instance : app_.scene().registry().storage<ModelInstance>()) {
        models.insert(instance.model());
    }
    for (const Ref<Model>& model : models) {
        const auto changes =
            std::ranges::count_if(model->data.files, [&](const fs::path& file) { return has_changed(file); });
        if (has_changed(model->file()) || changes > 0) {
            reload(model);
        }
    }
}

bool Reloader::has_changed(const fs::path& file) {
    if (file.empty()) {
        return false;
    }
    std::error_code missing;
    const Stamp stamp{fs::last_write_time(file, missing), fs::file_size(file, missing)};
    const Stamp& current = now_.try_emplace(file, stamp).first->second;
    const auto before = before_.find(file);
    return !missing && before != before_.end() && before->second != current;
}

void Reloader::reload(const Ref<Material>& material) {
    jobs_.emplace_back(material->desc().shader.file, [this, material] {
        app_.resources().replace_shader(*material, ShaderSource::load(material->desc().shader.file));
        return true;
    });
}

void Reloader::reload(const Ref<Texture>& texture) {
    const std::shared_future<Image> image = std::async(std::launch::async, load_image, texture->file());
    jobs_.emplace_back(texture->file(), [this, texture, image] {
        if (image.wait_for(0s) != std::future_status::ready) {
            return false;
        }
        app_.resources().replace_image(*texture, image.get());
        return true;
    });
}

void Reloader::reload(const Ref<Model>& model) {
    app_.resources().models.release_name(*model);
    const auto loading = std::make_shared<Loading<Model>>(
        model->file(), LoadOptions{.automatic_lods = model->automatic_lods, .asset_root = model->asset_root});
    jobs_.emplace_back(model->file(), [this, model, loading] {
        const Ref<Model> fresh = loading->poll(app_.resources());
        for (ModelInstance& instance : app_.scene().registry().storage<ModelInstance>()) {
            if (fresh && instance.model() == model) {
                instance.replace_model(app_.resources(), fresh);
            }
        }
        return fresh != nullptr;
    });
}

bool Reloader::run(const Job& job) {
    try {
        if (!job.poll()) {
            return false;
        }
    } catch (const Error& error) {
        app_.show_error(job.file, error.what());
        return true;
    }
    app_.clear_error(job.file);
    app_.redraw();
    app_.events().trigger(ReloadEvent{job.file});
    return true;
}

} // namespace tessera::app
