#version 460
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 1) in;

layout(buffer_reference) buffer Words {
    uint at[];
};

layout(push_constant) uniform Push {
    Words source;
    Words product;
};

layout(constant_id = 0) const uint factor = 1;

void main() {
    product.at[gl_WorkGroupID.x] = source.at[gl_WorkGroupID.x] * factor;
}
