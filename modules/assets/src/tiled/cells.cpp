// The encodings of a tile layer.

#include "model/references.hpp"
#include "tiled/document.hpp"

#include <libdeflate.h>
#include <zstd.h>

#include <charconv>
#include <cstring>

namespace tessera::tiled {
namespace {

std::vector<Gid> from_csv(std::string_view digits) {
    std::vector<Gid> gids;
    for (digits = trim_front(digits); !digits.empty();) {
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), gids.emplace_back());
        if (error != std::errc()) {
            throw Error(
                fmt::format("its data has '{}' where a tile's number should be", excerpt(take_word(digits))));
        }
        digits = trim_front({end, digits.end()});
        digits = trim_front(digits.substr(digits.starts_with(',') ? 1 : 0));
    }
    return gids;
}

std::vector<Gid> from_base64(std::string_view digits, const std::string& compression, std::size_t count) {
    const std::string bytes = base64_decoded(digits);
    constexpr std::size_t best_ratio = 32768; // zstd's
    if (!compression.empty() && count * sizeof(Gid) / best_ratio > bytes.size()) {
        throw Error(fmt::format("its {} data is too short for {} cells", excerpt(compression), count));
    }
    std::vector<Gid> gids(compression.empty() ? bytes.size() / sizeof(Gid) : count);
    const std::size_t size = std::span(gids).size_bytes();
    bool intact = true;
    if (compression.empty()) {
        std::ranges::copy(std::as_bytes(std::span(bytes)).first(size),
                          std::as_writable_bytes(std::span(gids)).begin());
    } else if (compression == "zstd") {
        intact = ZSTD_decompress(gids.data(), size, bytes.data(), bytes.size()) == size;
    } else if (compression == "zlib" || compression == "gzip") {
        const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> state(
            libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
        const auto inflate = compression == "zlib" ? libdeflate_zlib_decompress : libdeflate_gzip_decompress;
        intact = inflate(state.get(), bytes.data(), bytes.size(), gids.data(), size, nullptr) ==
                 LIBDEFLATE_SUCCESS;
    } else {
        throw Error(fmt::format("its compression, '{}', is not zlib, gzip or zstd", excerpt(compression)));
    }
    if (!intact) {
        throw Error(fmt::format("its {} data is damaged, or does not hold {} cells", compression, count));
    }
    return gids;
}

struct Encoding {
    std::size_t kind;
    std::string compression;
};

/// `holder` is a layer's data, or one of its chunks.
std::vector<Gid> decode(const Encoding& encoding, Element holder, std::size_t count) {
    if (encoding.kind != 0) {
        return encoding.kind == 1 ? from_csv(holder.child_value())
                                  : from_base64(holder.child_value(), encoding.compression, count);
    }
    std::vector<Gid> gids;
    for (const Element tile : holder.children("tile")) {
        gids.push_back(tile.attribute("gid").as_uint());
    }
    return gids;
}

/// Calls `visit(holder, corner, size)` for each chunk of a layer, or for the whole.
void for_each_piece(Element layer, const auto& visit) {
    const auto size_of = [](Element sized) { return uvec2(whole(sized, "width"), whole(sized, "height")); };
    const Element data = layer.child("data");
    for (const Element chunk : data.children("chunk")) {
        constexpr int lowest = std::numeric_limits<int>::min();
        visit(chunk, ivec2(whole(chunk, "x", 0, lowest), whole(chunk, "y", 0, lowest)), size_of(chunk));
    }
    if (!data.child("chunk") && (data.child("tile") || !trim(data.child_value()).empty())) {
        visit(data, ivec2(0), size_of(layer));
    }
}

} // namespace

void check_cell_count(Element root) {
    constexpr std::uint64_t max_cells = 1U << 28U;
    std::uint64_t total = 0;
    root.find_node([&](Element element) {
        if (element.name() == std::string_view("layer")) {
            for_each_piece(element, [&](Element, ivec2, uvec2 size) {
                const uvec2 blocks = divide_up(size, uvec2(Cells::side));
                total += std::uint64_t{blocks.x} * blocks.y * Cells::side * Cells::side;
                if (total > max_cells) {
                    throw Error(fmt::format("its layers have more than the limit of {} cells", max_cells));
                }
            });
        }
        return false;
    });
}

Cells read_cells(Element layer) {
    Cells cells;
    const Element data = layer.child("data");
    const Encoding encoding{choice(data, "encoding", {"xml", "csv", "base64"}), text(data, "compression")};
    for_each_piece(layer, [&](Element holder, ivec2 corner, uvec2 size) {
        const std::size_t count = std::size_t{size.x} * size.y;
        const std::vector<Gid> gids = decode(encoding, holder, count);
        if (gids.size() != count) {
            throw Error(fmt::format("its data holds {} cells, not {}", gids.size(), count));
        }
        for (std::size_t index = 0; index < count; ++index) {
            if (gids[index] != 0) {
                cells.set(corner + ivec2(index % size.x, index / size.x), gids[index]);
            }
        }
    });
    return cells;
}

} // namespace tessera::tiled
