#include "layout_cache.hpp"

#include <bit>
#include <utility>

namespace tessera {
namespace {

std::size_t hash_of(const Font& font, std::string_view text, const TextFormat& format) {
    std::size_t hash = std::hash<std::string_view>()(text) ^ std::hash<const Font*>()(&font);
    for (const float value :
         {format.size, format.wrap_width, format.line_spacing, static_cast<float>(format.alignment)}) {
        hash = hash * 0x9E3779B97F4A7C15U + std::bit_cast<std::uint32_t>(value);
    }
    return hash;
}

} // namespace

const TextLayout& LayoutCache::find(const std::shared_ptr<Font>& font, std::string_view text,
                                    const TextFormat& format) {
    const std::size_t hash = hash_of(*font, text, format);
    const auto known = entries_.find(hash);
    if (known == entries_.end() && bytes_ > most_bytes) {
        font->lay_out(text, format, overflow_);
        return overflow_;
    }
    Entry& entry = known != entries_.end() ? known->second : add(hash);
    entry.last_frame = frame_;
    if (entry.font != font || entry.format != format || entry.text != text) {
        entry.font = nullptr; // in case it throws
        font->lay_out(text, format, entry.layout);
        entry.text = text;
        entry.format = format;
        entry.font = font;
        const std::size_t now =
            sizeof entry + entry.text.capacity() + entry.layout.glyphs.capacity() * sizeof(TextLayout::Glyph);
        bytes_ += now - std::exchange(entry.bytes, now);
    }
    return entry.layout;
}

LayoutCache::Entry& LayoutCache::add(std::size_t hash) {
    if (spares_.empty()) {
        spares_.reserve(std::bit_ceil(entries_.size() + 1)); // so that falling out of use allocates nothing
        return entries_[hash];
    }
    Entries::node_type spare = std::move(spares_.back());
    spares_.pop_back();
    spare.key() = hash;
    return entries_.insert(std::move(spare)).position->second;
}

void LayoutCache::begin_frame() {
    ++frame_;
    for (auto next = entries_.begin(); next != entries_.end();) {
        if (const auto entry = next++; entry->second.last_frame + frames_kept < frame_) {
            spares_.emplace_back(entries_.extract(entry)).mapped().font = nullptr;
        }
    }
    for (; bytes_ > most_bytes / 2 && !spares_.empty(); spares_.pop_back()) {
        bytes_ -= spares_.back().mapped().bytes;
    }
}

} // namespace tessera
