#include "tessera/draw2d/nodes.hpp"

namespace tessera {

void Sprite::set_frame(Ref<const SpriteFrame> frame) {
    if (!frame) {
        throw Error("a sprite needs a frame");
    }
    frame_ = std::move(frame);
    size = frame_->size;
    anchor = frame_->pivot;
}

void Sprite::on_draw(Canvas& canvas) {
    canvas.state.blend = blend.value_or(canvas.state.blend);
    canvas.sprite(*frame_, area(), style);
}

void AnimatedSprite::on_update(float seconds) {
    time += seconds * speed;
    const Ref<const SpriteFrame>& next = animation.at(time);
    // A size or an anchor of the user's own outlasts the frames.
    const vec2 stretch = size / frame()->size;
    const vec2 shift = anchor - frame()->pivot;
    if (next != frame()) {
        set_frame(next);
        size *= stretch;
        anchor += shift;
    }
}

void ColorLayer::on_draw(Canvas& canvas) {
    const Rect covered = size == vec2(0) ? canvas.visible_area() : area();
    end_color ? canvas.gradient(covered, color, *end_color, direction) : canvas.rectangle(covered, color);
}

void Clip::on_update(float seconds) {
    if (stencil) {
        stencil->update(seconds);
    }
}

void Clip::draw_contents(Canvas& canvas) {
    if (stencil) {
        canvas.push_clip([&] { stencil->draw(canvas); }, inverted, alpha_threshold);
    } else {
        canvas.push_clip(area(), inverted);
    }
    Node2D::draw_contents(canvas);
    canvas.pop();
}

RenderTexture::RenderTexture(Resources& resources, uvec2 pixels)
    : frame_(resources.create_texture(Image::blank(pixels))), target_(resources, frame_.texture) {
    size = pixels;
}

void RenderTexture::draw_contents(Canvas& canvas) {
    const Smoothing smoothing = canvas.state.smoothing;
    canvas.push_target(target_, background);
    canvas.state = {.transform = Transform2D::from(anchor * frame_.size, 0, frame_.size / size),
                    .smoothing = smoothing};
    Node2D::draw_contents(canvas);
    canvas.pop();
    if (shown) {
        show(canvas);
    }
}

void GridDistortion::show(Canvas& canvas) {
    const uvec2 count = glm::max(cells, 1U);
    const std::uint32_t row = count.x + 1;
    vertices_.clear();
    indices_.clear();
    for (std::uint32_t y = 0; y <= count.y; ++y) {
        for (std::uint32_t x = 0; x <= count.x; ++x) {
            const vec2 uv = vec2(x, y) / vec2(count);
            const vec2 point = (uv - anchor) * size;
            vertices_.push_back({vec3(move ? move(point, time_) : point, 0), uv});
            if (const std::uint32_t at = y * row + x; x < count.x && y < count.y) {
                indices_.insert(indices_.end(), {at, at + 1, at + row + 1, at, at + row + 1, at + row});
            }
        }
    }
    canvas.add(vertices_, indices_, texture()->handle());
}

} // namespace tessera
