#pragma once

#include "tessera/assets/font.hpp"
#include "tessera/draw2d/sheet.hpp"
#include "tessera/draw2d/transform.hpp"
#include "tessera/render/queue.hpp"

namespace tessera {

/// Texels at a frame's sides that keep their size when it is stretched.
struct Insets {
    std::uint16_t left = 0;
    std::uint16_t top = 0;
    std::uint16_t right = 0;
    std::uint16_t bottom = 0;

    bool operator==(const Insets&) const = default;
};

struct SpriteStyle {
    Color tint;
    bool flip_x = false;
    bool flip_y = false;
    Insets nine_slice;
};

struct TextStyle {
    Ref<Font> font; ///< none: the built-in one
    TextFormat format;
    Color color;
};

/// Draws 2D into a queue, one call at a time. What falls outside the picture or its clip is left out.
class Canvas {
public:
    /// What calls are drawn with. To restore it later, keep a copy.
    struct State {
        Transform2D transform;
        float opacity = 1;
        float global_z = 0;
        Blend blend;
        Smoothing smoothing = Smoothing::linear;
    };

    explicit Canvas(Resources& resources) : resources_(&resources) {}

    /// Clears the queue and the state, for a picture of `size`.
    void begin(uvec2 size, Color background = no_color);

    /// With the frame's pivot at `position`.
    void sprite(const SpriteFrame& frame, vec2 position, const SpriteStyle& style = {});
    void sprite(const SpriteFrame& frame, const Rect& area, const SpriteStyle& style = {});

    /// Rectangles have hard edges, so that neighbours meet without a seam.
    void rectangle(const Rect& area, Color color);
    /// Runs along `direction`, from one corner or side of the area to the other.
    void gradient(const Rect& area, Color from, Color to, vec2 direction = {0, 1});

    /// These are anti-aliased. A polygon may be concave, but must not cross itself.
    void line(vec2 from, vec2 to, Color color, float width = 1);
    void polyline(std::span<const vec2> points, Color color, float width = 1, bool closed = false);
    void polygon(std::span<const vec2> points, Color color);
    void circle(vec2 center, float radius, Color color);
    void ring(vec2 center, float radius, Color color, float width = 1);

    /// `position` is the top left. Glyphs are drawn at their size on the screen, so zooming keeps them sharp.
    void text(std::string_view utf8, vec2 position, const TextStyle& style = {});
    void text(const TextLayout& layout, vec2 position, const TextStyle& style);
    /// Valid until the next call of this or text(). Its size is that of the text.
    [[nodiscard]] const TextLayout& lay_out(std::string_view utf8, const TextStyle& style = {});

    /// Each of these holds until its pop(). They nest.
    void push_clip(const Rect& area, bool inverted = false);
    /// Clips to whatever `draw_shape` draws on this canvas, with its alpha as a soft edge or by a threshold.
    void push_clip(const std::function<void()>& draw_shape, bool inverted = false,
                   std::optional<float> alpha_threshold = {});
    /// Draws into another target, starting from the default state.
    void push_target(Target& target, Color background = no_color);
    /// Also brings back the state from before the push.
    void pop();

    /// Calls `draw(part, begin, end)` on all cores, for ranges that cover [0, count), and keeps their order.
    /// Each part starts with this canvas's state, and takes sprites and shapes, but no text, clips or
    /// targets.
    void in_parallel(std::size_t count, const std::function<void(Canvas&, std::size_t, std::size_t)>& draw);

    /// These apply the state. Their positions are those before its transform.
    void add(Quad quad, Handle<Texture> texture = {});
    void add(std::span<const DrawVertex> vertices, std::span<const std::uint32_t> indices,
             Handle<Texture> texture = {});

    /// The box around what can show, before the state's transform.
    [[nodiscard]] Rect visible_area() const { return state.transform.inverse().bounds(visible_); }
    [[nodiscard]] uvec2 size() const { return size_; }
    [[nodiscard]] Resources& resources() const { return *resources_; }
    /// To draw with a Compositor, or to add other commands to.
    [[nodiscard]] RenderQueue& queue() { return queue_; }

    State state;

private:
    class Glyphs;

    struct Saved {
        State state;
        Rect visible;
        uvec2 size;
    };

    GroupId push(GroupCommand group);
    void add_sprite(const SpriteFrame& frame, const Rect& area, const SpriteStyle& style, bool is_held);
    void add_on_screen(const Quad& quad, Handle<Texture> texture, Blend blend);
    void add_piece(const SpriteFrame& frame, TexelRect source, vec2 from, vec2 to, Color tint);
    void add_slices(const SpriteFrame& frame, vec2 from, vec2 to, const SpriteStyle& style);
    /// These work on `outline_`, which is on the screen, and on the two lists after it.
    void set_outline(std::span<const vec2> points, bool closed);
    void set_circle(vec2 center, float radius);
    void fill_outline(Color color);
    void stroke_outline(Color color, float width, bool closed);
    void add_mesh(Handle<Texture> texture = {});
    [[nodiscard]] Glyphs& glyphs();

    Resources* resources_;
    RenderQueue queue_;
    uvec2 size_{0};
    Rect visible_;
    std::uint64_t frame_ = 0;
    std::vector<Saved> saved_;
    std::vector<Ref<Texture>> held_; ///< sprites' textures, which must outlive the frame
    std::array<Handle<Texture>, 64> recently_held_{};
    std::vector<std::unique_ptr<Canvas>> parts_;
    bool is_part_ = false;
    std::vector<vec2> outline_;
    std::vector<DrawVertex> vertices_;
    std::vector<std::uint32_t> indices_;
    std::vector<std::byte> scratch_;
    /// Shared only so that its destructor is named by the text functions alone, and is linked with them.
    std::shared_ptr<Glyphs> glyphs_;
};

} // namespace tessera
