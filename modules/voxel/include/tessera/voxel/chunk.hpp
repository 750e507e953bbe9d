#pragma once

#include "tessera/voxel/grid.hpp"

#include <algorithm>
#include <concepts>
#include <vector>

namespace tessera::voxel {

/// A cube of `Side`^3 values, stored as rows along x. Rows of one value are shared, so a uniform chunk holds
/// a single row, and terrain about a quarter of them. Positions must lie in [0, Side).
template <std::regular Value, int Side>
    requires(Side > 0 && Side <= 128)
class Chunk {
public:
    using Row = std::array<Value, Side>;
    static constexpr int side = Side;
    static constexpr Box box{ivec3(0), ivec3(Side)};

    explicit Chunk(const Value& value = {}) : rows_(1) { rows_.front().fill(value); }

    [[nodiscard]] const Value& operator[](ivec3 position) const {
        return row(position.y, position.z)[position.x];
    }
    void set(ivec3 position, const Value& value) {
        if ((*this)[position] != value) {
            edit_row(position.y, position.z)[position.x] = value;
        }
    }

    /// These references last until the next change to another row.
    [[nodiscard]] const Row& row(int y, int z) const {
        return rows_[places_.empty() ? 0 : places_[y * Side + z]];
    }
    [[nodiscard]] Row& edit_row(int y, int z) {
        places_.resize(row_count);
        std::uint16_t& place = places_[y * Side + z];
        if (place < shared_count_) {
            rows_.push_back(rows_[place]);
            place = static_cast<std::uint16_t>(rows_.size() - 1);
        }
        return rows_[place];
    }

    /// Calls `visit(position, value)` in cache order.
    template <typename Visit>
    void for_each(Visit&& visit) const {
        for_each_cell(box, [&](ivec3 position) { visit(position, (*this)[position]); });
    }

    /// Shares the rows that edits have left uniform, and frees spare memory.
    void compact();
    /// Exact after compact().
    [[nodiscard]] bool is_uniform() const { return places_.empty(); }
    [[nodiscard]] std::size_t bytes() const {
        return sizeof(*this) + rows_.capacity() * sizeof(Row) + places_.capacity() * sizeof(std::uint16_t);
    }

    bool operator==(const Chunk& other) const {
        for (int index = 0; index < row_count; ++index) {
            if (row(index / Side, index % Side) != other.row(index / Side, index % Side)) {
                return false;
            }
        }
        return true;
    }

private:
    static constexpr int row_count = Side * Side;
    /// Keeps the search for a shared row short.
    static constexpr std::size_t max_shared = 32;

    std::vector<Row> rows_;             ///< the shared ones first
    std::vector<std::uint16_t> places_; ///< of each row in `rows_`; empty if the chunk is uniform
    std::size_t shared_count_ = 1;
};

template <std::regular Value, int Side>
    requires(Side > 0 && Side <= 128)
void Chunk<Value, Side>::compact() {
    std::vector<Row> rows;
    std::vector<std::uint16_t*> unshared;
    for (std::uint16_t& place : places_) {
        const Row& old = rows_[place];
        const bool uniform = place < shared_count_ || std::equal(old.begin() + 1, old.end(), old.begin());
        const auto twin =
            std::ranges::find(rows, old.front(), [](const Row& other) { return other.front(); });
        if (!uniform || (twin == rows.end() && rows.size() == max_shared)) {
            unshared.push_back(&place);
            continue;
        }
        place = static_cast<std::uint16_t>(twin - rows.begin());
        if (place == rows.size()) {
            rows.push_back(old);
        }
    }
    if (places_.empty()) {
        return;
    }
    shared_count_ = rows.size();
    rows.reserve(rows.size() + unshared.size());
    for (std::uint16_t* place : unshared) {
        rows.push_back(rows_[*place]);
        *place = static_cast<std::uint16_t>(rows.size() - 1);
    }
    rows_ = std::move(rows);
    if (rows_.size() == 1 && shared_count_ == 1) {
        places_ = std::vector<std::uint16_t>();
    }
}

} // namespace tessera::voxel
