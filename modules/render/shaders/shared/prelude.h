// Lets the headers in this folder compile as both C++ and GLSL. Buffers and push constants use the scalar
// block layout, which places members as C++ does.
#ifndef TESSERA_SHARED_PRELUDE_H
#define TESSERA_SHARED_PRELUDE_H

// clang-format off
#ifdef __cplusplus

#include "tessera/core/math.hpp"

#include <glm/mat3x2.hpp>

namespace tessera::shader {
using glm::mat3x2;
using uint = std::uint32_t;
}

#define BEGIN_SHARED namespace tessera::shader {
#define END_SHARED }
#define SHARED_FUNCTION constexpr
#define READ_POINTER(Type, bytes, alignment) \
    static_assert(sizeof(Type) == (bytes) && (bytes) % (alignment) == 0); \
    using Type##Ptr = std::uint64_t;
#define WRITE_POINTER(Type, bytes, alignment) READ_POINTER(Type, bytes, alignment)

#else

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

#define BEGIN_SHARED
#define END_SHARED
#define SHARED_FUNCTION
// These declare TypePtr, the address of an array: `pointer.at[index]`.
#define READ_POINTER(Type, bytes, alignment) \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) readonly buffer Type##Ptr { Type at[]; };
#define WRITE_POINTER(Type, bytes, alignment) \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) buffer Type##Ptr { Type at[]; };

#endif
// clang-format on

BEGIN_SHARED

WRITE_POINTER(uint, 4, 4)
WRITE_POINTER(float, 4, 4)
WRITE_POINTER(uint64_t, 8, 8)

const uint no_index = 0xFFFFFFFFU;
/// Pixels along the side of a tile: what one workgroup of a per-pixel kernel handles.
const uint tile_side = 16;

END_SHARED
#endif
