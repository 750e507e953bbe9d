// What the shaders that lay pictures and the interface over each other take.
#ifndef TESSERA_UI_H
#define TESSERA_UI_H

#ifdef __cplusplus
namespace tessera::app {
using uint = std::uint32_t;
using Vertices = std::uint64_t;
#else
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
#endif

struct Vertex {
    vec2 position; ///< in pixels
    vec2 uv;
    uint color; ///< sRGB bytes, with straight alpha
};

#ifndef __cplusplus
layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Vertices {
    Vertex at[];
};
#endif

struct DrawArguments {
    Vertices vertices;
    vec2 size; ///< of the target
    uint image;
};

#ifdef __cplusplus
} // namespace tessera::app
#endif
#endif
