#pragma once

#include "support/gpu.hpp"
#include "support/pictures.hpp"
#include "tessera/assets/shapes.hpp"
#include "tessera/render/renderer.hpp"

#include <array>
#include <numbers>

namespace tessera::test {

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr quat unrotated{1, 0, 0, 0};
inline constexpr std::array raster_modes{RasterMode::mixed, RasterMode::compute, RasterMode::hardware};

/// A renderer and a frame to fill. The frame starts with no light, one sample, no tone curve, and an
/// orthographic camera at z = 5 that shows -1 to 1 in y.
class RenderTest : public LoggedTest {
protected:
    RenderTest();

    [[nodiscard]] Ref<MaterialInstance> unlit(const vec4& color, AlphaMode alpha_mode = AlphaMode::opaque);
    [[nodiscard]] Ref<MaterialInstance> matte(const vec4& color = white);
    [[nodiscard]] Ref<Geometry> geometry(MeshData mesh, Ref<MaterialInstance> material = {});
    [[nodiscard]] Ref<Environment> uniform_environment(float radiance);
    /// Pixels that stay sharp.
    [[nodiscard]] TextureMap nearest_map(const Image& image, ColorSpace color_space = ColorSpace::srgb);

    InstanceSet::Id add(MeshData mesh, Ref<MaterialInstance> material, const dmat4& transform = dmat4(1));
    /// A square that faces +Z and fills the starting view.
    InstanceSet::Id add_wall(Ref<MaterialInstance> material, double z = 0);
    void add_sun(const vec3& direction, float intensity = pi, bool casts_shadows = false);
    void clear() { instances = InstanceSet(resources); }

    [[nodiscard]] View& view() { return frame.views.front(); }
    void look(const dvec3& eye, const dvec3& target, const Projection& projection = {});
    /// Where the ray through a pixel's centre meets the plane through the origin with that normal.
    [[nodiscard]] std::optional<vec3> point_on_plane(uvec2 pixel, uvec2 size, const vec3& normal = {0, 0, 1});
    /// The direction of that ray.
    [[nodiscard]] vec3 ray_through(uvec2 pixel, uvec2 size);

    /// Stills in linear floats, and in sRGB bytes.
    [[nodiscard]] Image render(uvec2 size = uvec2(64));
    [[nodiscard]] Image render_bytes(uvec2 size = uvec2(64));
    [[nodiscard]] Target make_target(uvec2 size = uvec2(64)) {
        return {resources, {size, PixelFormat::rgba32f}};
    }
    /// Draws and reads a target's next frame.
    [[nodiscard]] Image draw(Target& target);
    [[nodiscard]] std::uint64_t triangles_drawn(Target& target);

    /// Evenly spread, and the same on every run.
    [[nodiscard]] float random(float low = -1, float high = 1);
    [[nodiscard]] vec3 random_point(float low = -1, float high = 1);
    [[nodiscard]] quat random_rotation();

    /// Saves the picture for a person to look at, if TESSERA_TEST_PICTURES names a folder.
    Image keep(Image picture);

    Renderer renderer{{.device = device_desc()}};
    Resources& resources = renderer.resources();
    InstanceSet instances{resources};
    Frame frame;

private:
    std::uint32_t random_state_ = 1;
    int pictures_kept_ = 0;
};

} // namespace tessera::test
