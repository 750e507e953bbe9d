#include "queue/binning.hpp"

#include "tessera/core/parallel.hpp"

#include <algorithm>
#include <numeric>

namespace tessera::render {
namespace {

std::uint32_t options_for(const shader::Item& item, const shader::ItemPaint& paint) {
    const bool smoothed = paint.smoothed != shader::no_index && (item.paint & shader::item_exact) == 0;
    const std::uint32_t general = shader::item_slanted | (smoothed ? shader::item_minified : 0);
    return ((item.paint & general) != 0 ? shader::tiles_general : 0) | (smoothed ? 0 : shader::tiles_plain) |
           (paint.blend > shader::blend_premultiplied ? shader::tiles_blend_modes : 0);
}

bool has_area(const shader::Item& item) {
    const vec2 across = item.corners[1] - item.corners[0];
    const vec2 down = item.corners[3] - item.corners[0];
    return std::isnormal(across.x * down.y - across.y * down.x);
}

/// Writes the numbers from a position on, counted in numbers.
void store(std::span<std::byte> lists, std::size_t position, std::span<const std::uint32_t> numbers) {
    std::ranges::copy(std::as_bytes(numbers), lists.subspan(position * sizeof(std::uint32_t)).begin());
}

} // namespace

void Binner::Share::sort(std::span<const shader::Item> items, std::span<const shader::ItemPaint> paints,
                         const TileGrid& grid) {
    const Scissor whole(0, 0, grid.pixels);
    rows.resize(std::max<std::size_t>(rows.size(), grid.tiles().y));
    for (RowPart& row : rows) {
        row.spans.clear();
        row.entry_count = 0;
    }
    std::uint32_t needed = 0;
    for (const ItemRange& range : ranges) {
        for (std::uint32_t index = range.first; index < range.first + range.count; ++index) {
            const shader::Item item = finished(items[index]);
            const shader::ItemPaint& paint = paints[item.paint & shader::item_paint_mask];
            const auto& [a, b, c, d] = item.corners;
            const vec4 box =
                intersect(intersect(whole, paint.scissor), {glm::min(glm::min(a, b), glm::min(c, d)),
                                                            glm::max(glm::max(a, b), glm::max(c, d))});
            if (!(box.x < box.z && box.y < box.w) || !has_area(item)) {
                continue;
            }
            // The tiles of the first and the last pixel whose centre it may hold.
            const uvec2 first = uvec2(ivec2(vec2(box.x, box.y) + 0.499F)) >> grid.tile_shift;
            const uvec2 last = uvec2(ivec2(vec2(box.z, box.w) - 0.5F)) >> grid.tile_shift;
            for (std::uint32_t row = first.y; row <= last.y; ++row) {
                rows[row].spans.push_back(
                    {index, static_cast<std::uint16_t>(first.x), static_cast<std::uint16_t>(last.x)});
                rows[row].entry_count += last.x + 1 - first.x;
            }
            needed |= options_for(item, paint);
        }
    }
    options = needed;
}

void Binner::divide(std::span<const ItemRange> ranges) {
    constexpr std::size_t least_share = 3000;
    constexpr std::size_t most_shares = 32;
    std::size_t total = 0;
    for (const ItemRange& range : ranges) {
        total += range.count;
    }
    const std::size_t count = std::clamp<std::size_t>(total / least_share, 1, most_shares);
    share_pool_.resize(std::max(share_pool_.size(), count));
    shares_ = std::span(share_pool_).first(count);
    for (Share& share : shares_) {
        share.ranges.clear();
    }
    const std::size_t each = divide_up(total, count);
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
                                     std::span<const ItemRange> ranges, const TileGrid& grid) {
    tiles_ = grid.tiles();
    divide(ranges);
    parallel_for(shares_.size(), [&](std::size_t share) { shares_[share].sort(items, paints, grid); });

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
