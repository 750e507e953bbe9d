#pragma once

#include "tessera/core/error.hpp"
#include "tessera/core/log.hpp"

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tessera::gpu {

/// The device ran out of memory, or was lost. A program that carries on should make a new renderer.
class DeviceError : public Error {
public:
    using Error::Error;
};

enum class DeviceKind : std::uint8_t { discrete, integrated, other, cpu }; // best first

struct DeviceInfo {
    std::string name;
    std::string driver;
    DeviceKind kind = DeviceKind::other;
    std::uint64_t memory_bytes = 0;
    /// A GPU made for graphics. Neither a CPU nor a compute accelerator, such as an H100, has one.
    bool has_strong_rasteriser = false;
    std::string missing; ///< what Tessera needs and this device lacks; empty if it can be used
};

struct DeviceDesc {
    /// A position in list_devices(). By default the best GPU is used or, with a notice, the CPU.
    std::optional<std::uint32_t> index;
    bool force_cpu = false;
    /// Runs the validation layers, with synchronisation checks, and logs their messages as errors.
    /// TESSERA_VALIDATION=1 in the environment does the same.
    bool validation = false;
    Log log = log_to_stderr;
    /// The instance extensions that a window needs. With any, the device can have a Swapchain.
    std::vector<const char*> surface_extensions;
};

/// GPUs first, then the software device. Logs why, if the machine has a GPU that is not among them.
[[nodiscard]] std::vector<DeviceInfo> list_devices(const Log& log = log_to_stderr);

/// Counts submissions. A ticket is done once the GPU has finished that submission and all before it.
using Ticket = std::uint64_t;

struct Context;

/// A Vulkan 1.3 device. Copies share it, and everything created from it keeps it alive. A device and its
/// objects belong to one thread at a time; separate devices are independent.
class Device {
public:
    explicit Device(const DeviceDesc& desc = {});

    [[nodiscard]] const DeviceInfo& info() const;
    [[nodiscard]] bool is_cpu() const { return info().kind == DeviceKind::cpu; }
    [[nodiscard]] const Log& log() const;
    [[nodiscard]] bool has_transfer_queue() const;
    [[nodiscard]] std::uint64_t max_buffer_bytes() const;
    [[nodiscard]] std::uint32_t max_image_side() const;
    /// Bytes in live buffers and images, and in those whose destruction still waits for the GPU.
    [[nodiscard]] std::uint64_t allocated_bytes() const;

    [[nodiscard]] bool is_done(Ticket ticket) const;
    void wait(Ticket ticket) const;
    void wait_idle() const;
    /// Returns whether the GPU finished everything in time.
    [[nodiscard]] bool wait_idle(std::chrono::nanoseconds patience) const;

    /// For the gpu module's own classes.
    [[nodiscard]] Context& context() const { return *context_; }

private:
    std::shared_ptr<Context> context_;
};

} // namespace tessera::gpu
