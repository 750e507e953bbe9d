#include "tiled/images.hpp"

#include "image/codecs.hpp"

namespace tessera::tiled {
namespace {

void make_transparent(Image& image, const vec4& key) {
    for (std::uint32_t y = 0; y < image.size.y; ++y) {
        for (std::uint32_t x = 0; x < image.size.x; ++x) {
            if (glm::distance(image.at({x, y}), key) < 0.001F) {
                image.set({x, y}, vec4(0));
            }
        }
    }
}

} // namespace

std::optional<std::uint32_t> Images::add(Element image, const std::filesystem::path& folder) {
    const std::string source = text(image, "source");
    if (source.empty() && !image.child("data")) {
        return std::nullopt;
    }
    const auto place = static_cast<std::uint32_t>(images_->size());
    const std::string name =
        source.empty() ? "an embedded image" : real_path(finder_->require(folder, source)).string();
    if (!source.empty()) {
        if (const auto [known, is_new] = places_.try_emplace(name + '\0' + text(image, "trans"), place);
            !is_new) {
            return known->second;
        }
    }
    const Blob blob = source.empty() ? text_blob(base64_decoded(image.child_value("data"))) : map_blob(name);
    const uvec2 size = codecs::texture_size(blob.bytes, name);
    const std::uint64_t pixels = std::uint64_t{size.x} * size.y;
    pixels_ += pixels;
    if (pixels_ > max_model_pixels) {
        throw Error(fmt::format("its images hold more than the limit of {} pixels in all", max_model_pixels));
    }
    images_->push_back({size});
    jobs_.add(pixels, [images = images_, place, blob, name, transparent = color(image, "trans")] {
        (*images)[place] = decode_image(blob.bytes, name);
        if (transparent) {
            make_transparent((*images)[place], *transparent);
        }
    });
    return place;
}

} // namespace tessera::tiled
