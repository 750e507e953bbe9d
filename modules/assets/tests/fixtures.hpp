#pragma once

#include "support/support.hpp"
#include "tessera/assets/model.hpp"
#include "tessera/core/file.hpp"

#include <array>
#include <string>

namespace tessera::test {

/// The bytes of `values`, as a file holds them.
template <typename T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline std::string read_bytes(const std::filesystem::path& path) {
    const MappedFile file(path);
    return {reinterpret_cast<const char*>(file.bytes().data()), file.bytes().size()};
}

/// A PNG file of one row.
inline std::string png_of(const std::vector<vec4>& pixels) {
    Image image = Image::blank({pixels.size(), 1});
    for (std::uint32_t x = 0; x < pixels.size(); ++x) {
        image.set({x, 0}, pixels[x]);
    }
    const TemporaryFolder folder;
    save_image(image, folder.path() / "a.png");
    return read_bytes(folder.path() / "a.png");
}

template <typename Vector>
testing::AssertionResult near(const Vector& actual, const std::type_identity_t<Vector>& expected,
                              double tolerance = 1e-5) {
    for (int axis = 0; axis < Vector::length(); ++axis) {
        if (!(std::abs(actual[axis] - expected[axis]) <= tolerance)) {
            return testing::AssertionFailure()
                   << "component " << axis << " is " << actual[axis] << ", not " << expected[axis];
        }
    }
    return testing::AssertionSuccess();
}

using Triangle = std::array<vec3, 3>;

inline std::vector<Triangle> triangles_of(const MeshData& mesh) {
    std::vector<Triangle> triangles(mesh.triangle_count());
    for (std::size_t corner = 0; corner < triangles.size() * 3; ++corner) {
        triangles[corner / 3][corner % 3] =
            mesh.positions[mesh.indices.empty() ? corner : mesh.indices[corner]];
    }
    return triangles;
}

/// The normal, with the area as its length.
inline vec3 area_vector(const Triangle& triangle) {
    return glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]) / 2.0F;
}

} // namespace tessera::test
