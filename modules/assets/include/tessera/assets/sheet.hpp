#pragma once

#include "tessera/assets/image.hpp"

#include <string>

namespace tessera {

/// Pictures packed into one image.
struct SheetData {
    struct Frame {
        std::string name;
        uvec2 corner{0};      ///< in the image
        uvec2 size{0};        ///< of what trimming left, upright
        bool rotated = false; ///< stored a quarter turn clockwise
        vec2 offset{0};       ///< of what trimming left, from the original's top left
        vec2 original_size{0};
        vec2 pivot{0.5F}; ///< in fractions of the original, from its top left
    };

    Image image;
    bool premultiplied = false;
    std::vector<Frame> frames;
};

/// Reads TexturePacker's JSON, as a hash or an array, or a Cocos property list in format 0 to 3.
/// `asset_root` is as in ModelOptions.
[[nodiscard]] SheetData load_sheet(const std::filesystem::path& path,
                                   const std::filesystem::path& asset_root = {});

} // namespace tessera
