#pragma once

#include "queue/recording.hpp"

namespace tessera::render {

struct TileGrid {
    uvec2 pixels{0};
    uvec2 tile_shift{0}; ///< a tile's sides, as powers of two

    [[nodiscard]] uvec2 tiles() const { return divide_up(pixels, uvec2(1) << tile_shift); }
};

/// Lists the items that touch each tile, in drawing order: first by row and then by column, so that no two
/// threads write to one cache line. On the host the lists are sized exactly and cannot overflow, and a
/// software driver is spared its slow atomics.
class Binner {
public:
    struct Needs {
        std::size_t list_bytes = 0;
        bool is_sparse = false;    ///< many tiles are likely to be empty
        std::uint32_t options = 0; ///< of the tile kernel
    };

    /// Also copies the items of the ranges, finished, into `run`. The lists name them by their places there.
    [[nodiscard]] Needs sort_into_rows(std::span<const shader::Item> items,
                                       std::span<const shader::ItemPaint> paints,
                                       std::span<const ItemRange> ranges, const TileGrid& grid,
                                       std::span<std::byte> run);
    /// Then writes the lists as the tile kernel reads them.
    void write_lists(std::span<std::byte> lists);

private:
    struct Span {
        std::uint32_t item;
        std::uint16_t first_column;
        std::uint16_t last_column;
    };

    struct RowPart {
        std::vector<Span> spans;
        std::size_t entry_count = 0;
    };

    /// A stretch of the run, which one thread sorts.
    struct Share {
        std::vector<ItemRange> ranges;
        std::uint32_t first_place = 0; ///< in the run
        std::vector<RowPart> rows;
        std::uint32_t options = 0;

        void sort(std::span<const shader::Item> items, std::span<const shader::ItemPaint> paints,
                  const TileGrid& grid, std::span<std::byte> run);
    };

    struct Row {
        std::size_t start = 0; ///< in the lists
        std::size_t end = 0;
        std::vector<std::uint32_t> cursors;
        std::vector<std::uint32_t> entries;
    };

    void divide(std::span<const ItemRange> ranges);
    void write_row(std::size_t index, std::span<std::byte> lists);

    uvec2 tiles_{0};
    std::vector<Share> share_pool_;
    std::span<Share> shares_;
    std::vector<Row> rows_;
};

} // namespace tessera::render
