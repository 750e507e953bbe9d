#pragma once

#include "json.hpp"
#include "model/references.hpp"

#include <mutex>
#include <set>

namespace tessera::gltf {

/// A glTF file of a version and with extensions that can be read: its JSON and the bytes that this refers to.
class Document {
public:
    Document(const std::filesystem::path& path, const Blob& file, const Finder& finder);

    /// A top-level property, such as "accessors".
    [[nodiscard]] Json operator[](std::string_view key) const { return json_.root()[key]; }

    /// The bytes of the buffer view that `index` refers to, decompressed.
    [[nodiscard]] std::span<const std::byte> view(const Json& index) const;
    /// The bytes that a URI holds or names.
    [[nodiscard]] Blob read(const Json& uri) const;
    /// Those that read() has opened.
    [[nodiscard]] const std::set<std::filesystem::path>& files() const { return files_; }

    /// Not for parallel jobs, whose order would change that of the warnings.
    void warn(std::string_view message);
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

private:
    struct Chunks {
        std::string_view json;
        std::span<const std::byte> binary;
    };

    Document(const std::filesystem::path& path, const Blob& file, const Finder& finder, const Chunks& chunks);
    [[nodiscard]] static Chunks split_chunks(const std::filesystem::path& path,
                                             std::span<const std::byte> file);
    void check_version() const;
    void check_extensions();
    void read_buffers(const Blob& binary_chunk);
    void decode_views();
    /// `view` has a buffer, a byteOffset and a byteLength.
    [[nodiscard]] std::span<const std::byte> range_of_buffer(const Json& view) const;

    std::filesystem::path path_;
    const Finder* finder_;
    JsonDocument json_;
    std::vector<Blob> buffers_;
    std::vector<std::vector<std::byte>> decoded_views_; ///< empty for those that are not compressed
    std::vector<std::string> warnings_;
    mutable std::mutex files_mutex_;
    mutable std::set<std::filesystem::path> files_;
};

} // namespace tessera::gltf
