#include "image/codecs.hpp"
#include "image/png_rows.hpp"
#include "tessera/core/error.hpp"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

namespace tessera::codecs {
namespace {

void append(std::vector<std::byte>& file, Bytes bytes) {
    file.insert(file.end(), bytes.begin(), bytes.end());
}

void append_big_endian(std::vector<std::byte>& file, std::uint32_t value) {
    for (const unsigned shift : {24U, 16U, 8U, 0U}) {
        file.push_back(static_cast<std::byte>(value >> shift));
    }
}

void append_chunk(std::vector<std::byte>& file, std::string_view type, Bytes data) {
    append_big_endian(file, static_cast<std::uint32_t>(data.size()));
    const std::size_t start = file.size();
    append(file, std::as_bytes(std::span(type)));
    append(file, data);
    append_big_endian(file, libdeflate_crc32(0, &file[start], file.size() - start));
}

/// Makes a zlib stream from pieces. ISA-L is five times as fast as libdeflate on renders.
class Compressor {
public:
    /// The first piece must hold at least a pixel and the filter's byte.
    void add(std::span<std::uint8_t> bytes, bool is_last) {
        checksum_ = isal_adler32(checksum_, bytes.data(), bytes.size());
        bytes = result_.empty() ? begin(bytes) : bytes;
        isal_zstream& stream = state_->stream;
        stream.next_in = bytes.data();
        stream.avail_in = static_cast<std::uint32_t>(bytes.size());
        stream.end_of_stream = is_last ? 1 : 0;
        while (is_last ? stream.internal_state.state != ZSTATE_END : stream.avail_in > 0) {
            stream.next_out = state_->output.data();
            stream.avail_out = sizeof state_->output;
            if (isal_deflate(&stream) != COMP_OK) {
                throw Error("the compressor failed");
            }
            append(result_, std::as_bytes(std::span(state_->output.data(), stream.next_out)));
        }
    }

    [[nodiscard]] std::vector<std::byte> finish() {
        append_big_endian(result_, checksum_);
        return std::move(result_);
    }

private:
    struct State {
        isal_zstream stream;
        std::array<std::uint8_t, ISAL_DEF_LVL1_DEFAULT> tables;
        std::array<std::uint8_t, 1U << 16U> output;
    };

    /// With no history, ISA-L's output depends on where its state lies in memory. So the first bytes are
    /// stored as they are, and given to it as history. Returns the others.
    std::span<std::uint8_t> begin(std::span<std::uint8_t> bytes) {
        constexpr std::uint8_t stored = 5;
        // zlib's header, and that of a stored block which is not the last.
        constexpr std::array<std::uint8_t, 7> headers{0x78, 1, 0, stored, 0, 0xFF - stored, 0xFF};
        append(result_, std::as_bytes(std::span(headers)));
        append(result_, std::as_bytes(bytes.first(stored)));
        isal_zstream& stream = state_->stream;
        isal_deflate_init(&stream);
        stream.level = 1;
        stream.level_buf = state_->tables.data();
        stream.level_buf_size = sizeof state_->tables;
        isal_deflate_set_dict(&stream, bytes.data(), stored);
        return bytes.subspan(stored);
    }

    std::unique_ptr<State> state_ = std::make_unique_for_overwrite<State>();
    std::vector<std::byte> result_;
    std::uint32_t checksum_ = 1;
};

/// Stores each row as its difference from the row above, the cheapest filter that suits renders. The rows go
/// to the compressor a few at a time, while they are still in the cache.
std::vector<std::byte> compress_rows(const Image& image) {
    const std::size_t row_bytes = std::size_t{image.size.x} * 4;
    const std::size_t rows_at_once = divide_up(std::size_t{1} << 18U, row_bytes);
    const auto* source = reinterpret_cast<const std::uint8_t*>(image.bytes.data());
    const std::vector<std::uint8_t> before_first(row_bytes);
    const std::uint8_t* above = before_first.data();
    std::vector<std::uint8_t> filtered;
    Compressor compressor;
    for (std::size_t left = image.size.y; left > 0;) {
        filtered.resize(std::min(left, rows_at_once) * (row_bytes + 1));
        for (auto target = filtered.begin(); target != filtered.end(); --left) {
            *target = png::up;
            target = std::transform(source, source + row_bytes, above, target + 1,
                                    [](std::uint8_t value, std::uint8_t guess) {
                                        return static_cast<std::uint8_t>(value - guess);
                                    });
            above = std::exchange(source, source + row_bytes);
        }
        compressor.add(filtered, left == 0);
    }
    return compressor.finish();
}

} // namespace

std::vector<std::byte> encode_png(const Image& image) {
    std::vector<std::byte> header;
    append_big_endian(header, image.size.x);
    append_big_endian(header, image.size.y);
    constexpr std::array<std::uint8_t, 5> layout{8, png::rgba, 0, 0, 0}; // depth, colours, and no interlacing
    append(header, std::as_bytes(std::span(layout)));

    const Bytes signature_bytes = std::as_bytes(std::span(png_signature));
    std::vector<std::byte> file(signature_bytes.begin(), signature_bytes.end());
    append_chunk(file, "IHDR", header);
    append_chunk(file, "IDAT", compress_rows(image));
    append_chunk(file, "IEND", {});
    return file;
}

} // namespace tessera::codecs
