// Usage: loading_bench Tessera|TinyGLTF|Assimp MODEL
// Times one loader, from a file to decoded meshes and images.

#include "measure/measure.hpp"
#include "peers.hpp"
#include "tessera/assets/model.hpp"

#include <map>

int main(int argc, char** argv) {
    using namespace tessera;
    const std::map<std::string, bool (*)(const std::filesystem::path&)> loaders{
        {"Tessera", [](const std::filesystem::path& path) { return !load_model(path).meshes.empty(); }},
        {"TinyGLTF", load_with_tinygltf},
        {"Assimp", load_with_assimp}};
    if (argc != 3 || !loaders.contains(argv[1])) {
        return 2;
    }
    bool loaded = true;
    bench::Result result = bench::time_frames([&](int) { loaded = loaders.at(argv[1])(argv[2]) && loaded; });
    if (!loaded) {
        return 1;
    }
    result.coverage = 1;
    bench::print_result(result);
}
