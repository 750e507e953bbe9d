#pragma once

#include "tessera/graph/graph.hpp"
#include "tessera/render/camera.hpp"
#include "tessera/render/instances.hpp"

namespace tessera {

enum class ToneMap : std::uint8_t {
    neutral, ///< Khronos PBR Neutral
    aces,    ///< Stephen Hill's fit, of colour / 0.6
    linear   ///< only clamps
};

enum class AntiAliasing : std::uint8_t { none, fxaa, taa };

enum class RasterMode : std::uint8_t {
    automatic, ///< mixed where the device has a strong rasteriser, and else compute
    compute,   ///< nothing goes to the hardware rasteriser
    hardware,  ///< every opaque or masked triangle that the camera sees does
    mixed      ///< those of them that are over 64 pixels large, or clipped, do
};

/// Shown in place of the lit surfaces, with no tone curve. Blended surfaces count as opaque.
enum class DebugView : std::uint8_t {
    none,
    normals,   ///< of the geometry, in world space, from -1 to 1 as 0 to 255
    depth,     ///< white at the near side of the scene, black at the far
    wireframe, ///< of the triangles that LOD chose
    clusters,
    lod,       ///< blue for the finest level, then green, yellow and red
    rasteriser ///< green: a thread to each triangle; blue: a workgroup to each band; red: the hardware
};

inline constexpr std::uint32_t samples_in_a_still = 8;
inline constexpr std::uint32_t max_samples = 65536;

struct RenderSettings {
    /// Jittered frames that are averaged; 1 samples each pixel's centre. By default 8 for a still, else 1.
    std::optional<std::uint32_t> samples;
    AntiAliasing anti_aliasing = AntiAliasing::none;
    ToneMap tone_map = ToneMap::neutral;
    float exposure = 0; ///< in stops
    float bloom = 0;    ///< the share of light that spreads; 0.05 is a clean lens
    /// How far, in metres, surfaces in the picture shade each other from the environment; 0 is off. By
    /// default it is off for a single sample, and suits the distance of the scene for more.
    std::optional<float> ambient_occlusion_radius;

    DebugView debug_view = DebugView::none;

    bool shadows = true;
    /// The side of a sun's cascades; other lights get a quarter. By default it suits the size of the picture.
    std::optional<std::uint32_t> shadow_map_size;
    float shadow_distance = std::numeric_limits<float>::infinity(); ///< how far ahead a sun's shadows reach
    std::uint32_t shadow_cascades = 4; ///< the most that a sun gets; each reaches a third as far as the last

    // These change the speed and not the picture, or with LOD by less than a pixel.
    RasterMode raster = RasterMode::automatic;
    bool lod = true;
    bool culling = true;

    bool operator==(const RenderSettings&) const = default;
};

struct Background {
    vec4 color{0};    ///< straight alpha; shown as it is, without tone mapping
    bool sky = false; ///< shows the environment instead

    bool operator==(const Background&) const = default;
};

/// What a user's passes work with, between shading and tone mapping. Images that nobody reads cost nothing.
struct ViewImages {
    graph::Graph& graph;
    uvec2 size;
    graph::ImageId color;   ///< rgba16f, exposed and premultiplied; modify it, or put another image here
    graph::ImageId depth;   ///< r32f, metres along the view's axis; 0 for the background
    graph::ImageId ids;     ///< r32ui
    graph::ImageId normals; ///< rgba32f, in world space
};

/// A rectangle of a target, in fractions of its size from the top left.
struct Viewport {
    vec2 offset{0};
    vec2 size{1};
};

struct View {
    Viewpoint viewpoint;
    Viewport viewport;
    Background background;
    /// Called for each sample, and again if the frame has to be redone.
    std::function<void(ViewImages&)> add_passes;
};

struct Draw {
    Handle<Geometry> geometry;
    mat4 model{1};
    const MaterialInstance* material = nullptr; ///< none: the geometry's own
};

/// Things to draw in one frame only. A draw's id is its position plus one. Keep their order from frame to
/// frame, so that temporal anti-aliasing can follow them.
struct RenderPacket {
    float time_step = 0; ///< seconds since the last frame, which materials see added up
    std::span<const Draw> draws;
    dvec3 origin{0}; ///< what the matrices are relative to
};

/// What of a frame its views see. The rest still casts shadows.
struct Shown {
    bool instances = true;
    std::uint32_t first_draw = 0; ///< of the packet
    std::uint32_t end_draw = UINT32_MAX;
};

/// Everything that one picture shows.
struct Frame {
    InstanceSet* instances = nullptr;
    RenderPacket packet;
    Lighting lighting;
    std::vector<View> views; ///< later ones replace earlier ones where they overlap
    RenderSettings settings;
    Shown shown;
};

} // namespace tessera
