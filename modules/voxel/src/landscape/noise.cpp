#include "landscape/noise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "landscape/noise.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tessera::voxel::HWY_NAMESPACE { // NOLINT(readability-identifier-naming)
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> floats;
constexpr hn::RebindToUnsigned<decltype(floats)> words;
constexpr hn::RebindToSigned<decltype(floats)> integers;
using Floats = hn::Vec<decltype(floats)>;
using Words = hn::Vec<decltype(words)>;

/// A point's place on one axis of the lattice.
struct Place {
    Words keys[2];     ///< of the lattice planes to either side
    Floats offsets[2]; ///< from them
    Floats weight;     ///< of the second
};

HWY_INLINE Place locate(Words position, int shift, std::uint32_t prime) {
    const Words cell = hn::Set(words, 1U << shift);
    const Floats offset =
        hn::ConvertTo(floats, hn::BitCast(integers, position & (cell - hn::Set(words, 1)))) *
        hn::Set(floats, 1.0F / static_cast<float>(1 << shift));
    return {{hn::ShiftRightSame(position, shift) * hn::Set(words, prime),
             hn::ShiftRightSame(position + cell, shift) * hn::Set(words, prime)},
            {offset, offset - hn::Set(floats, 1)},
            offset * offset * (hn::Set(floats, 3) - offset - offset)};
}

/// Interpolates over `axis` and those below it. A corner's gradient is taken from the bytes of its hash.
template <int axis, int axes>
HWY_INLINE Floats interpolate(const Place (&places)[axes], Words key, int corner) {
    if constexpr (axis < 0) {
        Words bits = (key ^ hn::ShiftRight<15>(key)) * hn::Set(words, 0x2C1B3C6DU);
        bits = (bits ^ hn::ShiftRight<13>(bits)) * hn::Set(words, 0x297A2D39U);
        Floats sum = hn::Zero(floats);
        HWY_UNROLL(3)
        for (int along = 0; along < axes; ++along, bits = hn::ShiftLeft<8>(bits)) {
            sum = sum + hn::ConvertTo(floats, hn::BitCast(integers, bits)) *
                            places[along].offsets[corner >> along & 1];
        }
        return sum;
    } else {
        const Floats low = interpolate<axis - 1>(places, key + places[axis].keys[0], corner);
        const Floats high = interpolate<axis - 1>(places, key + places[axis].keys[1], corner | 1 << axis);
        return low + (high - low) * places[axis].weight;
    }
}

/// Each octave is turned by an angle of the 3-4-5 triangle, which keeps positions whole and hides the
/// lattice.
HWY_INLINE Floats sample_octave(Words x, const Words* y, Words z, std::uint32_t seed, int shift) {
    const Words along = hn::Set(words, shift % 2 == 0 ? 4 : 3);
    const Words across = hn::Set(words, shift % 2 == 0 ? 3 : 4);
    const Place u = locate(x * along + z * across + hn::Set(words, seed), shift, 0x9E3779B1U);
    const Place v = locate(z * along - x * across + hn::Set(words, seed >> 11U), shift, 0x85EBCA6BU);
    const Floats unit = hn::Set(floats, 0x1p-30F);
    if (y == nullptr) {
        return interpolate<1, 2>({u, v}, hn::Set(words, seed), 0) * unit;
    }
    return interpolate<2, 3>(
               {u, v, locate(*y * hn::Set(words, 8) + hn::Set(words, seed >> 17U), shift, 0xC2B2AE35U)},
               hn::Set(words, seed), 0) *
           unit;
}

} // namespace

void sum_octaves(const Points& points, std::uint32_t seed, const Octaves& octaves, std::vector<float>& sums) {
    const auto load = [&](const std::vector<std::int32_t>& values, std::size_t first) {
        return hn::BitCast(words, hn::LoadN(integers, values.data() + first, sums.size() - first));
    };
    for (std::size_t first = 0; first < sums.size(); first += hn::Lanes(floats)) {
        const Words x = load(points.x, first);
        const Words y = points.y.empty() ? x : load(points.y, first);
        const Words z = load(points.z, first);
        Floats sum = hn::Zero(floats);
        Floats crest = hn::Set(floats, 1);
        float amplitude = 1;
        float total = 0;
        for (int octave = 0; octave < octaves.count; ++octave, amplitude *= octaves.gain) {
            Floats value = sample_octave(x, points.y.empty() ? nullptr : &y, z, hash(seed, ivec3(octave)),
                                         octaves.wavelength_shift - octave);
            if (octaves.ridged) { // finer ridges grow on the crests of coarser ones, and leave valleys smooth
                value = hn::Max(hn::Set(floats, 1) - hn::Abs(value), hn::Zero(floats));
                value = value * value * crest;
                crest = hn::Min(value * hn::Set(floats, 1.6F), hn::Set(floats, 1));
            }
            sum = sum + value * hn::Set(floats, amplitude);
            total += amplitude;
        }
        hn::StoreN(sum * hn::Set(floats, octaves.ridged ? 1 / total : 1), floats, sums.data() + first,
                   sums.size() - first);
    }
}

} // namespace tessera::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::voxel {

HWY_EXPORT(sum_octaves); // NOLINT(readability-identifier-naming)

std::vector<float> sample_noise(const Points& points, std::uint32_t seed, const Octaves& octaves) {
    std::vector<float> sums(points.x.size());
    HWY_DYNAMIC_DISPATCH(sum_octaves)(points, seed, octaves, sums);
    return sums;
}

} // namespace tessera::voxel
#endif
