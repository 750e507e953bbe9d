#version 460
// Draws the bands of large triangles. Each lane finds the exact span of one row, and walks along it.

#include "lib/read_ahead.glsl"
#include "visibility/raster.glsl"
#include "visibility/write_sample.glsl"

layout(local_size_x_id = 0) in;

const int rows_at_once = 8;
const int lanes_in_row = int(group_size) / rows_at_once;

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

/// Trims a row's first and last column to those inside the edge. Floats find the column nearest to the edge,
/// and integers decide its side.
ivec2 trim_span(ivec2 span, Edge edge, int y) {
    const float far_away = 1 << 15;
    int64_t in_row = edge.at_origin + int64_t(edge.slope.y) * y;
    float crossing = float(in_row) * (edge.slope.x == 0 ? 0 : -1 / float(edge.slope.x));
    int nearest = round_to_int(clamp(crossing, -far_away, far_away));
    int outside = in_row + int64_t(edge.slope.x) * nearest < 0 ? 1 : 0;
    int last =
        edge.slope.x < 0 ? nearest - outside : (edge.slope.x == 0 && outside != 0 ? span.x - 1 : span.y);
    return ivec2(edge.slope.x > 0 ? max(span.x, nearest + outside) : span.x, min(span.y, last));
}

/// The span must not be empty.
void draw_span(View view, ScreenTriangle triangle, ivec2 first, int last_column) {
    uint layer = no_index;
    ivec2 pixel = first;
    if (on_cpu && has_option(raster_blended)) { // counting them first saves an atomic for each
        layer = 0;
        do {
            layer += is_in_front(view, pixel, depth_at(triangle.depth_plane, triangle.a, pixel)) ? 1 : 0;
        } while ((pixel.x += lanes_in_row) <= last_column);
        layer = reserve_layers(layer);
        pixel = first;
    }
    do {
        write_sample(view, pixel, depth_at(triangle.depth_plane, triangle.a, pixel), triangle.id, on_cpu,
                     layer);
    } while ((pixel.x += lanes_in_row) <= last_column);
}

void draw_band(ScreenTriangle triangle) {
    count_triangles(own_counter(queue_counter), triangle.band == 0 && lane_index() == 0 ? 1 : 0);
    View view = load_view(triangle.view);
    ivec4 bounds = pixel_bounds(view, triangle.a, triangle.b, triangle.c);
    int start = first_band_row(bounds) + int(triangle.band) * band_height(bounds);
    int bottom = min(start + band_height(bounds) - 1, bounds.w);
    Edge ab = make_edge(triangle.a, triangle.b);
    Edge bc = make_edge(triangle.b, triangle.c);
    Edge ca = make_edge(triangle.c, triangle.a);
    ivec2 lane = ivec2(lane_index() % lanes_in_row, lane_index() / lanes_in_row);
    prepare_samples(view, triangle.id);

    int top = max(start, bounds.y);
    do {
        int y = top + lane.y;
        ivec2 span = trim_span(trim_span(trim_span(bounds.xz, ab, y), bc, y), ca, y);
        if (all(lessThanEqual(ivec2(span.x + lane.x, y), ivec2(span.y, bottom)))) {
            draw_span(view, triangle, ivec2(span.x + lane.x, y), span.y);
        }
    } while ((top += rows_at_once) <= bottom);
}

/// Each step loads the link after it, and that one's triangle, while it draws.
void draw_list(uint band) {
    if (band != no_index) { // see WHILE
        uvec2 link = unpack32(band_links().at[band]);
        do {
            ScreenTriangle triangle = args.queue.at[link.y];
            triangle.band = band - link.y;
            uint next = link.x;
            link = unpack32(band_links().at[next == no_index ? band : next]);
            read_ahead(uint64_t(args.queue) + uint64_t(link.y) * screen_triangle_bytes,
                       screen_triangle_bytes);
            draw_band(triangle);
            band = next;
        } while (band != no_index);
    }
}

void main() {
    uint count = min(own_counter(queue_counter).at[0].count, args.queue_capacity);
    if (!on_cpu) {
        UNIFORM_LOOP(item, gl_WorkGroupID.x, count, gl_NumWorkGroups.x, draw_band(args.queue.at[item]));
    } else if (count > 0) {
        UNIFORM_LOOP(list, 0, lists_in_strip, 1,
                     draw_list(strip_lists().at[gl_WorkGroupID.x * lists_in_strip + list]));
        keep_reads_ahead(uint64_t(args.queue));
    }
}
