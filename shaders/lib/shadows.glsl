// Reading shadow maps. Each lookup gives (u, v, layer, the receiver's raw depth).
#include "lib/view.glsl"

// What the shadow pass asks of the rasteriser, for geometry that writes its own depth.
const float GB_SLOPE_BIAS = 2.75;

#if defined(GB_SHADOW_COUNT)
#if GB_SHADOW_COUNT > 0
struct gb_Shadow {
    vec4 to_light[3];
    vec4 cascades[4];
    float texel, depth_scale, depth_offset;
};

layout(std140, binding = 5) uniform gb_ShadowBlock { gb_Shadow gb_shadows[GB_SHADOW_COUNT]; };

uniform sampler2DArrayShadow gb_shadow_map_0, gb_shadow_map_1, gb_shadow_map_2, gb_shadow_map_3, gb_shadow_map_4,
    gb_shadow_map_5, gb_shadow_map_6, gb_shadow_map_7, gb_shadow_map_8, gb_shadow_map_9, gb_shadow_map_10,
    gb_shadow_map_11, gb_shadow_map_12, gb_shadow_map_13, gb_shadow_map_14, gb_shadow_map_15;

vec3 gb_to_light(gb_Shadow s, vec3 relative) {
    vec4 p = vec4(relative, 1.0);
    return vec3(dot(s.to_light[0], p), dot(s.to_light[1], p), dot(s.to_light[2], p));
}

// How far a receiver is moved towards the light: half a texel, and the error of reconstructing it from depth.
float gb_receiver_bias(vec3 relative, float texel_size) {
    float depth = dot(relative, gb_camera_forward);
    return 0.5 * texel_size + 0.05 * gb_footprint(depth) + 4e-6 * abs(depth);
}

// The finer cascades fill the top left quarter of their layers.
void gb_prefer_cascade(gb_Shadow s, int i, vec2 p, inout vec4 best) {
    vec2 uv = p * s.cascades[i].xy + s.cascades[i].zw, offset = abs(uv - 0.25);
    best = mix(best, vec4(uv, i, s.cascades[i].x), bvec4(max(offset.x, offset.y) < 0.25 - 2.5 * s.texel));
}

// Outside every cascade, the coarsest one's free border says "lit".
vec4 gb_cascade_lookup(gb_Shadow s, vec3 relative) {
    vec3 p = gb_to_light(s, relative);
    vec4 best = vec4(p.xy * s.cascades[0].xy + s.cascades[0].zw, 0.0, s.cascades[0].x);
    gb_prefer_cascade(s, 1, p.xy, best);
    gb_prefer_cascade(s, 2, p.xy, best);
    gb_prefer_cascade(s, 3, p.xy, best);
    float depth = p.z - gb_receiver_bias(relative, s.texel / best.w);
    return vec4(best.xyz, max(depth * s.depth_scale + s.depth_offset + 1e-6, 0.0));
}

vec4 gb_perspective_lookup(gb_Shadow s, vec3 relative, vec3 p, float layer) {
    float depth = p.z - gb_receiver_bias(relative, p.z * s.texel / s.cascades[0].x);
    return vec4(p.xy / p.z * s.cascades[0].xy + 0.5, layer, depth > 0.0 ? s.depth_offset / depth : 1.0);
}

vec4 gb_spot_lookup(gb_Shadow s, vec3 relative) { return gb_perspective_lookup(s, relative, gb_to_light(s, relative), 0.0); }

vec4 gb_cube_lookup(gb_Shadow s, vec3 relative) {
    vec3 p = gb_to_light(s, relative), a = abs(p);
    vec4 face = a.x >= max(a.y, a.z) ? vec4(p.yzx, 0.0) : a.y >= a.z ? vec4(p.zxy, 2.0) : vec4(p, 4.0);
    bool negative = face.z < 0.0;
    return gb_perspective_lookup(s, relative, vec3(face.x, negative ? -face.yz : face.yz), face.w + float(negative));
}

// Four bilinear comparisons make a tent over 3×3 texels. A caller that has no use for the result may ask for just one.
float gb_filter_shadow(sampler2DArrayShadow map, vec4 lookup, float texel, int taps) {
    float sum = 0.0;
    int tap = 0;
    do sum += texture(map, lookup + vec4((vec2(tap & 1, tap >> 1) - 0.5) * texel, 0.0, 0.0));
    while (++tap < taps);
    return 0.25 * sum;
}

#if defined(GB_SETTLED_SHADOW)
uniform float gb_settled_shadow; // see frame/light/shadow_tiles.h

float gb_filter_main_shadow(sampler2DArrayShadow map, vec4 lookup, float texel) { return gb_settled_shadow; }
#elif defined(GB_SHADOW_RANGES) && defined(GB_COMPUTE_STAGE)
uniform samplerBuffer gb_shadow_ranges; // see frame/light/shadow_ranges.h
uniform vec2 gb_shadow_blocks;          // how many span a side, and that rounded up

// llvmpipe skips no branch and runs every loop at least once, so settled pixels take one tap, where it is in the cache.
float gb_filter_main_shadow(sampler2DArrayShadow map, vec4 lookup, float texel) {
    int across = int(gb_shadow_blocks.y);
    ivec2 block = ivec2(clamp(lookup.xy * gb_shadow_blocks.x, 0.0, gb_shadow_blocks.y - 1.0));
    vec2 range = texelFetch(gb_shadow_ranges, (int(lookup.z) * across + block.y) * across + block.x).xy;
    bool is_lit = lookup.w >= range.y, is_settled = is_lit || lookup.w < range.x;
    float filtered = gb_filter_shadow(map, mix(lookup, vec4(0.0), bvec4(is_settled)), texel, is_settled ? 1 : 4);
    return mix(filtered, float(is_lit), is_settled);
}
#else
float gb_filter_main_shadow(sampler2DArrayShadow map, vec4 lookup, float texel) { return gb_filter_shadow(map, lookup, texel, 4); }
#endif

#define GB_MAPPED_SHADOW(slot, lookup, relative) \
    (slot == 0 ? gb_filter_main_shadow(gb_shadow_map_0, lookup(gb_shadows[0], relative), gb_shadows[0].texel) \
               : gb_filter_shadow(gb_shadow_map_##slot, lookup(gb_shadows[slot], relative), gb_shadows[slot].texel, 4))
#endif
#endif
