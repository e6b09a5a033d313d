// FXAA (Lottes 2009): it follows each edge to its nearer step, infers from that how much of the pixel lies across the
// edge, and mixes in that much of the neighbour. It works on encoded colours, where contrast is as the eye sees it.
#define GB_MAY_REPEAT_PIXELS
#include "lib/common.glsl"
#include "lib/kernel.glsl"

uniform sampler2D gb_source;
writeonly uniform image2D gb_destination;

const float LEAST_CONTRAST = 1.0 / 24.0, LEAST_RELATIVE_CONTRAST = 1.0 / 8.0;
const float FARTHEST_SEARCH = 28.0; // in pixels
const float SPECK_SMOOTHING = 0.5;

float luma(vec4 color) { return dot(color.rgb, vec3(0.299, 0.587, 0.114)); }
vec4 color_at(ivec2 pixel) { return texelFetch(gb_source, clamp(pixel, ivec2(0), gb_grid - 1), 0); }
vec3 luma_column(ivec2 p) { return vec3(luma(color_at(p - ivec2(0, 1))), luma(color_at(p)), luma(color_at(p + ivec2(0, 1)))); }
float luma_at(vec2 uv) { return luma(textureLod(gb_source, uv, 0.0)); }

// The share of a pixel that lies across its edge. `start` is a uv on the edge, and `rise` is the change of luma across it.
float share_across(vec2 start, vec2 along, float own, float rise, bool is_edge) {
    vec2 reach = vec2(0.0), change = vec2(0.0); // backwards and forwards
    vec2 going = vec2(is_edge);
    // With a fixed count the compiler would unroll this, and a software device would run every step for every pixel.
    while (going.x + going.y > 0.0) {
        reach += going * (1.0 + floor(0.25 * reach));
        // In units of the rise, and 0 while the edge goes on.
        change = (vec2(luma_at(start - along * reach.x), luma_at(start + along * reach.y)) - own) / rise - 0.5;
        going *= step(abs(change), vec2(0.25)) * step(reach, vec2(FARTHEST_SEARCH));
    }
    float nearer_change = reach.x < reach.y ? change.x : change.y;
    return nearer_change > 0.25 ? 0.5 - (min(reach.x, reach.y) - 0.5) / (reach.x + reach.y - 1.0) : 0.0;
}

// A pixel unlike all its neighbours has no edge to follow, so it is mixed by how much it stands out.
float share_of_speck(mat3 l, float contrast) {
    const vec3 tent = vec3(1.0, 2.0, 1.0);
    float around = (dot(tent, l * tent) - 4.0 * l[1][1]) / 12.0;
    float unlike = smoothstep(0.0, 1.0, abs(around - l[1][1]) / contrast);
    return SPECK_SMOOTHING * unlike * unlike * unlike;
}

void gb_pixel(ivec2 pixel) {
    mat3 l = mat3(luma_column(pixel - ivec2(1, 0)), luma_column(pixel), luma_column(pixel + ivec2(1, 0)));
    float own = l[1][1];
    vec4 cross4 = vec4(l[0][1], l[2][1], l[1][0], l[1][2]);
    float brightest = max(gb_largest(cross4.xyz), max(cross4.w, own));
    float contrast = brightest + max(gb_largest(-cross4.xyz), max(-cross4.w, -own));
    bool is_edge = contrast >= max(LEAST_CONTRAST, brightest * LEAST_RELATIVE_CONTRAST);

    const vec3 bend = vec3(1.0, -2.0, 1.0), tent = vec3(1.0, 2.0, 1.0);
    bool is_level = dot(abs(bend * l), tent) >= dot(abs(l * bend), tent);
    vec2 rises = (is_level ? cross4.zw : cross4.xy) - own;
    bool is_before = abs(rises.x) >= abs(rises.y);
    float rise = is_before ? rises.x : rises.y;
    vec2 across = (is_level ? vec2(0.0, 1.0) : vec2(1.0, 0.0)) * (is_before ? -1.0 : 1.0);
    is_edge = is_edge && rise != 0.0;

    vec2 size = vec2(gb_grid), start = (vec2(pixel) + 0.5 + 0.5 * across) / size;
    float share = max(share_across(start, across.yx / size, own, rise, is_edge), share_of_speck(l, contrast));
    imageStore(gb_destination, pixel, mix(color_at(pixel), color_at(pixel + ivec2(across)), is_edge ? share : 0.0));
}
