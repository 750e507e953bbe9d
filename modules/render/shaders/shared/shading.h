// Lights and materials, and the arguments of the passes that turn visibility into light.
#ifndef TESSERA_SHARED_SHADING_H
#define TESSERA_SHARED_SHADING_H

#include "shared/light_table.h"
#include "shared/visibility.h"

BEGIN_SHARED

// What a bin's shaders are specialised to, so that a material pays only for what it uses.
const uint feature_maps = 1;
const uint feature_unlit = 2;
const uint feature_reflectance = 4; ///< anything but the default index of refraction and specular colour
const uint feature_clearcoat = 8;
const uint feature_sheen = 16;
const uint feature_transmission = 32;
const uint feature_iridescence = 64;
const uint feature_anisotropy = 128;

struct PbrParameters {
    vec4 base_color;
    vec3 emissive;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float ior;
    float specular;
    vec3 specular_color;
    float clearcoat;
    float clearcoat_roughness;
    float clearcoat_normal_scale;
    vec3 sheen_color;
    float sheen_roughness;
    float transmission;
    float thickness;
    float attenuation_distance;
    vec3 attenuation_color;
    float iridescence;
    float iridescence_ior;
    float iridescence_thickness_min;
    float iridescence_thickness_max;
    float anisotropy;
    float anisotropy_rotation;
    float specular_glossiness; ///< 1 or 0
    float glossiness;
};

const uint base_color_map = 0;
const uint metallic_roughness_map = 1;
const uint normal_map = 2;
const uint occlusion_map = 3;
const uint emissive_map = 4;
const uint specular_map = 5;
const uint specular_color_map = 6;
const uint clearcoat_map = 7;
const uint clearcoat_roughness_map = 8;
const uint clearcoat_normal_map = 9;
const uint sheen_color_map = 10;
const uint sheen_roughness_map = 11;
const uint transmission_map = 12;
const uint thickness_map = 13;
const uint iridescence_map = 14;
const uint iridescence_thickness_map = 15;
const uint anisotropy_map = 16;
const uint specular_glossiness_map = 17;

struct Light {
    vec3 position; ///< relative to the camera
    float inverse_range_squared;
    vec3 direction; ///< in which the light travels
    float cone_scale;
    vec3 intensity;
    float cone_offset;
    uint first_shadow_view;
    uint shadow_view_count;
    uint unused[2];
};
READ_POINTER(Light, 64, 16)

const uint light_slice_count = 256;

/// Local lights follow the directional ones, sorted by depth. `light_grid` holds, for each depth slice, the
/// first and the last-plus-one of them that reach it; then a bit mask of them for each column of tiles; then
/// one for each row.
struct Lighting {
    vec3 fog_color;
    float fog_density;
    float fog_inverse_end;
    uint fog_from_environment;
    vec3 block_light;
    uint unused;
    uint directional_count;
    uint mask_words;
    float slice_scale; ///< a depth's slice is (depth - slice_start) * slice_scale
    float slice_start;
    float environment_intensity;
    float exposure;
};
READ_POINTER(Lighting, 64, 4)

const uint classify_one_bin = 1;
const uint classify_every_tile = 2; ///< later passes read all of the colour image
const uint classify_sky = 4;
const uint classify_over_background = 8; ///< tiles without layers go into a picture that was cleared to it
const uint classify_layers = 16;

/// A listed tile is x | y << 10 | view << 20, with this if it has layers.
const uint listed_with_layers = 1U << 31U;

struct ClassifyArguments {
    ViewPtr view;
    uint64_tPtr visibility;
    SlotPtr slots;
    MaterialPtr materials;
    CounterPtr counters; ///< by bin
    uintPtr bin_tiles;   ///< by bin, with room for every tile
    uintPtr tile_flags;
    uintPtr first_layers; ///< by pixel
    uint only_bin;
    uint color;
    uint sky;
    float sky_intensity;
};

const uint shade_environment = 1;
const uint shade_shadows = 2;
const uint shade_local_lights = 4;
const uint shade_ambient_occlusion = 8;
const uint shade_layers = 16; ///< shades blended layers instead of pixels
const uint shade_layers_of_many_views = 32;
const uint shade_from_tables = 64; ///< see light_table.h
/// From this bit on, the tone curve of pixels that go straight into the finished picture.
const uint shade_curve_shift = 7;

/// What every bin's shading of one view shares. It is too large for push constants, so it goes by address.
struct ShadeInputs {
    Lighting lighting;
    LightPtr lights;
    uintPtr light_grid;
    ViewPtr shadow_views;
    floatPtr shadow_depths;
    uint64_tPtr visibility;
    uint64_tPtr light_table;
    uint64_tPtr brdf_entries;
    uint specular_cube;
    uint irradiance_cube;
    uint brdf_table;
    uint ambient_occlusion;
    uint opaque_color; ///< with mips, for transmission
    uint specular_side;
    float sample_phase; ///< in [0, 1); differs between the samples that are averaged
    float sample_count;
};
READ_POINTER(ShadeInputs, 152, 8)

struct ShadeArguments {
    Scene scene;
    ViewPtr view;
    SlotPtr slots;
    ShadeInputsPtr inputs;
    CounterPtr counter;
    uintPtr tiles;
    LayerPtr layers;
    /// For each layer, four halves: its light's blue, and the share of the light behind that it lets through.
    uint64_tPtr layer_colors;
    uint layer_capacity;
    uint bin; ///< no_index if there is only one
    uint color;
    uint picture; ///< with a tone curve, this gets the tiles that have no layers
};

const uint composite_run = 256; ///< the pixels of one row that a workgroup takes

struct CompositeArguments {
    LayerPtr layers;
    uint64_tPtr layer_colors;
    uintPtr tile_flags;
    uvec2 size;
    uint layer_capacity;
    uint color;
};

const uint attribute_depth = 0;
const uint attribute_id = 1;
const uint attribute_normal = 2;
const uint attribute_motion = 3;
const uint attribute_mask = 3;
const uint attribute_to_buffer = 4; ///< for a capture: one word to a pixel, or three for a normal

struct AttributeArguments {
    Scene scene;
    ViewPtr view;
    SlotPtr slots;
    uint64_tPtr visibility;
    ViewPtr previous_view;
    InstancePtr previous_instances;
    uintPtr values;
    uint previous_count;
    uint target;
};

END_SHARED
#endif
