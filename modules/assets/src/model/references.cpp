#include "model/references.hpp"

#include "tessera/core/error.hpp"
#include "tessera/core/file.hpp"
#include "text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace tessera {
namespace {

namespace fs = std::filesystem;

/// Leaves a percent sign alone unless two hexadecimal digits follow it.
std::string percent_decoded(std::string_view text) {
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
        auto byte = static_cast<std::uint8_t>(text[at]);
        if (byte == '%' && at + 2 < text.size()) {
            const char* digits = &text[at + 1];
            if (std::uint8_t value = 0; std::from_chars(digits, digits + 2, value, 16).ptr == digits + 2) {
                byte = value;
                at += 2;
            }
        }
        result += static_cast<char>(byte);
    }
    return result;
}

constexpr std::uint8_t not_a_digit = 0xFF;
constexpr auto base64_values = [] {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::uint8_t, 256> values{};
    values.fill(not_a_digit);
    for (std::size_t value = 0; value < digits.size(); ++value) {
        values[digits[value]] = static_cast<std::uint8_t>(value);
    }
    return values;
}();

Blob decode_data_uri(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos) {
        throw Error("the data URI has no comma before its data");
    }
    const bool base64 = lower_case(std::string(uri.substr(0, comma))).ends_with(";base64");
    const std::string_view data = uri.substr(comma + 1);
    return text_blob(base64 ? base64_decoded(data) : percent_decoded(data));
}

/// In lower case, or empty. One letter before a colon is a Windows drive.
std::string scheme_of(std::string_view uri) {
    const std::size_t end = uri.find_first_of(":/\\ ");
    const bool has_scheme = end != std::string_view::npos && end > 1 && uri[end] == ':';
    return has_scheme ? lower_case(std::string(uri.substr(0, end))) : std::string();
}

} // namespace

std::string base64_decoded(std::string_view text) {
    std::string bytes((text.size() / 4 * 3) + 2, '\0');
    char* next = bytes.data();
    std::uint32_t bits = 0;
    unsigned bit_count = 0;
    for (const char digit : text) {
        const std::uint8_t value = base64_values[static_cast<std::uint8_t>(digit)];
        if (value != not_a_digit) {
            bits = (bits << 6U) | value;
            bit_count += 6;
            if (bit_count >= 8) {
                bit_count -= 8;
                *next++ = static_cast<char>(bits >> bit_count);
            }
        } else if (digit != '=' && !is_blank(digit)) {
            throw Error("the data is not valid base64");
        }
    }
    bytes.resize(next - bytes.data());
    return bytes;
}

Blob text_blob(std::string bytes) {
    const auto owner = std::make_shared<std::string>(std::move(bytes));
    return {std::as_bytes(std::span(*owner)), owner};
}

Blob map_blob(const fs::path& path) {
    const auto file = std::make_shared<MappedFile>(path);
    return {file->bytes(), file, path};
}

Blob read_uri(const Finder& finder, const fs::path& folder, std::string_view uri) {
    const std::string scheme = scheme_of(uri);
    if (scheme == "data") {
        return decode_data_uri(uri);
    }
    if (!scheme.empty()) {
        throw Error(fmt::format("\"{}\" is not fetched; put the file beside the model and name it by a "
                                "relative path",
                                excerpt(uri)));
    }
    // Many writers do not encode names, so a percent sign may also stand for itself.
    const std::optional<fs::path> decoded = finder.find(folder, percent_decoded(uri));
    return map_blob(decoded ? *decoded : finder.require(folder, uri));
}

} // namespace tessera
