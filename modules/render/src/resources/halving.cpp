#include "resources/halving.hpp"

#include "tessera/core/parallel.hpp"

#include <algorithm>
#include <array>

namespace tessera::render {
namespace {

/// Between sRGB and linear light in 16 bits.
class SrgbTables {
public:
    SrgbTables() {
        const auto decode = [](float step) { return srgb_to_linear(vec3(step / 255)).x; };
        std::size_t filled = 0;
        for (std::size_t step = 0; step < linear_.size(); ++step) {
            linear_[step] = static_cast<std::uint16_t>(std::lround(decode(static_cast<float>(step)) * 65535));
            const float up_to = decode(static_cast<float>(step) + 0.5F) * static_cast<float>(encoded_.size());
            for (; filled < encoded_.size() && static_cast<float>(filled) + 0.5F < up_to; ++filled) {
                encoded_[filled] = static_cast<std::uint8_t>(step);
            }
        }
    }

    [[nodiscard]] std::uint8_t mean(std::uint8_t a, std::uint8_t b, std::uint8_t c, std::uint8_t d) const {
        return encoded_[(linear_[a] + linear_[b] + linear_[c] + linear_[d]) >> 4U];
    }

private:
    std::array<std::uint16_t, 256> linear_{};
    std::array<std::uint8_t, 16384> encoded_{}; ///< fine enough for a fifth of the darkest step
};

void halve_row(const std::uint8_t* upper, const std::uint8_t* lower, const SrgbTables* tables,
               std::span<std::uint8_t> target) {
    for (std::size_t at = 0; at < target.size(); at += 4, upper += 8, lower += 8) {
        std::array<std::uint8_t, 4> texel{};
        for (std::size_t channel = 0; channel < 4; ++channel) {
            const std::size_t right = channel + 4;
            texel[channel] =
                tables != nullptr && channel < 3
                    ? tables->mean(upper[channel], upper[right], lower[channel], lower[right])
                    : static_cast<std::uint8_t>(
                          (upper[channel] + upper[right] + lower[channel] + lower[right] + 2) >> 2U);
        }
        std::ranges::copy(texel, &target[at]);
    }
}

} // namespace

void halve(std::span<const std::byte> source, uvec2 source_size, ColorSpace color_space,
           std::span<std::byte> target) {
    static const SrgbTables srgb;
    const std::size_t row_bytes = std::size_t{source_size.x} * 2;
    const auto* from = reinterpret_cast<const std::uint8_t*>(source.data());
    auto* to = reinterpret_cast<std::uint8_t*>(target.data());
    parallel_ranges(source_size.y / 2, divide_up(std::size_t{1} << 17U, row_bytes),
                    [&](std::size_t begin, std::size_t end) {
                        for (std::size_t row = begin; row < end; ++row) {
                            const std::uint8_t* upper = from + 4 * row * row_bytes;
                            halve_row(upper, upper + 2 * row_bytes,
                                      color_space == ColorSpace::srgb ? &srgb : nullptr,
                                      {to + row * row_bytes, row_bytes});
                        }
                    });
}

} // namespace tessera::render
