#include "text.hpp"

#include <fmt/format.h>

#include <cstdint>

namespace tessera {

void check_markup_size(std::string_view text, std::string_view marks) {
    constexpr std::size_t max_bytes = std::size_t{1} << 30U;
    constexpr std::size_t max_values = 50'000'000;
    if (text.size() > max_bytes) {
        throw Error("its text is larger than the limit of 1 GiB");
    }
    if (text.size() <= max_values) {
        return;
    }
    constexpr std::size_t piece_bytes = 240; // so that the count fits a byte, which vectorises best
    for (std::size_t start = 0, values = 0; start < text.size(); start += piece_bytes) {
        for (const char mark : marks) {
            std::uint8_t count = 0;
            for (const char letter : text.substr(start, piece_bytes)) {
                count = static_cast<std::uint8_t>(count + (letter == mark ? 1 : 0));
            }
            values += count;
        }
        if (values > max_values) {
            throw Error(fmt::format("it holds more than the limit of {} values", max_values));
        }
    }
}

} // namespace tessera
