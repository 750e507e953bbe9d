#include "tessera/render/loading.hpp"

#include "resources/model_builder.hpp"

#include <atomic>
#include <future>

namespace tessera {
namespace {

namespace fs = std::filesystem;

using Progress = std::function<void(float)>;

/// The part of a load that needs the device. It is called until it gives the object.
template <typename T>
using Finish = std::function<std::unique_ptr<T>(Resources&, std::uint64_t byte_budget)>;

/// What differs between the kinds of resource that load from files.
template <typename T>
struct Kind;

template <>
struct Kind<Model> {
    static constexpr auto registry = &Resources::models;

    static const char* variant(const LoadOptions& options) {
        return !options.automatic_lods
                   ? " (no LODs)"
                   : (options.expected_frames < render::draws_worth_lods ? " (few LODs)" : "");
    }

    static Finish<Model> prepare(const fs::path& path, const LoadOptions& options, const Progress& progress) {
        ModelData data = load_model(path, {.on_progress = [&](float done) { progress(0.6F * done); },
                                           .asset_root = options.asset_root});
        const auto builder = std::make_shared<render::ModelBuilder>(
            std::move(data), options, [&](float done) { progress(0.6F + 0.4F * done); });
        return [builder](Resources& resources, std::uint64_t budget) {
            return builder->build(resources, budget);
        };
    }
};

template <>
struct Kind<Texture> {
    static constexpr auto registry = &Resources::textures;

    static const char* variant(const LoadOptions& options) {
        return options.color_space == ColorSpace::srgb ? "" : " (linear)";
    }

    static Finish<Texture> prepare(const fs::path& path, const LoadOptions& options,
                                   const Progress& /*progress*/) {
        return [image = load_image(path), options](Resources& resources, std::uint64_t /*budget*/) {
            return std::make_unique<Texture>(resources.store(), image, options.color_space);
        };
    }
};

template <>
struct Kind<Environment> {
    static constexpr auto registry = &Resources::environments;

    static const char* variant(const LoadOptions& /*options*/) { return ""; }

    static Finish<Environment> prepare(const fs::path& path, const LoadOptions& /*options*/,
                                       const Progress& /*progress*/) {
        return [image = load_image(path)](Resources& resources, std::uint64_t /*budget*/) {
            return std::make_unique<Environment>(resources.store(), image);
        };
    }
};

/// Every spelling of a file's path gives one name.
template <typename T>
std::string registered_name(const fs::path& path, const LoadOptions& options) {
    std::error_code missing; // reading the file reports that better
    const bool confined = std::is_same_v<T, Model> && !options.asset_root.empty();
    return fs::weakly_canonical(path, missing).string() + Kind<T>::variant(options) +
           (confined ? " within " + fs::weakly_canonical(options.asset_root, missing).string() : "");
}

template <typename T>
Ref<T> load_now(Resources& resources, const fs::path& path, const LoadOptions& options) {
    const std::string name = registered_name<T>(path, options);
    Registry<T>& registry = resources.*Kind<T>::registry;
    const Ref<T> loaded = registry.find(name);
    return loaded ? loaded
                  : registry.add(name, Kind<T>::prepare(path, options, [](float) {})(resources, UINT64_MAX),
                                 fs::absolute(path));
}

} // namespace

template <typename T>
struct Loading<T>::Job {
    std::string name;
    fs::path file;
    std::atomic<float> progress = 0;
    std::atomic<bool> cancelled = false;
    Ref<T> result;
    std::shared_future<Finish<T>> prepared; ///< last, because its destructor waits for the thread

    ~Job() { cancelled = true; }

    Ref<T> advance(Resources& resources, std::optional<std::uint64_t> byte_budget) {
        Registry<T>& registry = resources.*Kind<T>::registry;
        result = result ? result : registry.find(name);
        if (!result &&
            (!byte_budget || prepared.wait_for(std::chrono::seconds(0)) == std::future_status::ready)) {
            if (std::unique_ptr<T> object = prepared.get()(resources, byte_budget.value_or(UINT64_MAX))) {
                result = registry.add(name, std::move(object), file);
                prepared = {};
            }
        }
        cancelled = result != nullptr;
        return result;
    }
};

template <typename T>
Loading<T>::Loading(const fs::path& path, const LoadOptions& options) : job_(std::make_unique<Job>()) {
    job_->name = registered_name<T>(path, options);
    job_->file = path.empty() ? path : fs::absolute(path);
    job_->prepared = std::async(std::launch::async, [job = job_.get(), path, options] {
        return Kind<T>::prepare(path, options, [job](float done) {
            if (job->cancelled) {
                throw Error("the load was cancelled");
            }
            // Threads report out of order, and the bar must not go back.
            for (float seen = job->progress;
                 seen < done && !job->progress.compare_exchange_weak(seen, done);) {
            }
        });
    });
}

template <typename T>
Loading<T>::Loading(Loading&&) noexcept = default;
template <typename T>
Loading<T>& Loading<T>::operator=(Loading&&) noexcept = default;
template <typename T>
Loading<T>::~Loading() = default;

template <typename T>
float Loading<T>::progress() const {
    return job_->result ? 1 : 0.95F * job_->progress;
}

template <typename T>
Ref<T> Loading<T>::poll(Resources& resources) {
    return job_->advance(resources, 8U << 20U);
}

template <typename T>
Ref<T> Loading<T>::wait(Resources& resources) {
    return job_->advance(resources, std::nullopt);
}

template <typename T>
bool Loading<T>::cancel() {
    job_->cancelled = true;
    return !job_->prepared.valid() ||
           job_->prepared.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

template class Loading<Model>;
template class Loading<Texture>;
template class Loading<Environment>;

Ref<Texture> Resources::load_texture(const fs::path& path, const LoadOptions& options) {
    return load_now<Texture>(*this, path, options);
}

Ref<Model> Resources::load_model(const fs::path& path, const LoadOptions& options) {
    return load_now<Model>(*this, path, options);
}

Ref<Environment> Resources::load_environment(const fs::path& path) {
    return load_now<Environment>(*this, path, {});
}

} // namespace tessera
