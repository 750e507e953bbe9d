// The encodings of a tile layer.

#include "model/references.hpp"
#include "tiled/document.hpp"

#include <libdeflate.h>
#include <zstd.h>

#include <charconv>
#include <cstring>

namespace tessera::tiled {
namespace {

constexpr std::size_t max_cells = 1U << 27U;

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

/// `holder` is `data` itself, or one of its chunks.
std::vector<Gid> decode(Element data, Element holder, std::size_t count) {
    const std::size_t encoding = choice(data, "encoding", {"xml", "csv", "base64"});
    if (encoding != 0) {
        return encoding == 1 ? from_csv(holder.child_value())
                             : from_base64(holder.child_value(), text(data, "compression"), count);
    }
    std::vector<Gid> gids;
    for (const Element tile : holder.children("tile")) {
        gids.push_back(tile.attribute("gid").as_uint());
    }
    return gids;
}

} // namespace

Cells read_cells(Element layer) {
    Cells cells;
    std::size_t total = 0;
    const Element data = layer.child("data");
    const auto read = [&](Element holder, Element sized, ivec2 corner) {
        const std::size_t width = whole(sized, "width");
        const std::size_t count = width * whole(sized, "height");
        total += count;
        if (total > max_cells) {
            throw Error(fmt::format("it has more than {} cells", max_cells));
        }
        const std::vector<Gid> gids = decode(data, holder, count);
        if (gids.size() != count) {
            throw Error(fmt::format("its data holds {} cells, not {}", gids.size(), count));
        }
        for (std::size_t index = 0; index < count; ++index) {
            if (gids[index] != 0) {
                cells.set(corner + ivec2(index % width, index / width), gids[index]);
            }
        }
    };
    for (const Element chunk : data.children("chunk")) {
        constexpr int lowest = std::numeric_limits<int>::min();
        read(chunk, chunk, {whole(chunk, "x", 0, lowest), whole(chunk, "y", 0, lowest)});
    }
    if (!data.child("chunk") && (data.child("tile") || !trim(data.child_value()).empty())) {
        read(data, layer, ivec2(0));
    }
    return cells;
}

} // namespace tessera::tiled
