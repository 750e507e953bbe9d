#include "values.hpp"

#include <fmt/format.h>
#include <glm/gtc/type_ptr.hpp>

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
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n+"), text.size()));
    text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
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

std::vector<double> parse_list(std::string_view text, std::size_t count, std::string_view expected) {
    const std::vector<std::string_view> parts = split(text, ",");
    if (parts.size() != count) {
        refuse(text, expected);
    }
    std::vector<double> numbers(count);
    std::ranges::transform(parts, numbers.begin(),
                           [](std::string_view part) { return parse_number(part, -1e30, 1e30); });
    return numbers;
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
    const std::vector<double> numbers = parse_list(text, 3, "three numbers, such as 0,1.5,-4");
    return {numbers[0], numbers[1], numbers[2]};
}

Intrinsics parse_intrinsics(std::string_view text) {
    constexpr std::string_view expected = "fx,fy,cx,cy with fx and fy above 0, such as 500,500,319.5,239.5";
    const std::vector<double> numbers = parse_list(text, 4, expected);
    if (numbers[0] <= 0 || numbers[1] <= 0) {
        refuse(text, expected);
    }
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

dmat4 parse_matrix(std::string_view text) {
    return glm::transpose(glm::make_mat4(parse_list(text, 16, "16 numbers with commas between them").data()));
}

Shard parse_shard(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, "/");
    if (parts.size() != 2) {
        refuse(text, "a part and their number, such as 2/8");
    }
    const std::uint32_t count = parse_count(parts[1], 1, 1'000'000);
    return {parse_count(parts[0], 0, count) % count, count};
}

std::filesystem::path parse_folder(std::string_view text) {
    if (std::error_code missing; !std::filesystem::is_directory(text, missing)) {
        refuse(text, "a folder that exists");
    }
    return text;
}

vec4 hex_color(std::uint32_t srgb) {
    return {srgb_to_linear(vec3(uvec3(srgb >> 16U, srgb >> 8U, srgb) & 0xFFU) / 255.0F), 1};
}

Background parse_background(std::string_view text) {
    if (text == "transparent" || text == "sky") {
        return {.sky = text == "sky"};
    }
    const bool hex =
        text.size() == 7 && text[0] == '#' && text.find_first_of(" \t\r\n+") == std::string_view::npos;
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
