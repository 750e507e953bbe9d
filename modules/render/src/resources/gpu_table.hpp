#pragma once

#include "tessera/core/parallel.hpp"
#include "tessera/graph/graph.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace tessera::render {

/// An array that the CPU edits and the GPU reads. Only pages that changed are uploaded.
template <typename Item>
class GpuTable {
public:
    static constexpr std::size_t page_items = std::bit_floor(std::size_t{20'480} / sizeof(Item));

    explicit GpuTable(std::string name) : name_(std::move(name)) {}

    [[nodiscard]] std::size_t size() const { return items_.size(); }
    [[nodiscard]] const Item& operator[](std::size_t index) const { return items_[index]; }
    [[nodiscard]] const gpu::Buffer& buffer() const { return buffer_; }
    [[nodiscard]] std::size_t page_count() const { return dirty_pages_.size(); }
    [[nodiscard]] std::span<const Item> page(std::size_t index) const {
        return std::span(items_).subspan(index * page_items,
                                         std::min(page_items, size() - index * page_items));
    }

    /// Several threads may edit different items at once.
    Item& edit(std::size_t index) {
        raise_flag(dirty_pages_[index / page_items]);
        raise_flag(any_dirty_);
        return items_[index];
    }

    void grow_to(std::size_t count) {
        items_.resize(std::max(size(), count));
        dirty_pages_.resize(divide_up(size(), page_items));
    }

    /// For tables whose owner does not number the items itself.
    std::uint32_t allocate() {
        if (free_.empty()) {
            free_.push_back(static_cast<std::uint32_t>(size()));
            grow_to(size() + 1);
        }
        const std::uint32_t index = free_.back();
        free_.pop_back();
        edit(index) = {};
        return index;
    }
    void release(std::uint32_t index) { free_.push_back(index); }

    /// Adds the upload to `graph` and returns whether there was one. `visit` gets the number of each changed
    /// page, on any thread, while that page is in the cache anyway.
    bool flush(graph::Graph& graph, const std::function<void(std::size_t)>& visit = {}) {
        if (any_dirty_ == 0) {
            return false;
        }
        if (buffer_.size() < size() * sizeof(Item)) {
            buffer_ = gpu::Buffer(graph.device(), {name_, (size() + size() / 4 + page_items) * sizeof(Item)});
            std::ranges::fill(dirty_pages_, 1);
        }
        constexpr std::size_t page_bytes = page_items * sizeof(Item);
        std::vector<graph::ByteRange> ranges;
        for (std::size_t index = 0; index < page_count(); ++index) {
            if (dirty_pages_[index] != 0) {
                ranges.push_back({index * page_bytes, page(index).size_bytes()});
            }
        }
        const std::span<std::byte> staging = graph.upload(graph.import(buffer_), ranges);
        parallel_ranges(ranges.size(), 32, [&](std::size_t begin, std::size_t end) {
            for (std::size_t range = begin; range < end; ++range) {
                const std::size_t index = ranges[range].offset / page_bytes;
                std::memcpy(&staging[range * page_bytes], page(index).data(), ranges[range].size);
                if (visit) {
                    visit(index);
                }
            }
        });
        std::ranges::fill(dirty_pages_, 0);
        any_dirty_ = 0;
        return true;
    }

private:
    std::string name_;
    std::vector<Item> items_;
    std::vector<std::uint32_t> free_;
    std::vector<std::uint8_t> dirty_pages_;
    std::uint8_t any_dirty_ = 0;
    gpu::Buffer buffer_;
};

} // namespace tessera::render
