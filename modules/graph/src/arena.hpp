#pragma once

#include <memory_resource>
#include <optional>
#include <vector>

namespace tessera::graph {

/// Memory for one frame. What a frame needed beyond the block comes from the heap, and the block then grows.
class Arena : public std::pmr::memory_resource {
public:
    Arena() { reset(); }

    /// Takes all memory back. Nothing may live in it any more.
    void reset() {
        next_.reset();
        if (used_ > block_.size()) {
            block_ = std::vector<std::byte>(2 * used_);
        }
        used_ = 0;
        next_.emplace(block_.data(), block_.size(), std::pmr::new_delete_resource());
    }

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        used_ += size + alignment;
        return next_->allocate(size, alignment);
    }
    void do_deallocate(void* /*place*/, std::size_t /*size*/, std::size_t /*alignment*/) override {}
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    std::vector<std::byte> block_ = std::vector<std::byte>(4096);
    std::size_t used_ = 0;
    std::optional<std::pmr::monotonic_buffer_resource> next_;
};

} // namespace tessera::graph
