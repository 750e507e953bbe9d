// Greedy meshing on bit masks. A slice's faces form runs along their rows, and a run grows a quad downwards
// for as long as the next row has the very same one. Carries find those runs for a whole vector of rows at
// once.

#include "tessera/voxel/greedy.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "meshing/greedy.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include <bit>
#include <utility>

HWY_BEFORE_NAMESPACE();
namespace tessera::voxel::HWY_NAMESPACE { // NOLINT(readability-identifier-naming)
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::uint32_t;

constexpr int row_count = chunk_side * chunk_side;
constexpr hn::CappedTag<uint32_t, 16> words;
constexpr int word_lanes = static_cast<int>(hn::MaxLanes(words));

/// A bit for each cell, as [slice][row] with the bits along a quad's width. Reading may overrun by a vector.
class Bits {
public:
    [[nodiscard]] uint32_t* data() { return &words_[margin]; }
    [[nodiscard]] const uint32_t* data() const { return &words_[margin]; }

private:
    static constexpr int margin = 16;
    alignas(64) std::array<uint32_t, row_count + 2 * margin> words_{};
};

/// What the quads that face along one axis are made from.
struct AxisBits {
    std::array<Bits, 2> faces; ///< negative and positive
    Bits like_left;            ///< the block is the same as that of the bit before
    Bits like_above;           ///< and as that of the row before
};

/// A bit for each of a row's blocks that equals the one `step` further on.
HWY_INLINE uint32_t compare_row(const BlockId* row, int step) {
    const hn::CappedTag<BlockId, chunk_side> ids;
    uint32_t equal = 0;
    for (std::size_t x = 0; x < chunk_side; x += hn::Lanes(ids)) {
        const auto same = hn::Eq(hn::LoadU(ids, row + x), hn::LoadU(ids, row + x + step));
        equal |= static_cast<uint32_t>(hn::BitsFromMask(ids, same)) << x;
    }
    return equal;
}

/// For one layer, a bit for each row that has a block with a neighbour that is not opaque.
HWY_INLINE uint32_t find_exposed_rows(const Occupancy& occupancy, int y) {
    const hn::CappedTag<std::uint64_t, 8> rows;
    uint32_t exposed = 0;
    for (int z = 0; z < chunk_side; z += static_cast<int>(hn::Lanes(rows))) {
        const std::uint64_t* opaque = &occupancy.opaque[padded_row(y, z)];
        const auto own = hn::LoadU(rows, opaque);
        const auto buried = hn::ShiftLeft<1>(own) & hn::ShiftRight<1>(own) & hn::LoadU(rows, opaque - 1) &
                            hn::LoadU(rows, opaque + 1) & hn::LoadU(rows, opaque - padded_side) &
                            hn::LoadU(rows, opaque + padded_side);
        const auto open = hn::AndNot(buried, hn::LoadU(rows, &occupancy.present[padded_row(y, z)]));
        exposed |= static_cast<uint32_t>(
                       hn::BitsFromMask(rows, hn::Ne(open & hn::Set(rows, 0x1FFFFFFFEULL), hn::Zero(rows))))
                   << z;
    }
    return exposed;
}

/// The x axis's bits are left as [z][y] with bits along x, to be transposed.
template <bool all_opaque>
HWY_INLINE void find_faces(const Padded<BlockId>& blocks, const Occupancy& occupancy, int y, int z,
                           std::array<AxisBits, 3>& axes) {
    const int row = padded_row(y, z);
    const BlockId* first = &blocks[row * padded_side + 1];
    const auto present = static_cast<uint32_t>(occupancy.present[row] >> 1U);
    const std::array places{z * chunk_side + y, y * chunk_side + z, z * chunk_side + y};
    constexpr std::array row_steps{0, padded_side, 1};
    std::array<uint32_t, 3> like_previous{};
    HWY_UNROLL(6)
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        const int sign = face % 2 * 2 - 1;
        // An opaque block's twin hides its face anyway.
        const uint32_t like =
            sign > 0 && all_opaque
                ? 0
                : compare_row(first, sign * (axis == 0 ? 1 : row_steps[axis] * padded_side));
        const auto hidden = static_cast<uint32_t>(occupancy.opaque[row + sign * row_steps[axis]] >>
                                                  (axis == 0 ? 1 + sign : 1));
        axes[axis].faces[face % 2].data()[places[axis]] = present & ~(hidden | like);
        like_previous[axis] = sign < 0 ? like : like_previous[axis];
    }
    // No quad goes on from the last row of one slice to the first of the next.
    like_previous[1] = y == 0 ? 0 : like_previous[1];
    like_previous[2] = z == 0 ? 0 : like_previous[2];
    HWY_UNROLL(3)
    for (int axis = 0; axis < 3; ++axis) {
        axes[axis].like_left.data()[places[axis]] = like_previous[width_axis(all_faces[2 * axis])];
        axes[axis].like_above.data()[places[axis]] = like_previous[height_axis(all_faces[2 * axis])];
    }
}

template <int distance, typename Vector>
HWY_INLINE void swap_blocks(Vector (&rows)[chunk_side], uint32_t mask) {
    HWY_UNROLL(32)
    for (int row = 0; row < chunk_side; ++row) {
        if ((row & distance) == 0) {
            const Vector swapped =
                (hn::ShiftRight<distance>(rows[row]) ^ rows[row + distance]) & hn::Set(words, mask);
            rows[row + distance] = rows[row + distance] ^ swapped;
            rows[row] = rows[row] ^ hn::ShiftLeft<distance>(swapped);
        }
    }
}

/// Exchanges slices with bits, for one vector of rows (Warren, "Hacker's Delight", section 7-3).
HWY_NOINLINE void transpose(uint32_t* first) {
    hn::Vec<decltype(words)> rows[chunk_side];
    HWY_UNROLL(32)
    for (int row = 0; row < chunk_side; ++row) {
        rows[row] = hn::Load(words, first + row * chunk_side);
    }
    swap_blocks<16>(rows, 0x0000FFFF);
    swap_blocks<8>(rows, 0x00FF00FF);
    swap_blocks<4>(rows, 0x0F0F0F0F);
    swap_blocks<2>(rows, 0x33333333);
    swap_blocks<1>(rows, 0x55555555);
    HWY_UNROLL(32)
    for (int row = 0; row < chunk_side; ++row) {
        hn::Store(rows[row], words, first + row * chunk_side);
    }
}

/// The runs of one direction's faces. A run is known by its last bit.
struct Runs {
    Bits continued; ///< those that the row before has too
    // For each row in which quads begin:
    std::array<uint32_t, row_count + word_lanes> rows;
    std::array<uint32_t, row_count + word_lanes> begun;
    std::array<uint32_t, row_count + word_lanes> first_bits;
    std::size_t count = 0;
};

/// `vectors` has a bit for each vector of a slice's rows, and `slices` one for each slice, that may hold
/// faces.
HWY_INLINE void find_runs(const uint32_t* faces, const AxisBits& axis, uint32_t slices, uint32_t vectors,
                          Runs& runs) {
    const auto links = [&](auto face, int row) {
        return face & hn::ShiftLeft<1>(face) & hn::LoadU(words, axis.like_left.data() + row);
    };

    std::size_t count = 0;
    for (; slices != 0; slices &= slices - 1) {
        for (uint32_t left = vectors; left != 0; left &= left - 1) {
            const int row = std::countr_zero(slices) * chunk_side + std::countr_zero(left);
            const auto face = hn::Load(words, faces + row);
            const auto above = hn::LoadU(words, faces + row - 1);
            const auto link = links(face, row);
            const auto firsts = hn::AndNot(link, face);
            const auto lasts = hn::AndNot(hn::ShiftRight<1>(link), face);
            const auto unlike = link ^ links(above, row - 1);
            const auto matching = hn::AndNot(unlike | hn::ShiftRight<1>(unlike),
                                             face & above & hn::Load(words, axis.like_above.data() + row));
            // A carry from a run's first bit reaches its last only if all between them match.
            const auto continued = (firsts + hn::AndNot(lasts, matching)) & lasts & matching;
            const auto begun = hn::AndNot(continued, lasts);
            const auto wanted = hn::Ne(begun, hn::Zero(words));
            hn::Store(continued, words, runs.continued.data() + row);
            hn::StoreU(hn::Compress(hn::Iota(words, row), wanted), words, &runs.rows[count]);
            hn::StoreU(hn::Compress(begun, wanted), words, &runs.begun[count]);
            hn::StoreU(hn::Compress(firsts, wanted), words, &runs.first_bits[count]);
            count += hn::CountTrue(words, wanted);
        }
    }
    runs.count = count;
    hn::StoreU(hn::Zero(words), words, &runs.begun[count]);
}

HWY_INLINE int measure_height(const uint32_t* continued, uint32_t bit) {
    for (int height = 1;; height += word_lanes) {
        const auto ended =
            hn::Eq(hn::LoadU(words, continued + height) & hn::Set(words, bit), hn::Zero(words));
        if (const std::uint64_t bits = hn::BitsFromMask(words, ended); HWY_LIKELY(bits != 0)) {
            return height + std::countr_zero(bits);
        }
    }
}

/// Quads that lack only their heights and blocks.
struct Sketches {
    static constexpr std::size_t batch = 512;
    using Words = std::array<uint32_t, batch + (chunk_side + 1) * word_lanes>;

    Words places; ///< the first four bytes of a Quad
    Words shapes; ///< bytes: the width, the run's last bit, and two for the row
    Words blocks; ///< padded indices
    std::size_t count = 0;
};

/// Takes a run from each of a vector of rows, until all are empty.
template <int axis>
HWY_INLINE void sketch_quads(const Runs& runs, std::size_t entry, Face face, Sketches& sketches) {
    const auto all = [](int value) { return hn::Set(words, static_cast<uint32_t>(value)); };
    const auto row = hn::LoadU(words, &runs.rows[entry]);
    const auto first_bits = hn::LoadU(words, &runs.first_bits[entry]);
    hn::Vec<decltype(words)> cell[3];
    cell[axis] = hn::ShiftRight<chunk_shift>(row);
    cell[height_axis(all_faces[2 * axis])] = row & all(chunk_side - 1);
    std::size_t count = sketches.count;
    for (auto begun = hn::LoadU(words, &runs.begun[entry]); !hn::AllTrue(words, hn::Eq(begun, all(0)));) {
        const auto wanted = hn::Ne(begun, all(0));
        const auto up_to_last = begun ^ (begun - all(1));
        const auto last = hn::HighestSetBitIndex(up_to_last);
        const auto first = cell[width_axis(all_faces[2 * axis])] =
            hn::HighestSetBitIndex(first_bits & up_to_last);
        const auto keep = [&](auto values, Sketches::Words& list) {
            hn::StoreU(hn::Compress(values, wanted), words, &list[count]);
        };
        keep(cell[0] | hn::ShiftLeft<8>(cell[1]) | hn::ShiftLeft<16>(cell[2]) | all(index_of(face) << 24),
             sketches.places);
        keep((last - first + all(1)) | hn::ShiftLeft<8>(last) | hn::ShiftLeft<16>(row), sketches.shapes);
        keep((cell[1] * all(padded_side) + cell[2]) * all(padded_side) + cell[0] +
                 all(padded_index(ivec3(0))),
             sketches.blocks);
        count += hn::CountTrue(words, wanted);
        begun = hn::AndNot(up_to_last, begun);
    }
    sketches.count = count;
}

HWY_INLINE void finish_quads(const Padded<BlockId>& blocks, const Runs& runs, Sketches& sketches,
                             std::vector<Quad>& quads) {
    static_assert(std::endian::native == std::endian::little);
    const std::size_t count = std::exchange(sketches.count, 0);
    quads.resize(quads.size() + count);
    Quad* const first = quads.data() + quads.size() - count;
    for (std::size_t index = 0; index < count; ++index) {
        const uint32_t shape = sketches.shapes[index];
        const uint32_t height =
            measure_height(runs.continued.data() + (shape >> 16U), 1U << (shape >> 8U & 31U));
        const std::uint64_t rest =
            (shape & 0xFFU) | height << 8U | uint32_t{blocks[sketches.blocks[index]]} << 16U;
        first[index] = std::bit_cast<Quad>(sketches.places[index] | rest << 32U);
    }
}

/// A bit at the start of each vector's worth of bits that has any set.
HWY_INLINE uint32_t vectors_of(uint32_t rows) {
    uint32_t vectors = 0;
    for (int first = 0; first < chunk_side; first += word_lanes) {
        vectors |= (rows >> first & ((1U << word_lanes) - 1)) != 0 ? 1U << first : 0;
    }
    return vectors;
}

template <int axis>
HWY_INLINE void mesh_axis(const Padded<BlockId>& blocks, const AxisBits& bits, uint32_t layers,
                          std::vector<Quad>& quads) {
    Runs runs;
    Sketches sketches;
    for (int side = 0; side < 2; ++side) {
        find_runs(bits.faces[side].data(), bits, axis == 1 ? layers : ~0U,
                  vectors_of(axis == 1 ? ~0U : layers), runs);
        for (std::size_t entry = 0; entry < runs.count; entry += word_lanes) {
            sketch_quads<axis>(runs, entry, all_faces[2 * axis + side], sketches);
            if (sketches.count > Sketches::batch || entry + word_lanes >= runs.count) {
                finish_quads(blocks, runs, sketches, quads);
            }
        }
    }
}

} // namespace

void mesh(const Padded<BlockId>& blocks, const Occupancy& occupancy, std::vector<Quad>& quads) {
    std::array<AxisBits, 3> axes;
    uint32_t layers = 0;
    for (int y = 0; y < chunk_side; ++y) {
        uint32_t rows = find_exposed_rows(occupancy, y);
        layers |= rows != 0 ? 1U << y : 0;
        for (; rows != 0; rows &= rows - 1) {
            const int z = std::countr_zero(rows);
            const bool all_opaque = occupancy.present[padded_row(y, z)] == occupancy.opaque[padded_row(y, z)];
            all_opaque ? find_faces<true>(blocks, occupancy, y, z, axes)
                       : find_faces<false>(blocks, occupancy, y, z, axes);
        }
    }
    for (uint32_t left = vectors_of(layers); left != 0; left &= left - 1) {
        for (Bits* bits :
             {axes[0].faces.data(), &axes[0].faces[1], &axes[0].like_left, &axes[0].like_above}) {
            transpose(bits->data() + std::countr_zero(left));
        }
    }
    mesh_axis<0>(blocks, axes[0], layers, quads);
    mesh_axis<1>(blocks, axes[1], layers, quads);
    mesh_axis<2>(blocks, axes[2], layers, quads);
}

/// Rows hold few kinds of block, so it takes one kind at a time.
void survey(const Padded<BlockId>& blocks, std::span<const std::uint8_t> is_opaque, Occupancy& occupancy) {
    const hn::CappedTag<BlockId, chunk_side> ids;
    for (std::size_t row = 0; row < occupancy.present.size(); ++row) {
        const BlockId* first = &blocks[row * padded_side];
        std::uint64_t present = 0;
        std::uint64_t opaque = 0;
        for (std::uint64_t left = (1ULL << padded_side) - 1; left != 0;) {
            const BlockId block = first[std::countr_zero(left)];
            std::uint64_t cells = (first[chunk_side] == block ? 1ULL << chunk_side : 0) |
                                  (first[chunk_side + 1] == block ? 2ULL << chunk_side : 0);
            for (std::size_t x = 0; x < chunk_side; x += hn::Lanes(ids)) {
                cells |= hn::BitsFromMask(ids, hn::Eq(hn::LoadU(ids, first + x), hn::Set(ids, block))) << x;
            }
            present |= block != air ? cells : 0;
            opaque |= is_opaque[block] != 0 ? cells : 0;
            left &= ~cells;
        }
        occupancy.present[row] = present;
        occupancy.opaque[row] = opaque;
    }
}

} // namespace tessera::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::voxel {

HWY_EXPORT(mesh);   // NOLINT(readability-identifier-naming)
HWY_EXPORT(survey); // NOLINT(readability-identifier-naming)

Occupancy find_occupancy(const Padded<BlockId>& blocks, std::span<const std::uint8_t> is_opaque) {
    Occupancy occupancy;
    HWY_DYNAMIC_DISPATCH(survey)(blocks, is_opaque, occupancy);
    return occupancy;
}

void append_greedy_quads(const Padded<BlockId>& blocks, const Occupancy& occupancy,
                         std::vector<Quad>& quads) {
    HWY_DYNAMIC_DISPATCH(mesh)(blocks, occupancy, quads);
}

} // namespace tessera::voxel
#endif
