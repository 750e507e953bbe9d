#include "gltf/document.hpp"

#include "gltf/limits.hpp"
#include "gltf/meshopt.hpp"
#include "model/loading.hpp"
#include "tessera/core/error.hpp"
#include "text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

namespace tessera::gltf {
namespace {

constexpr auto supported_extensions = std::to_array<std::string_view>({
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
});

constexpr std::size_t glb_header_bytes = 12;
constexpr std::size_t chunk_header_bytes = 8;

std::uint32_t read_word(std::span<const std::byte> bytes, std::size_t offset) {
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[offset], sizeof(word));
    return word;
}

/// Major and minor.
std::pair<unsigned, unsigned> parse_version(const Json& version) {
    const std::string_view text = version.string();
    const char* end = std::to_address(text.end());
    std::pair<unsigned, unsigned> result;
    const auto [dot, error] = std::from_chars(std::to_address(text.begin()), end, result.first);
    if (error != std::errc() ||
        (dot != end && std::from_chars(dot + 1, end, result.second).ec != std::errc())) {
        version.fail(fmt::format("\"{}\" is not a version such as 2.0", excerpt(text)));
    }
    return result;
}

std::vector<std::string> unsupported_among(const Json& extensions) {
    std::vector<std::string> names;
    for (const Json& extension : extensions.items()) {
        if (std::ranges::find(supported_extensions, extension.string()) == supported_extensions.end()) {
            names.push_back(excerpt(extension.string()));
        }
    }
    return names;
}

} // namespace

Document::Document(const std::filesystem::path& path, const Blob& file, const Finder& finder)
    : Document(path, file, finder, split_chunks(path, file.bytes)) {}

Document::Document(const std::filesystem::path& path, const Blob& file, const Finder& finder,
                   const Chunks& chunks)
    : path_(path), finder_(&finder), json_(chunks.json, path.string()) {
    check_version();
    check_extensions();
    check_limits(*this);
    read_buffers({chunks.binary, file.owner});
    decode_views();
}

Document::Chunks Document::split_chunks(const std::filesystem::path& path, std::span<const std::byte> file) {
    if (!as_text(file).starts_with("glTF")) {
        return {.json = as_text(file)};
    }
    const auto require = [&](bool condition, std::string_view cause) {
        if (!condition) {
            throw Error(fmt::format("{}: {}", path.string(), cause));
        }
    };
    constexpr std::string_view cut_short = "the file is cut short";
    require(file.size() >= glb_header_bytes, cut_short);
    require(read_word(file, 4) == 2,
            fmt::format("GLB version {} is not supported, only 2", read_word(file, 4)));
    require(read_word(file, 8) <= file.size() && read_word(file, 8) >= glb_header_bytes, cut_short);

    Chunks chunks;
    std::span<const std::byte> rest = file.first(read_word(file, 8)).subspan(glb_header_bytes);
    while (rest.size() >= chunk_header_bytes && chunks.binary.empty()) {
        const std::size_t length = read_word(rest, 0);
        const std::string_view type = as_text(rest.subspan(4, 4));
        require(length <= rest.size() - chunk_header_bytes, cut_short);
        const std::span<const std::byte> data = rest.subspan(chunk_header_bytes, length);
        if (chunks.json.empty()) {
            require(type == "JSON", "the first chunk of a GLB file must be JSON");
            // Some writers pad with zeros where the specification asks for spaces.
            chunks.json = as_text(data).substr(0, as_text(data).find_last_not_of('\0') + 1);
        } else if (type == std::string_view("BIN\0", 4)) {
            chunks.binary = data;
        }
        rest = rest.subspan(chunk_header_bytes + length);
    }
    return chunks;
}

void Document::check_version() const {
    // Later minor versions can be read, unless the file says that it needs one.
    const Json version = (*this)["asset"]["version"];
    if (parse_version(version).first != 2) {
        version.fail(fmt::format("glTF {} is not supported, only 2.0", excerpt(version.string())));
    }
    if (const Json least = (*this)["asset"]["minVersion"];
        least && parse_version(least) > std::pair(2U, 0U)) {
        least.fail(fmt::format("glTF {} is not supported, only 2.0", excerpt(least.string())));
    }
}

void Document::check_extensions() {
    const Json required = (*this)["extensionsRequired"];
    if (const std::vector<std::string> names = unsupported_among(required); !names.empty()) {
        required.fail(
            fmt::format("not supported: {}; export the model without that", fmt::join(names, ", ")));
    }
    for (const std::string& name : unsupported_among((*this)["extensionsUsed"])) {
        warn(fmt::format("the extension {} is not supported, and is ignored", name));
    }
}

void Document::read_buffers(const Blob& binary_chunk) {
    for (const Json& buffer : (*this)["buffers"].items()) {
        if (meshopt_extension(buffer)["fallback"].boolean(false)) {
            buffers_.emplace_back(); // only for readers that cannot decompress, so its file may be absent
            continue;
        }
        Blob blob; // stays empty for a placeholder, which only extensions refer to
        if (const Json uri = buffer["uri"]) {
            blob = read(uri);
        } else if (buffers_.empty()) {
            blob = binary_chunk;
        }
        const std::uint64_t length = buffer["byteLength"].whole();
        if (length <= blob.bytes.size()) {
            blob.bytes = blob.bytes.first(length);
        } else if (buffer["uri"] || !blob.bytes.empty()) {
            buffer["byteLength"].fail(
                fmt::format("is {}, but the data has only {} bytes", length, blob.bytes.size()));
        }
        buffers_.push_back(std::move(blob));
    }
}

void Document::decode_views() {
    const std::vector<Json> views = (*this)["bufferViews"].items();
    decoded_views_.resize(views.size());
    Jobs jobs;
    for (std::size_t index = 0; index < views.size(); ++index) {
        if (const Json extension = meshopt_extension(views[index])) {
            const std::span<const std::byte> source = range_of_buffer(extension);
            const std::size_t size = meshopt_decoded_size(extension);
            jobs.add(size,
                     [=, &target = decoded_views_[index]] { target = decode_meshopt(extension, source); });
        }
    }
    jobs.run({});
}

std::span<const std::byte> Document::view(const Json& index) const {
    const Json view = index.item_of((*this)["bufferViews"]);
    return meshopt_extension(view) ? decoded_views_[index.whole()] : range_of_buffer(view);
}

std::span<const std::byte> Document::range_of_buffer(const Json& view) const {
    const std::span<const std::byte> buffer = buffers_[view["buffer"].index_in((*this)["buffers"])].bytes;
    const std::uint64_t offset = view["byteOffset"].whole(0);
    const std::uint64_t length = view["byteLength"].whole();
    if (offset + length > buffer.size()) {
        view.fail(
            fmt::format("ends at byte {}, past the {} bytes of its buffer", offset + length, buffer.size()));
    }
    return buffer.subspan(offset, length);
}

Blob Document::read(const Json& uri) const {
    const std::string_view text = uri.string();
    try {
        Blob blob = read_uri(*finder_, path_.parent_path(), text);
        if (!blob.file.empty()) {
            const std::scoped_lock lock(files_mutex_);
            files_.insert(blob.file);
        }
        return blob;
    } catch (const Error& error) {
        uri.fail(error.what());
    }
}

void Document::warn(std::string_view message) {
    warnings_.push_back(fmt::format("{}: {}", path_.string(), message));
}

} // namespace tessera::gltf
