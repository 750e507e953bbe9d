#include "queue/recording.hpp"

#include <fmt/format.h>

namespace tessera {
namespace {

void check_range(std::size_t position, std::size_t count, std::size_t size) {
    if (position > size || count > size - position) {
        throw Error(fmt::format("position {} is out of range in a batch of {} quads", position, size));
    }
}

} // namespace

void QuadBatch::Impl::mark_changed(std::size_t first, std::size_t end) {
    first_changed = first_changed < changed_end ? std::min(first_changed, first) : first;
    changed_end = std::min(std::max(changed_end, end), items.size());
}

QuadBatch::QuadBatch() : impl_(std::make_unique<Impl>()) {}

QuadBatch::~QuadBatch() = default;

void QuadBatch::insert(std::size_t position, const Quad& quad) {
    check_range(position, 0, size());
    render::set_quad(*impl_->items.emplace(impl_->items.begin() + static_cast<std::ptrdiff_t>(position)),
                     quad);
    impl_->mark_changed(position, size());
}

void QuadBatch::update(std::size_t position, const Quad& quad) {
    check_range(position, 1, size());
    render::set_quad(impl_->items[position], quad);
    impl_->mark_changed(position, position + 1);
}

void QuadBatch::remove(std::size_t position, std::size_t count) {
    check_range(position, count, size());
    const auto first = impl_->items.begin() + static_cast<std::ptrdiff_t>(position);
    impl_->items.erase(first, first + static_cast<std::ptrdiff_t>(count));
    impl_->mark_changed(position, size());
}

std::size_t QuadBatch::size() const {
    return impl_->items.size();
}

} // namespace tessera
