// Traces GB_RAYS reflected rays from each cell whose roughness is in a range. It writes their mean radiance times
// confidence, and confidence; or with GB_WRITES_HITS, where the mirror ray lands.
#define GB_MAY_REPEAT_PIXELS
#include "lib/depth_pyramid.glsl"
#include "lib/gbuffer.glsl"
#include "lib/kernel.glsl"

uniform sampler2D gb_hdr_buffer;
uniform vec2 gb_roughness_range;
uniform vec3 gb_limits; // distance, depth, roughness
uniform vec3 gb_fades;  // edge in pixels, facing, intensity
uniform int gb_steps;
writeonly uniform image2D gb_destination;

// 1 until three quarters of the limit, and 0 from the limit on.
float fade_before(float limit, float value) { return gb_saturate(4.0 - 4.0 * value / max(limit, 1e-30)); }

#ifdef GB_LOBES
// A GGX normal as seen from the eye (Dupuy and Benyoub 2023). The samples of a tile form a spiral.
vec3 facet_normal(gb_Point p, int index) {
    float alpha = p.roughness * p.roughness * smoothstep(GB_MIRROR_ROUGHNESS, 2.0 * GB_MIRROR_ROUGHNESS, p.roughness);
    // The lobe's farthest tail is left out: so few rays would draw it as sharp copies.
    float height = 0.92 * (float(index) + 0.5) / float(16 * GB_RAYS), angle = 2.39996323 * float(index);
    mat3 basis = gb_basis_around(p.normal);
    vec3 view = p.view * basis;
    view = gb_normalize(vec3(view.xy * alpha, abs(view.z)));
    float z = 1.0 - height * (1.0 + view.z);
    vec3 halfway = vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z) + view;
    return gb_normalize(basis * vec3(halfway.xy * alpha, halfway.z));
}

vec3 reflected(gb_Point p, int index) {
    vec3 direction = reflect(-p.view, facet_normal(p, index));
    return direction - 2.0 * min(dot(direction, p.normal), 0.0) * p.normal;
}
#else
vec3 reflected(gb_Point p, int index) { return reflect(-p.view, p.normal); }
#endif

// How surely the hit is where it seems to be. The surface is known at the middle of the cell, and is in doubt towards a
// neighbour that lies off its plane by more than the ray dives in a few cells, as at an outline.
float certainty(ivec2 cell, vec2 place, vec3 velocity) {
    vec4 slab = imageLoad(gb_pyramid, cell);
    vec2 offset = place - vec2(cell) - 0.5, outwards = sign(offset);
    vec2 beside = vec2(imageLoad(gb_pyramid, gb_clamp_cell(cell + ivec2(outwards.x, 0))).x,
                       imageLoad(gb_pyramid, gb_clamp_cell(cell + ivec2(0, outwards.y))).x);
    float dive = abs(velocity.z - dot(slab.zw, velocity.xy)) / max(length(velocity.xy), 1e-20);
    vec2 doubt = smoothstep(1.0, 4.0, abs(beside - slab.x - slab.zw * outwards) / max(dive, 1e-37));
    vec2 share = 1.0 - doubt * min(2.0 * abs(offset), 1.0);
    return share.x * share.y;
}

// Radiance times confidence, and confidence. `hit` is in cells, and NaN on a miss.
vec4 trace(gb_Point p, vec3 origin, vec3 direction, bool is_traced, out vec2 hit) {
    vec4 velocity = gb_screen_velocity(p.relative, direction);
    velocity.xy /= float(gb_lattice.z);
    float to_plane = (step(0.0, velocity.z) - origin.z) / velocity.z, growth = 1.0 + gb_limits.x * velocity.w;
    float end = min(growth > 0.0 ? gb_limits.x / growth : 1e30, velocity.z != 0.0 ? to_plane : 1e30);
    gb_Crossing crossing = gb_march(origin, velocity.xyz, is_traced ? end : 0.0, gb_steps);

    vec2 place = origin.xy + velocity.xy * crossing.along;
    vec2 margin = min(place, vec2(gb_lattice.xy) - place) * float(gb_lattice.z);
    float distance = crossing.along / max(1.0 - crossing.along * velocity.w, 1e-9);
    float confidence = smoothstep(0.0, 1.0, min(margin.x, margin.y) / max(gb_fades.x, 1e-9)) *
                       smoothstep(0.0, 1.0, (1.0 - dot(direction, p.view)) / max(gb_fades.y, 1e-9)) *
                       fade_before(gb_limits.x, distance) * (1.0 - smoothstep(0.25, 1.0, crossing.inside));
#if GB_RAYS == 1 // a rough surface's many rays average such doubts out
    confidence *= certainty(gb_clamp_cell(crossing.cell), place, velocity.xyz);
#endif
    vec3 radiance = texelFetch(gb_hdr_buffer, gb_cell_pixel(gb_clamp_cell(crossing.cell)), 0).rgb;
    hit = crossing.found ? place : vec2(GB_NAN);
    return crossing.found ? vec4(min(radiance, 1e30), 1.0) * confidence : vec4(0.0);
}

void gb_pixel(ivec2 cell) {
    ivec2 pixel = gb_cell_pixel(cell);
    float raw = gb_load_raw_depth(pixel), depth = gb_linear_depth(raw);
    gb_Stored stored = gb_load(pixel);
    gb_Point p = gb_stored_point(stored, pixel, gb_cell_position(cell, depth));
    float strength = gb_fades.z * fade_before(gb_limits.y, depth) * fade_before(gb_limits.z, p.roughness);
    bool takes_part = raw > 0.0 && gb_is_shaded(stored) && p.roughness >= gb_roughness_range.x && p.roughness < gb_roughness_range.y;

    vec4 sum = vec4(0.0);
    vec2 hit;
    for (int i = 0; i < GB_RAYS; i++)
        sum += trace(p, vec3(vec2(cell) + 0.5, raw), reflected(p, gb_cell_rank(cell) + 16 * i), takes_part && strength > 0.0, hit);
#ifdef GB_WRITES_HITS
    imageStore(gb_destination, cell, vec4(hit - 0.5, 0.0, 0.0));
#else
    imageStore(gb_destination, cell, takes_part ? sum * (strength / float(GB_RAYS)) : vec4(0.0));
#endif
#ifdef GB_LOBES
    imageStore(gb_guides, cell, takes_part ? vec4(p.normal, depth) : vec4(0.0));
#endif
}
