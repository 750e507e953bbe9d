// Prints what refusing a file past each limit costs, and how loads grow with ten times the contents.

#include "support/excess.hpp"

#include <fmt/format.h>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>

namespace tessera::test {
namespace {

namespace fs = std::filesystem;

struct Cost {
    double seconds = 0;
    double cpu_seconds = 0;
    double megabytes = 0; ///< at the peak, with the mapped pages of files
    bool refused = false;
};

/// In a process of its own, so that each peak is measured afresh and this one starts no threads.
Cost cost_of(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    if (fork() == 0) {
        try {
            work();
        } catch (const Error&) {
            _exit(1);
        }
        _exit(0);
    }
    int status = 0;
    rusage usage{};
    if (wait4(-1, &status, 0, &usage) < 0 || !WIFEXITED(status)) {
        throw Error("a load crashed");
    }
    const auto seconds = [](timeval time) {
        return static_cast<double>(time.tv_sec * 1'000'000 + time.tv_usec) / 1e6;
    };
    return {std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
            seconds(usage.ru_utime) + seconds(usage.ru_stime), static_cast<double>(usage.ru_maxrss) / 1000,
            status != 0};
}

Cost cost_of_loading(const std::function<fs::path(const TemporaryFolder&)>& write) {
    const TemporaryFolder folder;
    const fs::path link = folder.path() / "entry";
    cost_of([&] { fs::create_symlink(write(folder), link); });
    return cost_of([&] { load_any(fs::read_symlink(link)); });
}

struct Growth {
    const char* what;
    const char* name;
    std::size_t usual;
    std::function<std::string(std::size_t count)> text;
};

std::string gltf(const std::string& properties) {
    return R"({"asset":{"version":"2.0"},)" + properties + "}";
}

std::string map(const std::string& body) {
    return R"(<map tilewidth="1" tileheight="1">)" + body + "</map>";
}

std::vector<Growth> growths() {
    using Count = std::size_t;
    static const std::string triangle = R"("accessors":[{"componentType":5126,"type":"VEC3","count":3}],)";
    return {
        {"OBJ quads", "a.obj", 250'000,
         [](Count count) {
             return "s 1\n" + repeated("v @ 0 0\nv @ 1 0\nv @ 1 1\nv @ 0 1\nf -4 -3 -2 -1\n", count);
         }},
        {"OBJ fan on one vertex", "a.obj", 100'000,
         [](Count count) {
             return "v 0 0 0\nv 0 1 0\n" + repeated("v @ 1 1\nvt @ 0\ns @\nf 1/-1 2/-1 -1/-1\n", count);
         }},
        {"OBJ objects and materials", "a.obj", 10'000,
         [](Count count) { return "v 0 0 0\n" + repeated("o @\nmtllib @.mtl\nusemtl @\nf 1 1 1\n", count); }},
        {"OBJ concave faces", "a.obj", 100,
         [](Count count) {
             std::string face = "v 500 -9 0\nv 0 -9 0\n" + repeated("v @ 0 0\nv @.5 9 0\n", 500) + "f";
             for (int corner = 1; corner <= 1002; ++corner) {
                 face += fmt::format(" -{}", corner);
             }
             return repeated(face, count, "\n");
         }},
        {"glTF meshes and nodes", "a.gltf", 20'000,
         [](Count count) {
             return gltf(triangle + R"("meshes":[)" +
                         repeated(R"({"primitives":[{"attributes":{"POSITION":0}}]})", count, ",") +
                         R"(],"nodes":[)" + repeated(R"({"mesh":@})", count, ",") + "]");
         }},
        {"glTF chain of nodes", "a.gltf", 100'000,
         [](Count count) {
             return gltf(R"("nodes":[{},)" + repeated(R"({"children":[@]})", count, ",") + "]");
         }},
        {"glTF unknown keys", "a.gltf", 50'000,
         [](Count count) {
             return gltf(repeated(R"("k@":0,)", count) + R"("nodes":[)" + repeated("{}", count, ",") + "]");
         }},
        {"Map cells", "a.tmx", 1000,
         [](Count count) {
             return map(fmt::format(R"(<layer width="1000" height="{}"><data encoding="csv">)", count) +
                        repeated(repeated("@,", 1000), count, "\n") + "</data></layer>");
         }},
        {"Map objects", "a.tmx", 50'000,
         [](Count count) {
             return map("<objectgroup>" + repeated(R"(<object name="o@" y="-@"/>)", count) +
                        "</objectgroup>");
         }},
        {"Image rows", "a.hdr", 1000,
         [](Count count) {
             return fmt::format("#?RADIANCE\n\n-Y {} +X 2000\n", count) + std::string(8000 * count, 'a');
         }},
    };
}

} // namespace
} // namespace tessera::test

int main() {
    using namespace tessera::test;
    fmt::println("{:<28}{:>8}{:>8}{:>8}", "Past a limit", "s", "CPU s", "MB");
    bool as_expected = true;
    for (const Excess& excess : excessive_files()) {
        const Cost cost = cost_of_loading(excess.write);
        fmt::println("{:<28}{:8.2f}{:8.2f}{:8.0f}", excess.what, cost.seconds, cost.cpu_seconds,
                     cost.megabytes);
        as_expected = as_expected && cost.refused;
    }
    fmt::println("\n{:<28}{:>9}{:>8}{:>8}   at ten times", "Growth", "count", "CPU s", "MB");
    for (const Growth& growth : growths()) {
        const auto at = [&](std::size_t count) {
            return cost_of_loading(
                [&](const TemporaryFolder& folder) { return folder.write(growth.name, growth.text(count)); });
        };
        const Cost usual = at(growth.usual);
        const Cost large = at(10 * growth.usual);
        fmt::println("{:<28}{:9}{:8.2f}{:8.0f}{:7.1f}x{:7.1f}x", growth.what, growth.usual, usual.cpu_seconds,
                     usual.megabytes, large.cpu_seconds / usual.cpu_seconds,
                     large.megabytes / usual.megabytes);
        as_expected = as_expected && !usual.refused && !large.refused;
    }
    if (!as_expected) {
        fmt::println(stderr, "a file loaded that should have been refused, or the other way round");
    }
    return as_expected ? 0 : 1;
}
