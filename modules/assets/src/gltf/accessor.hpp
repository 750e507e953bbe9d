#pragma once

#include "gltf/codes.hpp"
#include "gltf/document.hpp"
#include "tessera/core/math.hpp"
#include "tessera/core/memory.hpp"

namespace tessera::gltf {

/// A typed array in a buffer. Once it is constructed, all of its bytes are known to be there.
class Accessor {
public:
    struct Elements {
        std::span<const std::byte> bytes; ///< empty if all are zero
        std::size_t count = 0;
        std::size_t components = 1;
        std::uint64_t component_type = 0;
        std::size_t stride = 0;
    };

    /// `index` refers to one of the document's accessors.
    Accessor(const Document& document, const Json& index);
    /// With elements that were decoded elsewhere in place of its own. They must outlive the accessor.
    Accessor(const Document& document, const Json& index, const Elements& decoded);

    /// The count that an accessor gives, whether or not it has data.
    [[nodiscard]] static std::size_t declared_count(const Document& document, const Json& index);

    /// From now on acts as if it had only these elements, which are in range and in ascending order. An
    /// empty list stands for all. The list must outlive the accessor.
    void select(std::span<const std::uint32_t> elements) { selection_ = elements; }

    [[nodiscard]] std::size_t count() const { return selection_.empty() ? dense_.count : selection_.size(); }
    [[nodiscard]] std::size_t components() const { return dense_.components; }

    /// Finite floats, with normalised integers scaled. Components that the file lacks keep those of
    /// `padding`; it is an error to have fewer than `fewest_components`, or more than the vector.
    template <typename Vector>
    [[nodiscard]] std::vector<Vector> vectors(std::size_t fewest_components = Vector::length(),
                                              const Vector& padding = Vector(0)) const {
        expect_components(fewest_components, Vector::length());
        std::vector<Vector> values = room_for<Vector>(count());
        values.resize(count(), padding);
        read_floats({reinterpret_cast<float*>(values.data()), count() * Vector::length()}, Vector::length());
        return values;
    }

    /// The same as one list, for elements of exactly this many components.
    [[nodiscard]] std::vector<float> floats(std::size_t width) const;
    [[nodiscard]] std::vector<mat4> matrices() const;

    /// Unsigned scalars, each less than `limit`.
    [[nodiscard]] std::vector<std::uint32_t> indices(std::size_t limit) const;

private:
    void expect_components(std::size_t fewest, std::size_t most) const;
    void read_floats(std::span<float> target, std::size_t width) const;
    template <typename T>
    void read(std::span<T> target, std::size_t width) const;

    Json json_;
    Elements dense_;
    Elements sparse_indices_;
    Elements sparse_values_;
    std::span<const std::uint32_t> selection_;
};

} // namespace tessera::gltf
