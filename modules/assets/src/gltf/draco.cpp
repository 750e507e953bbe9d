#include "gltf/draco.hpp"

#include "gltf/geometry.hpp"
#include "tessera/core/error.hpp"

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace tessera::gltf {
namespace {

ComponentType component_type(const draco::PointAttribute& attribute, const Json& extension) {
    switch (attribute.data_type()) {
    case draco::DT_INT8:
        return signed_byte;
    case draco::DT_UINT8:
        return unsigned_byte;
    case draco::DT_INT16:
        return signed_short;
    case draco::DT_UINT16:
        return unsigned_short;
    case draco::DT_INT32: // glTF has no such type, but some encoders keep joints in it
    case draco::DT_UINT32:
        return unsigned_int;
    case draco::DT_FLOAT32:
        return single_float;
    default:
        extension.fail(fmt::format("attribute {} has a type that glTF lacks", attribute.unique_id()));
    }
}

/// Draco stores equal values once; this gives each vertex its own.
DracoMesh::Attribute unpack(const draco::PointAttribute& attribute, std::uint32_t count,
                            const Json& extension) {
    DracoMesh::Attribute result{.id = attribute.unique_id(),
                                .components = attribute.num_components(),
                                .component_type = component_type(attribute, extension)};
    const std::size_t size = result.components * draco::DataTypeLength(attribute.data_type());
    if (size == 0 || (!attribute.is_mapping_identity() && attribute.indices_map_size() < count)) {
        extension.fail("the compressed data is damaged");
    }
    result.bytes.resize(size * count);
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
        const draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(vertex));
        if (value.value() >= attribute.size()) {
            extension.fail("the compressed data is damaged");
        }
        std::memcpy(&result.bytes[vertex * size], attribute.GetAddress(value), size);
    }
    return result;
}

/// The larger of a stream's counts of triangles and vertices, or 0 if it is too damaged to tell. They follow
/// the header and the metadata, in an order that depends on the method. glTF names version 2.2 of the format.
std::uint32_t announced_count(const draco::DracoHeader& header, draco::DecoderBuffer buffer) {
    if (draco::GeometryMetadata metadata;
        (header.flags & METADATA_FLAG_MASK) != 0 &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) {
        return 0;
    }
    const bool edgebreaker = header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING;
    const bool older = std::pair(header.version_major, header.version_minor) < std::pair(2, 2);
    buffer.Advance(edgebreaker ? 1 : 0); // the kind of traversal
    std::uint32_t largest = 0;
    for (int field = 0; field < (edgebreaker && older ? 3 : 2); ++field) {
        std::uint32_t count = 0;
        const bool fixed = header.version_major < 2 || (older && !edgebreaker);
        largest = (fixed ? buffer.Decode(&count) : draco::DecodeVarint(&count, &buffer))
                      ? std::max(largest, count)
                      : largest;
    }
    return largest;
}

void throw_unless_ok(const draco::Status& status) {
    if (!status.ok()) {
        throw Error(status.error_msg_string());
    }
}

/// Five bytes of a stream can list an attribute of 255 components, which every vertex then gets. This looks
/// at the list once Draco has read it, and before it makes room for any values.
template <typename Decoder>
class BoundedDecoder final : public Decoder {
public:
    explicit BoundedDecoder(std::uint64_t most_components) : most_components_(most_components) {}

private:
    bool DecodeAllAttributes() override { // NOLINT(readability-identifier-naming)
        std::uint64_t components = 0;
        for (std::int32_t index = 0; index < this->point_cloud()->num_attributes(); ++index) {
            components += this->point_cloud()->attribute(index)->num_components();
        }
        if (components > most_components_) {
            throw Error(fmt::format("its attributes have {} components for each vertex; the limit is {}",
                                    components, most_components_));
        }
        return Decoder::DecodeAllAttributes();
    }

    std::uint64_t most_components_;
};

void decode_stream(std::span<const std::byte> bytes, const Json& extension, const PrimitiveSize& size,
                   draco::Mesh& mesh) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    try {
        draco::DracoHeader header{};
        draco::DecoderBuffer rest = buffer;
        throw_unless_ok(draco::PointCloudDecoder::DecodeHeader(&rest, &header));
        // Encoders split vertices and drop triangles, so the counts need not be equal.
        const std::uint64_t declared = std::max(size.elements, size.vertices);
        if (const std::uint32_t count = announced_count(header, rest); count > 3 * declared + 1024) {
            throw Error(fmt::format("it announces {} triangles or vertices, where the accessors have {}",
                                    count, declared));
        }
        const std::uint64_t most_components = 64 + (2 * size.influences); // a joint and a weight for each
        const draco::DecoderOptions options;
        if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING) {
            throw_unless_ok(BoundedDecoder<draco::MeshEdgebreakerDecoder>(most_components)
                                .Decode(options, &buffer, &mesh));
        } else {
            throw_unless_ok(BoundedDecoder<draco::MeshSequentialDecoder>(most_components)
                                .Decode(options, &buffer, &mesh));
        }
    } catch (const std::exception& error) { // a damaged count can ask for any amount of memory
        extension.fail(fmt::format("the compressed data is damaged: {}", error.what()));
    }
}

} // namespace

Accessor::Elements DracoMesh::elements(const Json& id) const {
    const auto found = std::ranges::find(attributes, id.whole(), &Attribute::id);
    if (found == attributes.end()) {
        id.fail(fmt::format("the compressed data has no attribute {}", id.whole()));
    }
    return {found->bytes, vertex_count, found->components, found->component_type,
            found->bytes.size() / vertex_count};
}

DracoMesh decode_draco(const Document& document, const Json& primitive) {
    const Json extension = draco_extension(primitive);
    draco::Mesh source;
    decode_stream(document.view(extension["bufferView"]), extension, measure_primitive(document, primitive),
                  source);
    DracoMesh mesh{.vertex_count = source.num_points()};
    mesh.indices.reserve(std::size_t{source.num_faces()} * 3);
    for (draco::FaceIndex face(0); face < source.num_faces(); ++face) {
        for (const draco::PointIndex& corner : source.face(face)) {
            mesh.indices.push_back(corner.value());
        }
    }
    if (mesh.indices.empty() || std::ranges::max(mesh.indices) >= mesh.vertex_count) {
        extension.fail("the compressed data has no triangles, or an index out of range");
    }
    for (std::int32_t index = 0; index < source.num_attributes(); ++index) {
        mesh.attributes.push_back(unpack(*source.attribute(index), source.num_points(), extension));
    }
    return mesh;
}

} // namespace tessera::gltf
