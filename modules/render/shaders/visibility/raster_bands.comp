#version 460
// One workgroup to a band of a large triangle, which it sweeps with a stamp of one pixel for each lane.

#include "visibility/raster.glsl"

#include "visibility/write_sample.glsl"

layout(local_size_x_id = 0) in;

const ivec2 stamp = ivec2(group_size < 16 ? 4 : 8, group_size < 16 ? group_size / 4 : group_size / 8);

/// A pixel is inside an edge where `at_origin + dot(slope, pixel)` is not negative.
struct Edge {
    int64_t at_origin;
    ivec2 slope;
};

Edge make_edge(ivec2 from, ivec2 to) {
    ivec2 edge = to - from;
    // Pixel centres are whole multiples of `subpixels`, so dividing by it, rounding down, keeps the sign.
    return Edge(wide_cross(from, edge) + edge_bias(edge) >> subpixel_bits, ivec2(-edge.y, edge.x));
}

int64_t value_at(Edge edge, ivec2 pixel) {
    return edge.at_origin + int64_t(edge.slope.x) * pixel.x + int64_t(edge.slope.y) * pixel.y;
}

/// Trims a span of columns to those that the edge may admit in the stamp's rows, from `y` on.
vec2 trim_span(vec2 span, Edge edge, int y) {
    float value = float(value_at(edge, ivec2(0, edge.slope.y > 0 ? y + stamp.y - 1 : y)));
    float crossing = -value / float(edge.slope.x);
    const float rounding = 0.01;
    return vec2(edge.slope.x > 0 ? max(span.x, crossing - rounding) : span.x,
                edge.slope.x < 0 ? min(span.y, crossing + rounding) : span.y);
}

void draw_band(ScreenTriangle triangle) {
    count_triangles(own_counter(queue_counter), triangle.band == 0 && gl_LocalInvocationIndex == 0 ? 1 : 0);
    View view = load_view(triangle.view);
    ivec4 bounds = pixel_bounds(view, triangle.a, triangle.b, triangle.c);
    int top = bounds.y + int(triangle.band) * band_height(bounds);
    int bottom = min(top + band_height(bounds) - 1, bounds.w);
    Edge ab = make_edge(triangle.a, triangle.b);
    Edge bc = make_edge(triangle.b, triangle.c);
    Edge ca = make_edge(triangle.c, triangle.a);
    ivec2 lane = ivec2(gl_LocalInvocationIndex % stamp.x, gl_LocalInvocationIndex / stamp.x);

    for (int y = top; y <= bottom; y += stamp.y) {
        vec2 span = trim_span(trim_span(trim_span(vec2(bounds.xz), ab, y), bc, y), ca, y);
        int left = int(ceil(min(span.x, 2 * view.guard_band)));
        int right = int(floor(max(span.y, -2 * view.guard_band)));
        ivec2 pixel = ivec2(left, y) + lane;
        i64vec3 values = i64vec3(value_at(ab, pixel), value_at(bc, pixel), value_at(ca, pixel));
        i64vec3 step = i64vec3(ab.slope.x, bc.slope.x, ca.slope.x) * stamp.x;
        for (int x = left; x <= right; x += stamp.x, pixel.x += stamp.x, values += step) {
            if ((values.x | values.y | values.z) >= 0 && pixel.x <= right && pixel.y <= bottom) {
                write_sample(view, pixel, depth_at(triangle.depth_plane, triangle.a, pixel), triangle.id);
            }
        }
    }
}

void main() {
    uint count = min(own_counter(queue_counter).at[0].count, args.queue_capacity);
    UNIFORM_LOOP(item, gl_WorkGroupID.x, count, gl_NumWorkGroups.x, draw_band(args.queue.at[item]));
}
