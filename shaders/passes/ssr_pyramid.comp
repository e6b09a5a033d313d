// Builds one level of lib/depth_pyramid.glsl.
#include "lib/depth_pyramid.glsl"
#include "lib/gbuffer.glsl"
#include "lib/kernel.glsl"

layout(rgba32f) uniform image2D gb_pyramid;

#ifdef GB_FIRST_LEVEL
uniform vec2 gb_thickness; // in scene units, plus in cells

float depth_at(ivec2 cell) { return gb_load_raw_depth(gb_cell_pixel(gb_clamp_cell(cell))); }

// The gentler of the two sides' slopes, which is the one that does not span an outline.
float slope_along(ivec2 cell, ivec2 axis, float raw) {
    float before = raw - depth_at(cell - axis), after = depth_at(cell + axis) - raw;
    bool is_first = gb_clamp_cell(cell - axis) == cell, is_last = gb_clamp_cell(cell + axis) == cell;
    if (is_first || is_last) return abs(before + after) < 0.05 * raw ? before + after : 0.0;
    return before * sign(after) <= 0.0 ? 0.0 : abs(before) < abs(after) ? before : after;
}

void gb_pixel(ivec2 cell) {
    float raw = depth_at(cell), depth = gb_linear_depth(raw);
    float back = gb_raw_depth(depth + gb_thickness.x + gb_thickness.y * gb_footprint(depth) * float(gb_lattice.z));
    vec2 slope = vec2(slope_along(cell, ivec2(1, 0), raw), slope_along(cell, ivec2(0, 1), raw));
    // A steep curved surface leaves cracks between its cells' planes, which this closes.
    back -= 0.5 * (abs(slope.x) + abs(slope.y));
    imageStore(gb_pyramid, cell, raw > 0.0 ? vec4(raw, back, slope) : GB_EMPTY_SLAB);
}
#else
uniform int gb_source_level;

void gb_pixel(ivec2 cell) {
    ivec2 origin = gb_level_origin(gb_source_level), last = (gb_lattice.xy - 1) >> gb_source_level;
    vec4 bounds = GB_EMPTY_SLAB;
    for (int i = 0; i < 4; i++) {
        vec4 child = imageLoad(gb_pyramid, origin + min(2 * cell + ivec2(i & 1, i >> 1), last));
        float tilt = 0.5 * (abs(child.z) + abs(child.w));
        bounds.xy = vec2(max(bounds.x, child.x + tilt), min(bounds.y, child.y - tilt));
    }
    imageStore(gb_pyramid, gb_level_origin(gb_source_level + 1) + cell, bounds);
}
#endif
