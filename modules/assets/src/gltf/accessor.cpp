#include "gltf/accessor.hpp"

#include "text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace tessera::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "buffers are read in place");

/// A few bytes of JSON can ask for any number of zeros.
constexpr std::uint64_t max_elements_without_data = 1U << 24U;
constexpr std::uint64_t max_elements = std::numeric_limits<std::uint32_t>::max();

/// Calls `visit` with a value of the C++ type, if there is one.
template <typename Visit>
void with_type(std::uint64_t type, const Visit& visit) {
    switch (type) {
    case signed_byte:
        return visit(std::int8_t{});
    case unsigned_byte:
        return visit(std::uint8_t{});
    case signed_short:
        return visit(std::int16_t{});
    case unsigned_short:
        return visit(std::uint16_t{});
    case unsigned_int:
        return visit(std::uint32_t{});
    case single_float:
        return visit(float{});
    default:
        return;
    }
}

std::size_t component_bytes(const Json& type) {
    std::size_t bytes = 0;
    with_type(type.whole(), [&](auto value) { bytes = sizeof(value); });
    if (bytes == 0) {
        type.fail(fmt::format("{} is not a component type", type.whole()));
    }
    return bytes;
}

void expect_unsigned(const Json& type) {
    if (type.whole() != unsigned_byte && type.whole() != unsigned_short && type.whole() != unsigned_int) {
        type.fail("indices must be unsigned integers");
    }
}

std::size_t component_count(const Json& type) {
    if (type.string() == "MAT4") {
        return 16;
    }
    const auto* found = std::ranges::find(vector_names, type.string());
    if (found == vector_names.end()) {
        type.fail(fmt::format("must be a scalar, a vector or MAT4 here, not \"{}\"", excerpt(type.string())));
    }
    return found - vector_names.begin() + 1;
}

/// `source` has a bufferView and a byteOffset. `count` is at most max_elements, so nothing overflows.
Accessor::Elements locate(const Document& document, const Json& source, std::size_t count,
                          std::size_t components, const Json& type) {
    const std::size_t element_bytes = components * component_bytes(type);
    const std::span<const std::byte> view = document.view(source["bufferView"]);
    const Json given_stride = source["bufferView"].item_of(document["bufferViews"])["byteStride"];
    const std::size_t stride = given_stride.whole(0) == 0 ? element_bytes : given_stride.whole();
    constexpr std::size_t max_stride = 252;
    if (stride < element_bytes || stride > max_stride) {
        given_stride.fail(fmt::format("is {}, but must be {} to {}", stride, element_bytes, max_stride));
    }
    const std::uint64_t offset = source["byteOffset"].whole(0);
    const std::uint64_t end = count == 0 ? offset : offset + ((count - 1) * stride) + element_bytes;
    if (end > view.size()) {
        source.fail(fmt::format("ends at byte {}, past the {} bytes of its buffer view", end, view.size()));
    }
    return {view.subspan(offset, end - offset), count, components, type.whole(), stride};
}

std::size_t read_count(const Json& count, std::uint64_t limit) {
    if (count.whole() > limit) {
        count.fail(fmt::format("is {}; the limit is {}", count.whole(), limit));
    }
    return count.whole();
}

/// Writes the ith of the selected elements, or of all if none are, to `target[i * width]` and on.
template <typename T>
void convert(const Accessor::Elements& source, std::span<T> target, std::size_t width,
             std::span<const std::uint32_t> selection = {}) {
    with_type(source.component_type, [&]<typename Stored>(Stored value) {
        if (source.stride == width * sizeof(Stored) && source.components == width && selection.empty()) {
            // Packed, so the compiler vectorises it.
            for (std::size_t index = 0; index < target.size(); ++index) {
                std::memcpy(&value, &source.bytes[index * sizeof(value)], sizeof(value));
                target[index] = static_cast<T>(+value);
            }
            return;
        }
        for (std::size_t element = 0; element * width < target.size(); ++element) {
            const std::size_t start = (selection.empty() ? element : selection[element]) * source.stride;
            for (std::size_t component = 0; component < source.components; ++component) {
                std::memcpy(&value, &source.bytes[start + (component * sizeof(value))], sizeof(value));
                target[(element * width) + component] = static_cast<T>(+value);
            }
        }
    });
}

/// Unlike std::ranges::find_if, this is vectorised for as long as there is nothing to find.
template <typename T>
const T* find_rare(std::span<T> values, const auto& matches) {
    unsigned found = 0;
    for (const T value : values) {
        found |= matches(value) ? 1U : 0U;
    }
    return found == 0 ? nullptr : &*std::ranges::find_if(values, matches);
}

} // namespace

Accessor::Accessor(const Document& document, const Json& index)
    : json_(index.item_of(document["accessors"])) {
    const Json type = json_["componentType"];
    const std::size_t components = component_count(json_["type"]);
    if (json_["bufferView"]) {
        dense_ = locate(document, json_, read_count(json_["count"], max_elements), components, type);
    } else {
        dense_ = {{},
                  read_count(json_["count"], max_elements_without_data),
                  components,
                  type.whole(),
                  components * component_bytes(type)};
    }
    if (const Json sparse = json_["sparse"]) {
        const std::size_t changes = read_count(sparse["count"], count());
        expect_unsigned(sparse["indices"]["componentType"]);
        sparse_indices_ = locate(document, sparse["indices"], changes, 1, sparse["indices"]["componentType"]);
        sparse_values_ = locate(document, sparse["values"], changes, components, type);
    }
}

Accessor::Accessor(const Document& document, const Json& index, const Elements& decoded)
    : json_(index.item_of(document["accessors"])), dense_(decoded) {}

std::size_t Accessor::declared_count(const Document& document, const Json& index) {
    return read_count(index.item_of(document["accessors"])["count"], max_elements);
}

void Accessor::expect_components(std::size_t fewest, std::size_t most) const {
    if (components() < fewest || components() > most) {
        json_["type"].fail(
            fmt::format("is {}, where {} components are needed", json_["type"].string(), most));
    }
}

template <typename T>
void Accessor::read(std::span<T> target, std::size_t width) const {
    if (!dense_.bytes.empty()) {
        convert(dense_, target, width, selection_);
    }
    std::vector<std::uint32_t> places(sparse_indices_.count);
    std::vector<T> values(places.size() * components());
    convert(sparse_indices_, std::span(places), 1);
    convert(sparse_values_, std::span(values), components());
    for (std::size_t change = 0; change < places.size(); ++change) {
        std::size_t place = places[change];
        if (place >= dense_.count) {
            json_["sparse"].fail(
                fmt::format("index {} is out of range for {} elements", place, dense_.count));
        }
        if (!selection_.empty()) {
            const auto found = std::ranges::equal_range(selection_, places[change]);
            if (found.empty()) {
                continue;
            }
            place = found.begin() - selection_.begin();
        }
        std::copy_n(&values[change * components()], components(), &target[place * width]);
    }
}

void Accessor::read_floats(std::span<float> target, std::size_t width) const {
    read(target, width);
    with_type(dense_.component_type, [&]<typename Stored>(Stored) {
        if constexpr (std::is_same_v<Stored, float>) {
            if (const float* bad = find_rare(target, [](float value) { return !std::isfinite(value); })) {
                const std::size_t element = (bad - target.data()) / width;
                json_.fail(fmt::format("element {} is not finite",
                                       selection_.empty() ? element : selection_[element]));
            }
        } else if (json_["normalized"].boolean(false)) {
            constexpr auto largest = static_cast<float>(std::numeric_limits<Stored>::max());
            for (std::size_t start = 0; start < target.size(); start += width) {
                for (float& value : target.subspan(start, components())) {
                    value = std::max(value / largest, -1.0F);
                }
            }
        }
    });
}

std::vector<float> Accessor::floats(std::size_t width) const {
    expect_components(width, width);
    std::vector<float> values(count() * width);
    read_floats(values, width);
    return values;
}

std::vector<mat4> Accessor::matrices() const {
    expect_components(16, 16);
    std::vector<mat4> values(count());
    read_floats({reinterpret_cast<float*>(values.data()), count() * 16}, 16);
    return values;
}

std::vector<std::uint32_t> Accessor::indices(std::size_t limit) const {
    expect_components(1, 1);
    expect_unsigned(json_["componentType"]);
    std::vector<std::uint32_t> values = zeros<std::uint32_t>(count());
    read(std::span(values), 1);
    const auto end = static_cast<std::uint32_t>(std::min(limit, max_elements));
    if (const auto* bad = find_rare(std::span(values), [end](std::uint32_t value) { return value >= end; })) {
        json_.fail(fmt::format("index {} is out of range for {} vertices", *bad, limit));
    }
    return values;
}

} // namespace tessera::gltf
