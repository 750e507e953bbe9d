#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

/// Writing MagicaVoxel files.
namespace tessera::test::vox {

using Values = std::map<std::string, std::string>;

inline std::string numbers(const std::vector<std::int64_t>& values) {
    std::string bytes;
    for (const std::int64_t value : values) {
        for (int shift = 0; shift < 32; shift += 8) {
            bytes += static_cast<char>(value >> shift);
        }
    }
    return bytes;
}

inline std::string dictionary(const Values& values) {
    std::string bytes = numbers({std::ssize(values)});
    for (const auto& [key, value] : values) {
        bytes.append(numbers({std::ssize(key)}))
            .append(key)
            .append(numbers({std::ssize(value)}))
            .append(value);
    }
    return bytes;
}

inline std::string chunk(const std::string& id, const std::string& content) {
    return id + numbers({std::ssize(content), 0}) + content;
}

/// A voxel is 0xCCZZYYXX.
inline std::string model(const std::vector<std::int64_t>& size, const std::vector<std::int64_t>& voxels) {
    return chunk("SIZE", numbers(size)) + chunk("XYZI", numbers({std::ssize(voxels)}) + numbers(voxels));
}

inline std::string transform(int id, int child, const Values& frame = {}, const Values& attributes = {},
                             int layer = -1) {
    return chunk("nTRN",
                 numbers({id}) + dictionary(attributes) + numbers({child, -1, layer, 1}) + dictionary(frame));
}

inline std::string group(int id, const std::vector<std::int64_t>& children) {
    return chunk("nGRP", numbers({id, 0, std::ssize(children)}) + numbers(children));
}

inline std::string shape(int id, int model) {
    return chunk("nSHP", numbers({id, 0, 1, model, 0}));
}

inline std::string material(int id, const Values& values) {
    return chunk("MATL", numbers({id}) + dictionary(values));
}

inline std::string file(const std::string& chunks) {
    return "VOX " + numbers({150}) + "MAIN" + numbers({0, std::ssize(chunks)}) + chunks;
}

} // namespace tessera::test::vox
