#pragma once

#include "tessera/tessera.hpp"

namespace tessera::bench {

inline constexpr uvec2 picture_size{1920, 1080};

struct Options {
    gpu::DeviceDesc device;
    std::filesystem::path filament; ///< the peer's program, if it is built
    std::filesystem::path assets;
    std::filesystem::path pictures; ///< a folder for what each side drew, if wanted
    std::string only;               ///< runs just the workloads whose names hold this
    bool passes = false;
    // Set only in the processes that the start-up workload times.
    std::filesystem::path first_frame;
    bool bare_driver = false;
};

/// What one side of a comparison took, and the share of the picture that it drew on.
struct Result {
    std::string who;
    double milliseconds = 0;
    double coverage = 0;
};

/// One workload's own renderer, and the means to time and report it.
class Bench {
public:
    Bench(const Options& options, std::string name, float anisotropy);

    [[nodiscard]] bool on_cpu() const { return renderer.device().info().kind == gpu::DeviceKind::cpu; }
    /// The path of a sample file. Throws Skip if it is not there.
    [[nodiscard]] std::filesystem::path asset(const std::filesystem::path& name) const;

    [[nodiscard]] std::filesystem::path helmet() const {
        return asset("gltf/DamagedHelmet/glTF-Binary/DamagedHelmet.glb");
    }
    /// Throws Skip on a CPU.
    void need_gpu() const;
    [[nodiscard]] const Options& options() const { return options_; }

    /// The median time of `frame(n)`, after a few calls to warm up. `n` counts down to 0.
    [[nodiscard]] double time(const std::function<void(int)>& frame) const;
    /// Times Scene::draw(), which waits for the GPU, with `change(n)` before each frame.
    [[nodiscard]] Result time_scene(const std::function<void(int)>& change = {});
    /// The mean time of `frame(n)`, which submits without waiting, so that frames overlap.
    [[nodiscard]] Result time_overlapped(const std::function<void(int)>& frame);
    [[nodiscard]] Result result_of(std::string who, double milliseconds, const Image& picture) const;
    /// How to start the peer on the same device, if it is built.
    [[nodiscard]] std::optional<std::string> filament_command() const;
    /// None if the peer is not built or fails.
    [[nodiscard]] std::optional<Result> run_filament(const std::string& arguments) const;

    /// Prints a row. Throws if the two sides did not draw the same thing.
    void report(const std::string& variant, const Result& ours, const std::optional<Result>& other = {},
                const std::string& note = {}) const;

    Renderer renderer;
    Resources& resources = renderer.resources();
    Scene scene{renderer};
    Target target{resources, TargetDesc{picture_size}};

private:
    [[nodiscard]] int frame_count() const { return on_cpu() ? 15 : 99; }

    const Options& options_;
    std::string name_;
};

[[nodiscard]] double milliseconds_of(const std::function<void()>& work);
[[nodiscard]] double resident_mebibytes();
/// Those that take a fiftieth of the whole or more.
void print_passes(std::span<const graph::PassTime> passes, double whole_milliseconds);

using Pipe = std::unique_ptr<FILE, int (*)(FILE*)>;

/// Starts a shell command, and gives its standard output.
[[nodiscard]] Pipe run_command(const std::string& command);

/// A workload cannot run here, for the reason given.
struct Skip : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Workload {
    const char* name;
    void (*run)(Bench&);
    float anisotropy = 16;
    bool on_request = false; ///< it takes minutes, so only --only runs it
};

[[nodiscard]] std::span<const Workload> workloads();

} // namespace tessera::bench
