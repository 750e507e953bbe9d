#include "gltf/parts.hpp"

namespace tessera {

ModelData load_gltf(const std::filesystem::path& path, const Blob& file, const ModelOptions& options) {
    gltf::Document document(path, file);
    ModelData model;
    Jobs jobs;
    gltf::read_nodes(document, model);
    const std::vector<gltf::UvSources> uv_sources = gltf::read_materials(document, model);
    gltf::read_meshes(document, uv_sources, options, model, jobs);
    gltf::read_images(document, options, model, jobs);
    jobs.run(options.on_progress);
    model.warnings = document.warnings();
    return model;
}

} // namespace tessera
