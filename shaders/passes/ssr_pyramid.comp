// Builds one level of lib/depth_pyramid.glsl.
#define GB_MAY_REPEAT_PIXELS
#include "lib/depth_pyramid.glsl"
#include "lib/gbuffer.glsl"
#include "lib/kernel.glsl"

#ifdef GB_FIRST_LEVEL
uniform vec2 gb_thickness; // in scene units, plus in cells

// 0 outside the picture, as where it is empty.
float depth_at(ivec2 cell) {
    ivec2 inside = gb_clamp_cell(cell);
    return gb_load_raw_depth(gb_cell_pixel(inside)) * float(inside == cell);
}

// The slope of the side whose next two cells line up with this one, which keeps a face flat up to its creases and
// outlines. Where neither side does, the gentler of the two.
float slope_along(ivec2 cell, ivec2 axis, float raw) {
    vec2 near = vec2(depth_at(cell - axis), depth_at(cell + axis));
    vec2 far = vec2(depth_at(cell - 2 * axis), depth_at(cell + 2 * axis));
    vec2 slopes = vec2(raw - near.x, near.y - raw), bends = abs(2.0 * near - far - raw);
    float straighter = mix(slopes.y, slopes.x, bends.x < bends.y);
    float gentler = clamp(0.0, min(slopes.x, slopes.y), max(slopes.x, slopes.y));
    return mix(gentler, straighter, min(bends.x, bends.y) < 0.25 * abs(straighter));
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
    ivec2 origin = gb_level_origin(gb_lattice.xy, gb_source_level), last = (gb_lattice.xy - 1) >> gb_source_level;
    vec4 bounds = GB_EMPTY_SLAB;
    for (int i = 0; i < 4; i++) {
        vec4 child = imageLoad(gb_pyramid, origin + min(2 * cell + ivec2(i & 1, i >> 1), last));
        float tilt = 0.5 * (abs(child.z) + abs(child.w));
        bounds.xy = vec2(max(bounds.x, child.x + tilt), min(bounds.y, child.y - tilt));
    }
    imageStore(gb_pyramid, gb_level_origin(gb_lattice.xy, gb_source_level + 1) + cell, bounds);
}
#endif
