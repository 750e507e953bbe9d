#include "gltf/parts.hpp"

namespace tessera {

ModelData load_gltf(const std::filesystem::path& path, const Blob& file, const Finder& finder,
                    const ModelOptions& options) {
    gltf::Document document(path, file, finder);
    ModelData model;
    Jobs jobs;
    const std::vector<std::uint32_t> node_places = gltf::read_nodes(document, model);
    gltf::read_cameras(document, model);
    gltf::read_lights(document, model);
    gltf::read_skins(document, node_places, model);
    gltf::read_animations(document, node_places, model);
    const std::vector<gltf::UvSources> uv_sources = gltf::read_materials(document, model);
    gltf::read_meshes(document, uv_sources, options, model, jobs);
    gltf::read_images(document, options, model, jobs);
    jobs.run(options.on_progress);
    gltf::check_joints(document, model);
    model.warnings = document.warnings();
    model.files.assign(document.files().begin(), document.files().end());
    return model;
}

} // namespace tessera
