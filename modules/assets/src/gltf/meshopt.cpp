#include "gltf/meshopt.hpp"

#include "text.hpp"

#include <fmt/format.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <array>

namespace tessera::gltf {
namespace {

/// The strides that a mode or filter takes: multiples of the smallest, up to the largest.
struct Strides {
    std::size_t smallest;
    std::size_t largest;
};

struct Codec {
    std::string_view name;
    Strides strides;
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
};

struct ValueFilter {
    std::string_view name;
    Strides strides;
    void (*decode)(void*, std::size_t, std::size_t);
};

constexpr std::array modes{Codec{"ATTRIBUTES", {4, 256}, meshopt_decodeVertexBuffer},
                           Codec{"TRIANGLES", {2, 4}, meshopt_decodeIndexBuffer},
                           Codec{"INDICES", {2, 4}, meshopt_decodeIndexSequence}};

constexpr std::array filters{ValueFilter{"NONE", {2, 256}, nullptr},
                             ValueFilter{"OCTAHEDRAL", {4, 8}, meshopt_decodeFilterOct},
                             ValueFilter{"QUATERNION", {8, 8}, meshopt_decodeFilterQuat},
                             ValueFilter{"EXPONENTIAL", {4, 256}, meshopt_decodeFilterExp},
                             ValueFilter{"COLOR", {4, 8}, meshopt_decodeFilterColor}};

/// The mode or filter that `name` chooses.
template <typename Step, std::size_t Count>
Step choose(const std::array<Step, Count>& steps, const Json& name, const Json& stride,
            std::optional<std::string_view> fallback = {}) {
    const auto* step = std::ranges::find(steps, name.string(fallback), &Step::name);
    if (step == steps.end()) {
        name.fail(fmt::format("\"{}\" is not known", excerpt(name.string())));
    }
    const std::uint64_t bytes = stride.whole();
    if (bytes == 0 || bytes % step->strides.smallest != 0 || bytes > step->strides.largest) {
        stride.fail(fmt::format("is {}, but {} needs a multiple of {} up to {}", bytes, step->name,
                                step->strides.smallest, step->strides.largest));
    }
    return *step;
}

} // namespace

Json meshopt_extension(const Json& owner) {
    const Json ratified = owner["extensions"]["KHR_meshopt_compression"];
    return ratified ? ratified : owner["extensions"]["EXT_meshopt_compression"];
}

std::size_t meshopt_decoded_size(const Json& extension) {
    const Json stride = extension["byteStride"];
    const Json count = extension["count"];
    const Codec mode = choose(modes, extension["mode"], stride);
    if (choose(filters, extension["filter"], stride, "NONE").decode != nullptr && mode.name != "ATTRIBUTES") {
        extension["filter"].fail("is only for the mode ATTRIBUTES");
    }
    if (mode.name == "TRIANGLES" && count.whole() % 3 != 0) {
        count.fail("must be a multiple of 3 for TRIANGLES");
    }
    constexpr std::uint64_t best_ratio = 1024; // two bits for a block of 256 zeros
    const std::uint64_t size = count.whole() * stride.whole();
    if (size / best_ratio > extension["byteLength"].whole()) {
        count.fail(fmt::format("{} elements cannot fit in {} bytes", count.whole(),
                               extension["byteLength"].whole()));
    }
    return size;
}

std::vector<std::byte> decode_meshopt(const Json& extension, std::span<const std::byte> source) {
    std::vector<std::byte> bytes(meshopt_decoded_size(extension));
    const Json stride = extension["byteStride"];
    const std::size_t count = extension["count"].whole();
    if (choose(modes, extension["mode"], stride)
            .decode(bytes.data(), count, stride.whole(),
                    reinterpret_cast<const unsigned char*>(source.data()), source.size()) != 0) {
        extension.fail("the compressed data is damaged");
    }
    if (const ValueFilter filter = choose(filters, extension["filter"], stride, "NONE");
        filter.decode != nullptr) {
        filter.decode(bytes.data(), count, stride.whole());
    }
    return bytes;
}

} // namespace tessera::gltf
