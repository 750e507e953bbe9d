#include "mutator.hpp"

#include <algorithm>
#include <array>

namespace tessera::fuzz {
namespace {

constexpr std::size_t longest_file = 64 << 10;

constexpr auto awkward_numbers = std::to_array<std::string_view>(
    {"0",          "-1",         "0.5",        "255",        "256",
     "5120",       "5121",       "5123",       "5125",       "5126",
     "16384",      "65535",      "65536",      "268435456",  "-268435456",
     "2147483647", "2147483648", "4294967295", "4294967296", "9007199254740992",
     "3e38",       "-3e38",      "1e-40",      "1e308",      "-nan",
     "-inf",       "[]",         "{}",         "null"});

/// As integers, and the last few as floats.
constexpr auto awkward_words =
    std::to_array<std::uint32_t>({0, 1, 2, 0xFF, 0x100, 0xFFFF, 0x10000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF,
                                  0x7F7FFFFF, 0xFF7FFFFF, 0x7F800000, 0x7FC00000});

} // namespace

std::string_view Mutator::any_stretch(std::string_view text) {
    const std::size_t start = below(text.size());
    return text.substr(start, 1 + below(std::size_t{1} << below(9)));
}

std::string_view Mutator::any_number(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_of("-0123456789", below(text.size())), text.size()));
    return text.substr(0, text.find_first_not_of("-.0123456789e"));
}

std::string_view Mutator::any_between(std::string_view text, std::string_view marks) {
    const std::size_t mark = text.find_first_of(marks, below(text.size()));
    text.remove_prefix(mark == std::string_view::npos ? text.size() : mark + 1);
    return text.substr(0, text.find_first_of(marks));
}

void Mutator::change_once(std::string& file, std::string_view donor) {
    const auto replace = [&](std::string_view part, const std::string& with) {
        file.replace(part.data() - file.data(), part.size(), with);
    };
    const std::string_view text = file;
    const std::string_view marks = std::array{"\"", ",", "\n", "<", " "}[below(5)];
    const std::string_view stretch = any_stretch(text);
    switch (below(10)) {
    case 0:
    case 1: {
        const std::string_view number = any_number(text);
        return replace(number, std::string(awkward_numbers[below(awkward_numbers.size())]));
    }
    case 2: {
        const std::string_view number = any_number(text);
        return replace(number, std::to_string(below(1U << below(8))));
    }
    case 3: {
        const std::string_view piece = any_between(text, marks);
        return replace(piece, std::string(any_between(donor, marks)));
    }
    case 4: {
        const std::string_view piece = any_between(text, marks);
        return replace(
            piece, std::string(piece).append(marks).append(any_between(below(2) == 0 ? text : donor, marks)));
    }
    case 5:
        return replace(stretch, below(2) == 0 ? "" : std::string(any_stretch(donor)));
    case 6:
        return replace(text.substr(stretch.data() - text.data()), std::string(stretch)); // cuts it short
    case 7: {
        const std::uint32_t word = awkward_words[below(awkward_words.size())];
        const std::string_view place = text.substr(below(text.size()) & ~below(4), 4);
        return replace(place, std::string(reinterpret_cast<const char*>(&word), place.size()));
    }
    default:
        return replace(stretch.substr(0, 1), std::string(1, static_cast<char>(below(1U << (1 + below(8))))));
    }
}

void Mutator::mutate(std::string& file, std::string_view donor) {
    do {
        change_once(file, donor);
    } while (below(3) == 0);
    file.resize(std::min(file.size(), longest_file));
}

} // namespace tessera::fuzz
