#include "support/pictures.hpp"

#include <fmt/format.h>

namespace tessera::test {
namespace {

void for_each_pixel(uvec2 size, const std::function<void(uvec2)>& visit) {
    for (std::uint32_t y = 0; y < size.y; ++y) {
        for (std::uint32_t x = 0; x < size.x; ++x) {
            visit({x, y});
        }
    }
}

/// False for a NaN.
bool within(const vec4& a, const vec4& b, float tolerance) {
    return glm::all(glm::lessThanEqual(glm::abs(a - b), vec4(tolerance)));
}

std::string describe(const vec4& color) {
    return fmt::format("({:.5}, {:.5}, {:.5}, {:.5})", color.r, color.g, color.b, color.a);
}

} // namespace

Image paint(uvec2 size, const std::function<vec4(uvec2)>& color, PixelFormat format) {
    Image image = Image::blank(size, format);
    for_each_pixel(size, [&](uvec2 pixel) { image.set(pixel, color(pixel)); });
    return image;
}

Image row_of(const std::vector<vec4>& colors, PixelFormat format) {
    return paint({colors.size(), 1}, [&](uvec2 pixel) { return colors[pixel.x]; }, format);
}

int count_pixels(const Image& image, const std::function<bool(uvec2, const vec4&)>& counts) {
    int count = 0;
    for_each_pixel(image.size, [&](uvec2 pixel) { count += counts(pixel, image.at(pixel)) ? 1 : 0; });
    return count;
}

int count_covered(const Image& image) {
    return count_pixels(image, [](uvec2, const vec4& color) { return color.a > 0; });
}

int count_different(const Image& a, const Image& b, float tolerance) {
    const float rounding = tolerance * 1e-4F; // so that a difference of exactly n / 255 is within n / 255
    return count_pixels(
        a, [&](uvec2 pixel, const vec4& color) { return !within(color, b.at(pixel), tolerance + rounding); });
}

float mean_difference(const Image& a, const Image& b) {
    const auto difference = [&](uvec2 pixel) { return glm::abs(a.at(pixel) - b.at(pixel)); };
    return glm::dot(average(paint(a.size, difference, PixelFormat::rgba32f)), vec4(0.25F));
}

vec4 average(const Image& image) {
    glm::dvec4 sum(0);
    for_each_pixel(image.size, [&](uvec2 pixel) { sum += image.at(pixel); });
    return sum / static_cast<double>(image.size.x * image.size.y);
}

vec4 center_of(const Image& image) {
    return image.at(image.size / 2U);
}

testing::AssertionResult is_near(const vec4& actual, const vec4& expected, float tolerance) {
    return testing::AssertionResult(within(actual, expected, tolerance)) << fmt::format(
               "{} against the expected {}, within {}", describe(actual), describe(expected), tolerance);
}

testing::AssertionResult is_near(const vec3& actual, const vec3& expected, float tolerance) {
    return is_near(vec4(actual, 0), vec4(expected, 0), tolerance);
}

testing::AssertionResult shows(const Image& image, const std::function<std::optional<vec4>(uvec2)>& expected,
                               float tolerance, int allowed) {
    int compared = 0;
    int wrong = 0;
    std::string examples;
    for_each_pixel(image.size, [&](uvec2 pixel) {
        const std::optional<vec4> color = expected(pixel);
        compared += color ? 1 : 0;
        if (color && !within(image.at(pixel), *color, tolerance) && ++wrong <= 3) {
            examples += fmt::format("\n  at {},{}: {}, not {}", pixel.x, pixel.y, describe(image.at(pixel)),
                                    describe(*color));
        }
    });
    return testing::AssertionResult(compared > 0 && wrong <= allowed)
           << fmt::format("{} of {} pixels are off by over {}{}", wrong, compared, tolerance, examples);
}

testing::AssertionResult is_all(const Image& image, const vec4& color, float tolerance) {
    return shows(image, [&](uvec2) { return color; }, tolerance);
}

} // namespace tessera::test
