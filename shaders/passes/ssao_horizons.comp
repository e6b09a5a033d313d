// GTAO (Jimenez et al. 2016): in slices through the line of sight, it finds the horizon on each side and integrates the
// cosine-weighted sky below it. It writes the hidden share, so that an open surface has exactly 0 and no noise.
#define GB_MAY_REPEAT_PIXELS
#define GB_ONE_CHANNEL
#include "lib/gbuffer.glsl"
#include "lib/kernel.glsl"
#include "lib/lattice.glsl"

uniform vec2 gb_radius; // in scene units, plus in pixels

// The sine of the angle by which a mesh's facets may rise above its smooth normals' plane without occluding it.
const float LEAST_RISE = 0.1;

// Abramowitz and Stegun 4.4.45: within 7e-5.
float arc_cosine(float x) {
    float a = abs(x), angle = sqrt(1.0 - a) * (1.5707288 + a * (-0.2121144 + a * (0.0742610 - 0.0187293 * a)));
    return x < 0.0 ? GB_PI - angle : angle;
}

// The integral of cos(angle to the normal) sin(angle to the eye), from the eye's direction down to a horizon.
// `normal` is in the slice: its part towards the horizon's side, and its part towards the eye.
float sky_above(float cosine, vec2 normal) {
    float sine2 = 1.0 - cosine * cosine;
    return 0.5 * (normal.y * sine2 + normal.x * (arc_cosine(cosine) - cosine * sqrt(sine2)));
}

// The share of the sky that is hidden on one side of a slice. `reach` is the radius on the screen, towards that side.
float hidden_on_side(gb_Point p, vec3 side, vec2 reach, float radius, float jitter) {
    vec2 normal = vec2(dot(p.normal, side), max(dot(p.normal, p.view), 1e-3));
    float lowest = clamp(-normal.x * inversesqrt(dot(normal, normal)), -1.0, 1.0), horizon = lowest;
    vec2 first = reach * inversesqrt(max(dot(reach, reach), 1e-20));
    for (int i = 0; i < GB_STEPS; i++) {
        float along = (float(i) + jitter) / float(GB_STEPS);
        vec2 wanted = floor(vec2(p.pixel) + 0.5 + first + reach * (along * along));
        vec2 place = clamp(wanted, vec2(0.0), gb_resolution - 1.0);
        float raw = gb_load_raw_depth(ivec2(place));
        vec3 offset = (gb_relative_position(place + 0.5, gb_linear_depth(raw)) - p.relative) / radius;
        float distance = length(offset), height = dot(offset, p.normal);
        // A pixel's centre lies beside the slice, so it is slid into it, parallel to the surface.
        vec2 in_slice = vec2(dot(offset, side), 0.0);
        in_slice.y = (height - normal.x * in_slice.x) / normal.y;
        float cosine = in_slice.y * inversesqrt(max(dot(in_slice, in_slice), 1e-20));
        cosine = mix(lowest, cosine, gb_saturate(5.0 - 4.0 * distance)); // fades out just beyond the radius
        horizon = mix(horizon, max(horizon, cosine), raw > 0.0 && place == wanted && height > LEAST_RISE * distance);
    }
    float hidden = sky_above(lowest, normal) - sky_above(min(horizon, 1.0), normal);
    return max(hidden, 0.0) * float(horizon > lowest);
}

void gb_pixel(ivec2 cell) {
    ivec2 pixel = gb_cell_pixel(cell);
    float raw = gb_load_raw_depth(pixel), depth = gb_linear_depth(raw);
    gb_Point p = gb_stored_point(gb_load(pixel), pixel, gb_cell_position(cell, depth));
    float radius = gb_radius.x + gb_radius.y * gb_footprint(depth);
    vec3 right = gb_normalize(cross(gb_view_inverse[1].xyz, p.view)), up = cross(p.view, right);
    mat2 to_screen = mat2(gb_screen_velocity(p.relative, right * radius).xy, gb_screen_velocity(p.relative, up * radius).xy);
    // Samples beyond the picture find nothing.
    to_screen *= min(gb_resolution.y / max(length(to_screen[1]), 1e-20), 1.0);

    int rank = gb_cell_rank(cell);
    float hidden = 0.0;
    for (int i = 0; i < GB_SLICES; i++) {
        float angle = (float(i) + (float(rank) + 0.5) / 16.0) * (GB_PI / float(GB_SLICES));
        float jitter = fract(0.03 + 0.618034 * float(rank + 16 * i));
        vec2 side = vec2(cos(angle), sin(angle));
        hidden += hidden_on_side(p, mat2x3(right, up) * side, to_screen * side, radius, jitter);
        hidden += hidden_on_side(p, mat2x3(right, up) * -side, to_screen * -side, radius, 1.0 - jitter);
    }
    imageStore(gb_values, cell, vec4(raw > 0.0 ? hidden / float(GB_SLICES) : 0.0));
    imageStore(gb_guides, cell, raw > 0.0 ? vec4(p.normal, depth) : vec4(0.0));
}
