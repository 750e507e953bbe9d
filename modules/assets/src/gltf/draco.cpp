#include "gltf/draco.hpp"

#include "tessera/core/error.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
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
std::uint32_t announced_count(draco::DecoderBuffer buffer) {
    draco::DracoHeader header{};
    draco::GeometryMetadata metadata;
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() ||
        ((header.flags & METADATA_FLAG_MASK) != 0 &&
         !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata))) {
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

std::unique_ptr<draco::Mesh> decode_stream(std::span<const std::byte> bytes, const Json& extension,
                                           std::uint64_t declared) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    std::string cause;
    try {
        // Encoders split vertices and drop triangles, so the counts need not be equal.
        if (const std::uint32_t count = announced_count(buffer); count > 3 * declared + 1024) {
            throw Error(fmt::format("it announces {} triangles or vertices, where the accessors have {}",
                                    count, declared));
        }
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (decoded.ok()) {
            return std::move(decoded).value();
        }
        cause = decoded.status().error_msg_string();
    } catch (const std::exception& error) { // a damaged count can ask for any amount of memory
        cause = error.what();
    }
    extension.fail(fmt::format("the compressed data is damaged: {}", cause));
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

DracoMesh decode_draco(const Document& document, const Json& extension, std::uint64_t declared) {
    const std::unique_ptr<draco::Mesh> source =
        decode_stream(document.view(extension["bufferView"]), extension, declared);
    DracoMesh mesh{.vertex_count = source->num_points()};
    mesh.indices.reserve(std::size_t{source->num_faces()} * 3);
    for (draco::FaceIndex face(0); face < source->num_faces(); ++face) {
        for (const draco::PointIndex& corner : source->face(face)) {
            mesh.indices.push_back(corner.value());
        }
    }
    if (mesh.indices.empty() || std::ranges::max(mesh.indices) >= mesh.vertex_count) {
        extension.fail("the compressed data has no triangles, or an index out of range");
    }
    for (std::int32_t index = 0; index < source->num_attributes(); ++index) {
        mesh.attributes.push_back(unpack(*source->attribute(index), source->num_points(), extension));
    }
    return mesh;
}

} // namespace tessera::gltf
