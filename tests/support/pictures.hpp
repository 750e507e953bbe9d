#pragma once

#include "tessera/assets/image.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <optional>

/// Making and measuring images. Values are as Image::at() gives them.
namespace tessera::test {

inline constexpr vec4 red{1, 0, 0, 1};
inline constexpr vec4 green{0, 1, 0, 1};
inline constexpr vec4 blue{0, 0, 1, 1};
inline constexpr vec4 white{1, 1, 1, 1};
inline constexpr vec4 black{0, 0, 0, 1};
inline constexpr vec4 nothing{0, 0, 0, 0};

[[nodiscard]] Image paint(uvec2 size, const std::function<vec4(uvec2)>& color,
                          PixelFormat format = PixelFormat::rgba8);
/// One row of pixels.
[[nodiscard]] Image row_of(const std::vector<vec4>& colors, PixelFormat format = PixelFormat::rgba8);

[[nodiscard]] int count_pixels(const Image& image, const std::function<bool(uvec2, const vec4&)>& counts);
/// Pixels that are not wholly transparent.
[[nodiscard]] int count_covered(const Image& image);
/// Pixels in which some channel differs by more than `tolerance`.
[[nodiscard]] int count_different(const Image& a, const Image& b, float tolerance = 0);
/// The absolute difference, averaged over pixels and channels.
[[nodiscard]] float mean_difference(const Image& a, const Image& b);
[[nodiscard]] vec4 average(const Image& image);
[[nodiscard]] vec4 center_of(const Image& image);

/// The default tolerance allows for half floats and for rounding to bytes.
[[nodiscard]] testing::AssertionResult is_near(const vec4& actual, const vec4& expected,
                                               float tolerance = 0.005F);
[[nodiscard]] testing::AssertionResult is_near(const vec3& actual, const vec3& expected,
                                               float tolerance = 0.005F);
/// Whether all pixels but `allowed` are near what `expected` gives. Pixels for which it gives none are
/// skipped.
[[nodiscard]] testing::AssertionResult shows(const Image& image,
                                             const std::function<std::optional<vec4>(uvec2)>& expected,
                                             float tolerance = 0.005F, int allowed = 0);
[[nodiscard]] testing::AssertionResult is_all(const Image& image, const vec4& color,
                                              float tolerance = 0.005F);

} // namespace tessera::test
