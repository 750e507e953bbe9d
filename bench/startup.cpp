#include "startup.hpp"

#include <fmt/format.h>

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

namespace tessera::bench {
namespace {

void announce(bool succeeded) {
    fmt::print("{}\n", succeeded ? "done" : "failed");
    std::ignore = std::fflush(stdout);
}

double milliseconds_until_done(const std::string& command) {
    const auto start = std::chrono::steady_clock::now();
    const Pipe output = run_command(command);
    std::array<char, 16> line{};
    if (std::fgets(line.data(), line.size(), output.get()) == nullptr ||
        std::string_view(line.data()) != "done\n") {
        throw Error(command + " failed");
    }
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// Takes the commands in turn, so that a drift in the machine's speed touches all alike.
std::vector<double> median_times(const std::vector<std::string>& commands) {
    constexpr std::size_t rounds = 11;
    std::vector<std::array<double, rounds>> times(commands.size());
    for (std::size_t round = 0; round < rounds; ++round) {
        for (std::size_t index = 0; index < commands.size(); ++index) {
            times[index][round] = commands[index].empty() ? 0 : milliseconds_until_done(commands[index]);
        }
    }
    std::vector<double> medians;
    for (std::array<double, rounds>& runs : times) {
        std::ranges::sort(runs);
        medians.push_back(runs[rounds / 2]);
    }
    return medians;
}

} // namespace

void startup(Bench& bench) {
    const std::string model = bench.helmet();
    const std::string self = std::filesystem::read_symlink("/proc/self/exe");
    const std::string command =
        fmt::format("'{}' {} --first-frame '{}'", self, bench.on_cpu() ? "--cpu" : "", model);

    const std::filesystem::path empty_cache =
        std::filesystem::temp_directory_path() / fmt::format("tessera-bench-{}", getpid());
    const double cold =
        milliseconds_until_done(fmt::format("XDG_CACHE_HOME='{}' {}", empty_cache.string(), command));
    std::filesystem::remove_all(empty_cache);

    const std::optional<std::string> filament = bench.filament_command();
    const std::vector<double> times = median_times(
        {command,
         filament ? fmt::format("{} --model '{}' --eye 0,0,3.05 --fxaa --size 1024x1024 --first-frame",
                                *filament, model)
                  : "",
         bench.on_cpu() ? "" : fmt::format("'{}' --bare-driver", self)});
    bench.report("DamagedHelmet, 1024x1024", {"Tessera", times[0], 1},
                 filament ? std::optional(Result{"Filament", times[1], 1}) : std::nullopt,
                 fmt::format("{:.0f} with cold caches{}", cold,
                             bench.on_cpu() ? "" : fmt::format("; the bare driver takes {:.0f}", times[2])));
}

void draw_first_frame(const gpu::DeviceDesc& device, const std::filesystem::path& model) {

    Loading<Model> loading(model, {.expected_frames = 1});
    Renderer renderer({.device = device, .anisotropy = 1});
    Scene scene(renderer);
    scene.lighting = renderer.resources().studio_lighting();
    scene.settings = {.samples = 1, .anti_aliasing = AntiAliasing::fxaa, .shadows = false};
    scene.create(Pose::looking_at({0, 0, 3.05}, dvec3(0)), Camera{});
    scene.add(loading.wait(renderer.resources()));
    const Image picture = scene.render();
    announce(picture.at(picture.size / 2U).a == 1);
}

void start_bare_driver() {
    dlopen("libEGL.so.1", RTLD_LAZY);
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                             .pApplicationInfo = &application};
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const VkDeviceCreateInfo device_info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                         .queueCreateInfoCount = 1,
                                         .pQueueCreateInfos = &queue};
    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice first = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    std::uint32_t count = 1;
    announce(vkCreateInstance(&instance_info, nullptr, &instance) == VK_SUCCESS &&
             vkEnumeratePhysicalDevices(instance, &count, &first) >= VK_SUCCESS && count == 1 &&
             vkCreateDevice(first, &device_info, nullptr, &device) == VK_SUCCESS);
}

} // namespace tessera::bench
