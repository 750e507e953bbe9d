// Prints a line of JSON for each model: the median milliseconds from file to decoded meshes and images for
// Tessera and each peer, or null where one cannot load it.

#include "peers.hpp"
#include "tessera/assets/model.hpp"
#include "tessera/core/error.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <chrono>

namespace {

constexpr std::size_t rounds = 9;

bool load_with_tessera(const std::filesystem::path& path) {
    try {
        return !tessera::load_model(path).meshes.empty();
    } catch (const tessera::Error&) {
        return false;
    }
}

struct Loader {
    const char* key;
    bool (*load)(const std::filesystem::path&);
    std::vector<double> milliseconds;
};

nlohmann::ordered_json measure(const std::filesystem::path& path) {
    std::array loaders{Loader{"tessera_ms", load_with_tessera}, Loader{"tinygltf_ms", load_with_tinygltf},
                       Loader{"assimp_ms", load_with_assimp}};
    for (std::size_t round = 0; round < rounds; ++round) { // in turns, so that drift hits all alike
        for (Loader& loader : loaders) {
            const auto start = std::chrono::steady_clock::now();
            if (loader.load(path)) {
                const std::chrono::duration<double, std::milli> time =
                    std::chrono::steady_clock::now() - start;
                loader.milliseconds.push_back(time.count());
            }
        }
    }
    nlohmann::ordered_json line{{"model", path.filename().string()}};
    for (Loader& loader : loaders) {
        std::ranges::sort(loader.milliseconds);
        line[loader.key] = nullptr;
        if (loader.milliseconds.size() == rounds) {
            line[loader.key] = loader.milliseconds[rounds / 2];
        }
    }
    return line;
}

} // namespace

int main(int argc, char** argv) {
    if (argc < 2) {
        fmt::println(stderr, "usage: loading_bench MODEL...");
        return 2;
    }
    for (const char* path : std::span(argv, argc).subspan(1)) {
        fmt::println("{}", measure(path).dump());
    }
}
