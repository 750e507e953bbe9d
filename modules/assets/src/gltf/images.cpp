#include "gltf/parts.hpp"
#include "image/codecs.hpp"
#include "text.hpp"

#include <fmt/format.h>

namespace tessera::gltf {
namespace {

/// Empty for an image inside the model's own file.
std::string file_name(const Json& image) {
    const std::string_view uri = image["uri"].string("");
    return lower_case(std::string(uri.substr(0, 5))) == "data:" ? std::string() : excerpt(uri);
}

} // namespace

void read_images(const Document& document, const ModelOptions& options, ModelData& model, Jobs& jobs) {
    const Json images = document["images"];
    for (const Json& image : images.items()) {
        model.textures.push_back({.name = std::string(image["name"].string(file_name(image)))});
    }
    if (!options.for_rendering) {
        return;
    }

    const std::vector<bool> used = used_textures(model);
    std::uint64_t total_pixels = 0;
    for (std::size_t index = 0; index < used.size(); ++index) {
        if (!used[index]) {
            continue;
        }
        const Json image = images.at(index);
        const Blob blob =
            image["uri"] ? document.read(image["uri"]) : Blob{document.view(image["bufferView"])};
        const std::string file = file_name(image);
        const std::string name =
            file.empty() ? image.location() : fmt::format("{} ({})", image.location(), file);
        const uvec2 size = codecs::texture_size(blob.bytes, name);
        const std::uint64_t pixels = std::uint64_t{size.x} * size.y;
        total_pixels += pixels;
        if (total_pixels > max_model_pixels) {
            images.fail(fmt::format("hold more than the limit of {} pixels in all", max_model_pixels));
        }
        jobs.add(pixels, [blob, name, &target = model.textures[index].image] {
            target = decode_image(blob.bytes, name);
        });
    }
}

} // namespace tessera::gltf
