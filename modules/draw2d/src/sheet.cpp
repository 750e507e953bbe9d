#include "frames.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera {

SpriteFrame::SpriteFrame(Ref<Texture> whole) : texture(std::move(whole)) {
    if (texture) {
        source = to_texel_rect(uvec2(0), texture->size());
        size = texture->size();
    }
}

SpriteFrame::SpriteFrame(Ref<Texture> atlas, uvec2 corner, uvec2 extent)
    : texture(std::move(atlas)), source(to_texel_rect(corner, extent)), size(extent) {
    if (!texture || glm::any(glm::greaterThan(vec2(corner) + size, vec2(texture->size())))) {
        throw Error("a sprite frame must lie within a texture");
    }
}

const Ref<const SpriteFrame>& SpriteAnimation::at(double seconds) const {
    if (frames.empty()) {
        throw Error("an animation needs at least one frame");
    }
    const auto count = static_cast<double>(frames.size());
    const double step = std::floor(seconds * frames_per_second);
    const double index = loop ? step - count * std::floor(step / count) : step;
    return frames[index > 0 ? static_cast<std::size_t>(std::min(index, count - 1)) : 0];
}

SpriteSheet::SpriteSheet(Resources& resources, const SheetData& data) {
    const Ref<Texture> texture = resources.create_texture(data.image);
    for (const SheetData::Frame& packed : data.frames) {
        SpriteFrame frame(texture, packed.corner,
                          packed.rotated ? uvec2(packed.size.y, packed.size.x) : packed.size);
        frame.offset = packed.offset;
        frame.size = packed.original_size;
        frame.pivot = packed.pivot;
        frame.rotated = packed.rotated;
        frame.premultiplied = data.premultiplied;
        frames_[packed.name] = std::make_shared<SpriteFrame>(std::move(frame));
    }
}

const Ref<const SpriteFrame>& SpriteSheet::frame(std::string_view name) const {
    const auto found = frames_.find(name);
    if (found == frames_.end()) {
        throw Error(fmt::format("the sprite sheet has no frame named '{}'", name));
    }
    return found->second;
}

SpriteAnimation SpriteSheet::animation(std::string_view prefix, float frames_per_second) const {
    std::vector<std::string_view> names;
    for (const auto& [name, frame] : frames_) {
        if (name.starts_with(prefix)) {
            names.emplace_back(name);
        }
    }
    if (names.empty()) {
        throw Error(fmt::format("the sprite sheet has no frame whose name starts with '{}'", prefix));
    }
    std::ranges::stable_sort(names, {}, &std::string_view::size); // a longer number is a greater one
    SpriteAnimation result{.frames_per_second = frames_per_second};
    for (const std::string_view name : names) {
        result.frames.push_back(frame(name));
    }
    return result;
}

} // namespace tessera
