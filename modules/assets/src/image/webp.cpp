#include "image/codecs.hpp"
#include "tessera/core/error.hpp"

#include <webp/decode.h>

namespace tessera::codecs {

uvec2 webp_size(Bytes bytes) {
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), &features) !=
        VP8_STATUS_OK) {
        throw Error("the header is damaged or cut short");
    }
    if (features.has_animation != 0) {
        throw Error("it is animated; use a still image");
    }
    return checked_size(features.width, features.height);
}

Image decode_webp(Bytes bytes) {
    Image image = Image::blank(webp_size(bytes));
    if (WebPDecodeRGBAInto(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(),
                           reinterpret_cast<std::uint8_t*>(image.bytes.data()), image.bytes.size(),
                           static_cast<int>(image.size.x * 4)) == nullptr) {
        throw Error("the file is damaged or cut short");
    }
    return image;
}

} // namespace tessera::codecs
