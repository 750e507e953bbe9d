#pragma once

#include "tessera/render/resources.hpp"

namespace tessera {

/// A Model, Texture or Environment that other threads are reading and preparing. It needs no renderer until
/// the end, so it can also overlap the start of one. Destroying it cancels the load.
template <typename T>
class Loading {
public:
    explicit Loading(const std::filesystem::path& path, const LoadOptions& options = {});
    Loading(Loading&&) noexcept;
    Loading& operator=(Loading&&) noexcept;
    ~Loading();

    /// From 0 to 1.
    [[nodiscard]] float progress() const;
    /// Call once a frame. Hands a few megabytes to the GPU if they are ready, and gives the resource once it
    /// is whole. Throws if the file is bad.
    [[nodiscard]] Ref<T> poll(Resources& resources);
    [[nodiscard]] Ref<T> wait(Resources& resources);
    /// Asks the threads to stop, which takes seconds in the middle of a large mesh. Returns whether they
    /// have, so that destroying this will not wait for them.
    bool cancel();

private:
    struct Job;
    std::unique_ptr<Job> job_;
};

extern template class Loading<Model>;
extern template class Loading<Texture>;
extern template class Loading<Environment>;

} // namespace tessera
