#version 460
// Draws a line just outside the pixels whose ids are selected.

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform utexture2D textures[];
layout(binding = 1) uniform writeonly image2D images[];
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Bits {
    uint words[];
};
layout(push_constant) uniform Push {
    Bits selected; ///< by id; the last word is 0 and stands for all higher ones
    uint last_word;
    int width;
    uint ids;
    uint color;
};

bool is_selected(ivec2 pixel, ivec2 size) {
    uint id = texelFetch(textures[ids], clamp(pixel, ivec2(0), size - 1), 0).r;
    return (selected.words[min(id / 32, last_word)] >> id % 32 & 1) != 0;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = textureSize(textures[ids], 0);
    if (any(greaterThanEqual(pixel, size)) || is_selected(pixel, size)) {
        return;
    }
    if (is_selected(pixel + ivec2(width, 0), size) || is_selected(pixel - ivec2(width, 0), size) ||
        is_selected(pixel + ivec2(0, width), size) || is_selected(pixel - ivec2(0, width), size)) {
        imageStore(images[color], pixel, vec4(0.04, 0.75, 0.9, 1));
    }
}
