#include "queue/binning.hpp"

#include "tessera/core/parallel.hpp"

#include <algorithm>
#include <numeric>

namespace tessera::render {
namespace {

std::uint32_t options_for(const FinishedItem& item, const shader::ItemPaint& paint) {
    const bool smoothed = paint.smoothed != shader::no_index && (item.paint & shader::item_exact) == 0;
    const std::uint32_t general = shader::item_slanted | (smoothed ? shader::item_minified : 0);
    return ((item.paint & general) != 0 ? shader::tiles_general : 0) | (smoothed ? 0 : shader::tiles_plain) |
           (paint.blend > shader::blend_premultiplied ? shader::tiles_blend_modes : 0);
}

using Pixels [[gnu::vector_size(16)]] = std::int32_t;

/// Boxes are their top left and their bottom right. This is the item's, within two others.
PointPair box_of(const FinishedItem& item, PointPair scissor, PointPair picture) {
    const auto least = [](PointPair a, PointPair b) { return a < b ? a : b; };
    const auto most = [](PointPair a, PointPair b) { return a > b ? a : b; };
    const auto& [a, b] = item.corners;
    // With the bottom right negated, one operation serves both corners.
    constexpr PointPair flip{1, 1, -1, -1};
    const PointPair low = least(a, b);
    const PointPair high = -most(a, b);
    const PointPair own =
        least(__builtin_shufflevector(low, high, 0, 1, 4, 5), __builtin_shufflevector(low, high, 2, 3, 6, 7));
    return most(most(scissor * flip, picture * flip), own) * flip;
}

bool has_area(const FinishedItem& item) {
    const auto& [a, b] = item.corners;
    return std::isnormal((a[2] - a[0]) * (b[3] - a[1]) - (a[3] - a[1]) * (b[2] - a[0]));
}

/// Writes the numbers from a position on, counted in numbers.
void store(std::span<std::byte> lists, std::size_t position, std::span<const std::uint32_t> numbers) {
    std::ranges::copy(std::as_bytes(numbers), lists.subspan(position * sizeof(std::uint32_t)).begin());
}

} // namespace

void Binner::Share::sort(std::span<const shader::Item> items, std::span<const shader::ItemPaint> paints,
                         const TileGrid& grid, std::span<std::byte> run) {
    const auto whole = std::bit_cast<PointPair>(Scissor(0, 0, grid.pixels));
    const uvec2 shift = grid.tile_shift;
    rows.resize(std::max<std::size_t>(rows.size(), grid.tiles().y));
    for (RowPart& row : rows) {
        row.spans.clear();
        row.entry_count = 0;
    }
    std::uint32_t needed = 0;
    std::uint32_t next_place = first_place;
    for (const ItemRange& range : ranges) {
        for (const shader::Item& recorded : items.subspan(range.first, range.count)) {
            const std::uint32_t place = next_place++;
            const FinishedItem item = write_finished(recorded, &run[place * sizeof recorded]);
            const shader::ItemPaint& paint = paints[item.paint & shader::item_paint_mask];
            const PointPair box = box_of(item, std::bit_cast<PointPair>(paint.scissor), whole);
            if (!(box[0] < box[2] && box[1] < box[3]) || !has_area(item)) {
                continue;
            }
            // The first and the last pixel whose centre it may hold.
            const Pixels pixels =
                __builtin_convertvector(box + PointPair{0.499F, 0.499F, -0.5F, -0.5F}, Pixels);
            const Span span{place, static_cast<std::uint16_t>(pixels[0] >> shift.x),
                            static_cast<std::uint16_t>(pixels[2] >> shift.x)};
            for (std::int32_t row = pixels[1] >> shift.y; row <= pixels[3] >> shift.y; ++row) {
                rows[row].spans.push_back(span);
                rows[row].entry_count += span.last_column + 1 - span.first_column;
            }
            needed |= options_for(item, paint);
        }
    }
    options = needed;
}

void Binner::divide(std::span<const ItemRange> ranges) {
    constexpr std::size_t worth_waking_threads = 6000;
    constexpr std::size_t least_share = 1000;
    constexpr std::size_t most_shares = 32;
    const std::size_t total = count_items(ranges);
    const std::size_t count = total < worth_waking_threads ? 1 : std::min(total / least_share, most_shares);
    share_pool_.resize(std::max(share_pool_.size(), count));
    shares_ = std::span(share_pool_).first(count);
    const std::size_t each = divide_up(total, count);
    for (std::size_t index = 0; index < count; ++index) {
        shares_[index].ranges.clear();
        shares_[index].first_place = static_cast<std::uint32_t>(index * each);
    }
    std::size_t given = 0;
    for (ItemRange range : ranges) {
        while (range.count > 0) {
            const auto taken =
                static_cast<std::uint32_t>(std::min<std::size_t>(range.count, each - given % each));
            shares_[given / each].ranges.push_back({range.first, taken});
            range = {range.first + taken, range.count - taken};
            given += taken;
        }
    }
}

Binner::Needs Binner::sort_into_rows(std::span<const shader::Item> items,
                                     std::span<const shader::ItemPaint> paints,
                                     std::span<const ItemRange> ranges, const TileGrid& grid,
                                     std::span<std::byte> run) {
    tiles_ = grid.tiles();
    divide(ranges);
    parallel_for(shares_.size(), [&](std::size_t share) { shares_[share].sort(items, paints, grid, run); });

    rows_.resize(std::max<std::size_t>(rows_.size(), tiles_.y));
    Needs needs;
    std::size_t next = std::size_t{tiles_.x} * tiles_.y + 1;
    for (std::uint32_t row = 0; row < tiles_.y; ++row) {
        rows_[row].start = next;
        for (const Share& share : shares_) {
            next += share.rows[row].entry_count;
            needs.options |= share.options;
        }
        rows_[row].end = next;
    }
    if (constexpr std::size_t max_entries = 1U << 28U; next > max_entries) {
        throw Error(
            "one batch of 2D covers more than 2^28 tiles in all; draw less, or split it into named groups");
    }
    needs.list_bytes = next * sizeof(std::uint32_t);
    needs.is_sparse = next < std::size_t{3} * tiles_.x * tiles_.y; // under two entries a tile
    return needs;
}

/// Sorts in memory of its own, because staging memory is fast only when it is written in order.
void Binner::write_row(std::size_t index, std::span<std::byte> lists) {
    Row& row = rows_[index];
    // Each span adds one to the count at its first column, and takes it away after its last.
    row.cursors.assign(tiles_.x + 1, 0);
    for (const Share& share : shares_) {
        for (const Span span : share.rows[index].spans) {
            ++row.cursors[span.first_column];
            --row.cursors[span.last_column + 1];
        }
    }
    std::inclusive_scan(row.cursors.begin(), row.cursors.end(), row.cursors.begin());
    const auto start = static_cast<std::uint32_t>(row.start);
    std::exclusive_scan(row.cursors.begin(), row.cursors.end(), row.cursors.begin(), start);
    store(lists, index * tiles_.x, std::span(row.cursors).first(tiles_.x + (index + 1 == tiles_.y ? 1 : 0)));

    row.entries.resize(row.end - row.start);
    for (const Share& share : shares_) {
        for (const Span span : share.rows[index].spans) {
            for (std::uint32_t column = span.first_column; column <= span.last_column; ++column) {
                row.entries[row.cursors[column]++ - start] = span.item;
            }
        }
    }
    store(lists, row.start, row.entries);
}

void Binner::write_lists(std::span<std::byte> lists) {
    parallel_ranges(tiles_.y, shares_.size() > 1 ? 1 : tiles_.y, [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row) {
            write_row(row, lists);
        }
    });
}

} // namespace tessera::render
