// A fragment stage but for shade(), which follows it.

#define VARYING in
#include "queue/draw.glsl"

layout(location = 0) out vec4 result;

vec4 shade(vec4 color, vec2 uv);

vec4 painted_at(vec2 uv) {
    ItemPaint paint = args.paints.at[varying_paint & item_paint_mask];
    vec2 texel = uv * paint.texture_size;
    mat2 span = mat2(dFdx(texel), dFdy(texel));
    return is_smoothed(paint, varying_paint)
               ? average_taps(paint, uv_limits_of(paint, varying_source), texel, span)
               : nearest_texel(paint, varying_source, texel);
}

bool is_straight() {
    return args.paints.at[varying_paint & item_paint_mask].blend == blend_custom;
}

/// The command's texture, with straight alpha.
vec4 sample_texture(vec2 uv) {
    vec4 color = painted_at(uv);
    return is_straight() ? color : unpremultiply(color);
}

void main() {
#ifdef UNSHADED // skipping the trip through straight alpha keeps light that has no alpha
    result = painted_at(varying_uv) * (is_straight() ? varying_color : premultiply(varying_color));
#else
    result = shade(sample_texture(varying_uv) * varying_color, varying_uv);
    result = is_straight() ? result : premultiply(result);
#endif
    if (args.opaque != 0) {
        if (result.a < 0.5) {
            discard;
        }
        result = vec4(is_straight() ? result.rgb : result.rgb / result.a, 1);
    }
}
