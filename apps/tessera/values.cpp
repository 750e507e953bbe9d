#include "values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace tessera::cli {
namespace {

[[noreturn]] void refuse(std::string_view text, std::string_view expected) {
    throw Error(fmt::format("expected {}, not '{}'", expected, text));
}

/// All of the text as one number, which may have spaces around it and a plus sign.
template <typename T, typename... Base>
std::optional<T> to_number(std::string_view text, Base... base) {
    text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
    text = text.substr(0, text.find_last_not_of(' ') + 1);
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1) {
        parts.push_back(text.substr(start, text.find_first_of(separators, start) - start));
    }
    return parts;
}

} // namespace

double parse_number(std::string_view text, double lowest, double highest) {
    const std::optional<double> value = to_number<double>(text);
    if (!value || !(*value >= lowest && *value <= highest)) {
        refuse(text, fmt::format("a number from {} to {}", lowest, highest));
    }
    return *value;
}

std::uint32_t parse_count(std::string_view text, std::uint32_t lowest, std::uint32_t highest) {
    const std::optional<std::uint32_t> value = to_number<std::uint32_t>(text);
    if (!value || *value < lowest || *value > highest) {
        refuse(text, fmt::format("a whole number from {} to {}", lowest, highest));
    }
    return *value;
}

uvec2 parse_size(std::string_view text) {
    const std::vector<std::string_view> sides = split(text, "xX");
    if (sides.size() != 2) {
        refuse(text, "a width and a height, such as 1920x1080");
    }
    return {parse_count(sides[0], 1, max_image_side), parse_count(sides[1], 1, max_image_side)};
}

dvec3 parse_point(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ",");
    if (parts.size() != 3) {
        refuse(text, "three numbers, such as 0,1.5,-4");
    }
    const auto coordinate = [&](std::size_t index) { return parse_number(parts[index], -1e30, 1e30); };
    return {coordinate(0), coordinate(1), coordinate(2)};
}

vec4 hex_color(std::uint32_t srgb) {
    return {srgb_to_linear(vec3(uvec3(srgb >> 16U, srgb >> 8U, srgb) & 0xFFU) / 255.0F), 1};
}

Background parse_background(std::string_view text) {
    if (text == "transparent" || text == "sky") {
        return {.sky = text == "sky"};
    }
    const bool hex = text.size() == 7 && text[0] == '#' && text.find_first_of(" +") == std::string_view::npos;
    const std::optional<std::uint32_t> rgb =
        hex ? to_number<std::uint32_t>(text.substr(1), 16) : std::nullopt;
    if (!rgb) {
        refuse(text, "transparent, sky or a colour such as '#80a0ff'");
    }
    return {.color = hex_color(*rgb)};
}

gpu::DeviceDesc parse_device(std::string_view text) {
    const gpu::DeviceDesc device{.index = to_number<std::uint32_t>(text), .force_cpu = text == "cpu"};
    if (!device.index && !device.force_cpu) {
        refuse(text, "cpu, or a number that 'tessera devices' lists");
    }
    return device;
}

std::size_t parse_choice(std::string_view text, std::string_view names) {
    const std::vector<std::string_view> choices = split(names, "|");
    const auto found = std::ranges::find(choices, text);
    if (found == choices.end()) {
        refuse(text, fmt::format("one of {}", names));
    }
    return found - choices.begin();
}

} // namespace tessera::cli
