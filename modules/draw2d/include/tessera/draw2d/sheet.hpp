#pragma once

#include "tessera/assets/sheet.hpp"
#include "tessera/render/commands.hpp"

#include <map>

namespace tessera {

/// A picture within a texture.
struct SpriteFrame {
    SpriteFrame() = default;
    /// The whole texture. It converts implicitly, so that a texture can be drawn as it is.
    SpriteFrame(Ref<Texture> whole);
    SpriteFrame(Ref<Texture> atlas, uvec2 corner, uvec2 extent);

    Ref<Texture> texture; ///< none is white
    TexelRect source;     ///< as it lies in the texture
    vec2 offset{0};       ///< of what trimming left, from the original's top left
    vec2 size{1};         ///< of the original
    vec2 pivot{0.5F};
    bool rotated = false; ///< stored a quarter turn clockwise
    bool premultiplied = false;
};

struct SpriteAnimation {
    std::vector<Ref<const SpriteFrame>> frames;
    float frames_per_second = 12;
    bool loop = true;

    [[nodiscard]] const Ref<const SpriteFrame>& at(double seconds) const;
};

class SpriteSheet {
public:
    SpriteSheet(Resources& resources, const SheetData& data);
    /// From TexturePacker's JSON or a Cocos property list.
    SpriteSheet(Resources& resources, const std::filesystem::path& path)
        : SpriteSheet(resources, load_sheet(path)) {}

    /// Throws for an unknown name.
    [[nodiscard]] const Ref<const SpriteFrame>& frame(std::string_view name) const;
    /// The frames whose names start with `prefix`, in order: walk2 comes before walk10.
    [[nodiscard]] SpriteAnimation animation(std::string_view prefix, float frames_per_second = 12) const;
    [[nodiscard]] const auto& frames() const { return frames_; }

private:
    std::map<std::string, Ref<const SpriteFrame>, std::less<>> frames_;
};

} // namespace tessera
