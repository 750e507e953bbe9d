// New processes, from their start to their first picture in memory.

#include "cases.hpp"
#include "suite/process.hpp"

#include <fmt/format.h>

#include <dlfcn.h>

namespace tessera::bench {
namespace {

constexpr const char* first_frame_name = "A first frame, for the case above";

void announce(bool succeeded) {
    if (!succeeded) {
        throw Error("there is no first frame");
    }
    print_result({.first_frame = clock_milliseconds()});
}

void draw_first_frame(const Options& options) {
    Loading<Model> loading(options.helmet(), {.expected_frames = 1});
    Renderer renderer({.device = {.force_cpu = options.on_cpu}, .anisotropy = 1});
    Scene scene(renderer);
    scene.lighting = renderer.resources().studio_lighting();
    scene.settings = {.samples = 1, .anti_aliasing = AntiAliasing::fxaa, .shadows = false};
    scene.create(Pose::looking_at({0, 0, 3.05}, dvec3(0)), Camera{});
    scene.add(loading.wait(renderer.resources()));
    const Image picture = scene.render();
    announce(picture.at(picture.size / 2U).a == 1);
}

void start_bare_driver(const Options& /*options*/) {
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

Result time_start(const Arguments& command) {
    const Finished run = run_program(command);
    const std::optional<Result> first = run.lines.empty() ? std::nullopt : parse_result(run.lines.front());
    if (!first) {
        throw Error(command.front() + " failed");
    }
    const double milliseconds = first->first_frame - run.started;
    return {.milliseconds = milliseconds,
            .coverage = 1,
            .cpu_milliseconds = run.cpu_milliseconds,
            .first_frame = milliseconds,
            .peak_mebibytes = run.peak_mebibytes,
            .is_one_shot = true};
}

/// Takes the commands in turn, so that a drift in the machine's speed touches all alike.
std::vector<Result> time_starts(std::span<const Arguments> commands) {
    constexpr std::size_t rounds = 7;
    std::vector<std::array<Result, rounds>> runs(commands.size());
    for (std::size_t turn = 0; turn < rounds * commands.size(); ++turn) {
        runs[turn % commands.size()].at(turn / commands.size()) =
            time_start(commands[turn % commands.size()]);
    }
    std::vector<Result> medians;
    for (std::array<Result, rounds>& own : runs) {
        std::ranges::sort(own, {}, &Result::milliseconds);
        medians.push_back(own[rounds / 2]);
    }
    return medians;
}

void compare_starts(const Options& options) {
    std::vector commands{side_command(options, first_frame_name, "first frame"),
                         side_command(options, first_frame_name, "bare driver")};
    const Arguments peer{"--model", options.helmet(), "--eye",     "0,0,3.05",
                         "--fxaa",  "--size",         "1024x1024", "--first-frame"};
    if (!options.filament.empty()) {
        commands.push_back(filament_side([&](const Options&) { return Arguments(peer); }).command(options));
    }
    commands.erase(commands.begin() + 1, commands.begin() + (options.on_cpu ? 2 : 1));
    Arguments cold = commands.front();
    cold.insert(cold.begin(), {"env", "XDG_CACHE_HOME=" + options.scratch.string()});

    std::vector<Result> results = time_starts(commands);
    results.front().note = fmt::format("{:.0f} with cold caches", time_start(cold).milliseconds);
    if (!options.on_cpu) {
        results.front().note += fmt::format("; the bare driver takes {:.0f}", results[1].milliseconds);
    }
    print_result(results.front());
    if (!options.filament.empty()) {
        results.back().who = "Filament";
        print_result(results.back());
    }
}

} // namespace

Cases startup() {
    return {
        {"Start-up, DamagedHelmet at 1024x1024", {{ours, compare_starts}}},
        {first_frame_name, {{"first frame", draw_first_frame}, {"bare driver", start_bare_driver}}, true}};
}

} // namespace tessera::bench
