#pragma once

#include "tessera/draw2d/node.hpp"

namespace tessera {

class Sprite : public Node2D {
public:
    /// These take the size and the anchor from the frame.
    explicit Sprite(Ref<const SpriteFrame> frame) { set_frame(std::move(frame)); }
    explicit Sprite(const Ref<Texture>& texture) : Sprite(std::make_shared<SpriteFrame>(texture)) {}
    void set_frame(Ref<const SpriteFrame> frame);
    [[nodiscard]] const Ref<const SpriteFrame>& frame() const { return frame_; }

    SpriteStyle style;
    std::optional<Blend> blend; ///< none: the canvas's

protected:
    void on_draw(Canvas& canvas) override;

private:
    Ref<const SpriteFrame> frame_;
};

class AnimatedSprite : public Sprite {
public:
    explicit AnimatedSprite(SpriteAnimation first) : Sprite(first.at(0)), animation(std::move(first)) {}

    SpriteAnimation animation;
    double time = 0; ///< seconds
    float speed = 1;

protected:
    void on_update(float seconds) override;
};

/// One colour, or a gradient to a second. With no size it covers all that is visible.
class ColorLayer : public Node2D {
public:
    explicit ColorLayer(Color first, std::optional<Color> second = {}) : color(first), end_color(second) {}

    Color color;
    std::optional<Color> end_color;
    vec2 direction{0, 1};

protected:
    void on_draw(Canvas& canvas) override;
};

/// Whatever a function draws: lines, circles and polygons, say.
class Drawing : public Node2D {
public:
    explicit Drawing(std::function<void(Canvas&)> function) : paint(std::move(function)) {}

    std::function<void(Canvas&)> paint;

protected:
    void on_draw(Canvas& canvas) override { paint(canvas); }
};

/// Text that is shaped again only when it changes. Drawing sets its size.
class Label : public Node2D {
public:
    explicit Label(std::string utf8, TextStyle look = {}) : text(std::move(utf8)), style(std::move(look)) {}

    std::string text;
    TextStyle style;

protected:
    void on_draw(Canvas& canvas) override;

private:
    std::string shaped_text_;
    TextStyle shaped_style_;
    TextLayout layout_;
};

/// Clips its subtree to its area or, if it has one, to a stencil.
class Clip : public Node2D {
public:
    explicit Clip(vec2 extent = vec2(0)) { size = extent; }

    std::unique_ptr<Node2D> stencil; ///< placed like a child
    bool inverted = false;
    std::optional<float> alpha_threshold;

protected:
    void on_update(float seconds) override;
    void draw_contents(Canvas& canvas) override;
};

/// Draws the part of its subtree within its area into a texture, and then draws that.
class RenderTexture : public Node2D {
public:
    RenderTexture(Resources& resources, uvec2 pixels);

    [[nodiscard]] const Ref<Texture>& texture() const { return frame_.texture; }

    Color background = no_color;
    bool shown = true; ///< false only fills the texture, for a material or a sprite elsewhere

protected:
    void draw_contents(Canvas& canvas) override;
    virtual void show(Canvas& canvas) { canvas.sprite(frame_, area()); }

private:
    SpriteFrame frame_;
    Target target_;
};

/// Shows its subtree on a grid whose points a function moves.
class GridDistortion : public RenderTexture {
public:
    using RenderTexture::RenderTexture;

    uvec2 cells{32, 32};
    std::function<vec2(vec2 point, float seconds)> move;

protected:
    void on_update(float seconds) override { time_ += seconds; }
    void show(Canvas& canvas) override;

private:
    float time_ = 0;
    std::vector<DrawVertex> vertices_;
    std::vector<std::uint32_t> indices_;
};

} // namespace tessera
