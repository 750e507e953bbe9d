#include "obj/lines.hpp"

#include "tessera/core/error.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera::obj {

std::string_view plain_text(std::span<const std::byte> bytes, std::string& storage, std::string_view name) {
    std::string_view text = without_bom(as_text(bytes));
    text = text.substr(0, text.find_last_not_of('\0') + 1); // writers in C leave their terminator
    constexpr std::size_t sample_bytes = 1024;
    if (text.substr(0, sample_bytes).find('\0') != std::string_view::npos) {
        throw Error(fmt::format("{}: this is UTF-16 or binary data; save it as UTF-8 text", name));
    }
    if (text.find('\n') != std::string_view::npos) {
        return text;
    }
    storage = text;
    std::ranges::replace(storage, '\r', '\n');
    return storage;
}

} // namespace tessera::obj
