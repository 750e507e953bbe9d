#pragma once

#include "tessera/assets/font.hpp"

#include <unordered_map>

namespace tessera {

/// Keeps the layouts of the texts of the last few frames. Those that fall out of use hand their memory to new
/// ones, so that a text that changes in every frame allocates nothing either.
class LayoutCache {
public:
    /// While it holds more than this, new texts are shaped each time.
    static constexpr std::size_t most_bytes = 16U << 20U;
    static constexpr std::uint64_t frames_kept = 8;

    /// Valid until the next call of either function.
    [[nodiscard]] const TextLayout& find(const std::shared_ptr<Font>& font, std::string_view text,
                                         const TextFormat& format);
    void begin_frame();

    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    struct Entry {
        std::shared_ptr<Font> font; ///< none if the layout is not valid
        std::string text;
        TextFormat format;
        TextLayout layout;
        std::uint64_t last_frame = 0;
        std::size_t bytes = 0;
    };
    using Entries = std::unordered_map<std::size_t, Entry>; ///< by hash; of two that clash, the later stays

    [[nodiscard]] Entry& add(std::size_t hash);

    Entries entries_;
    std::vector<Entries::node_type> spares_;
    TextLayout overflow_;
    std::size_t bytes_ = 0; ///< of the entries and the spares
    std::uint64_t frame_ = 0;
};

} // namespace tessera
