#pragma once

#include "tessera/gpu/resources.hpp"

namespace tessera::gpu {

/// Bytes on their way to the host, as a shared handle. Any thread may read it, and may drop it while its
/// Downloader lives.
class Download {
public:
    struct Parcel;

    Download() = default;
    explicit Download(std::shared_ptr<const Parcel> parcel) : parcel_(std::move(parcel)) {}

    /// Waits for them.
    [[nodiscard]] std::span<const std::byte> bytes() const;

private:
    std::shared_ptr<const Parcel> parcel_;
};

/// Brings large results to the host by the transfer queue, while the main queue draws the next. Without a
/// transfer queue, frames write to the host's memory themselves.
class Downloader {
public:
    explicit Downloader(const Device& device);
    ~Downloader();
    Downloader(const Downloader&) = delete;
    Downloader& operator=(const Downloader&) = delete;

    /// A buffer for frames to write `size` bytes to. The last of them must make it visible to the host.
    [[nodiscard]] Buffer prepare(std::uint64_t size);
    /// Fetches what the frames submitted since then leave in it.
    [[nodiscard]] Download start();

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace tessera::gpu
