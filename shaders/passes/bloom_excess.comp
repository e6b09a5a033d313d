// The mean, over a square of pixels, of the light above the threshold. A plain background does not glow.
#define GB_MAY_REPEAT_PIXELS
#include "lib/frame.glsl"
#include "lib/kernel.glsl"
#include "lib/view.glsl"

uniform sampler2D gb_hdr_buffer;
uniform int gb_shrink;
uniform float gb_threshold;
writeonly uniform image2D gb_destination;

vec3 excess_at(ivec2 pixel) {
    vec4 hdr = texelFetch(gb_hdr_buffer, pixel, 0);
    // One pixel that is not finite would otherwise spread over the picture.
    vec3 own = mix(clamp(hdr.rgb - gb_background(pixel) * (1.0 - hdr.a), 0.0, 1e18), vec3(0.0), isnan(hdr.rgb));
    // All channels shrink alike, which keeps the hue.
    return own * gb_saturate(1.0 - gb_threshold / max(gb_largest(own) * gb_exposure, 1e-30));
}

void gb_pixel(ivec2 cell) {
    vec3 sum = vec3(0.0);
    for (int y = 0; y < gb_shrink; y++)
        for (int x = 0; x < gb_shrink; x++) sum += excess_at(min(cell * gb_shrink + ivec2(x, y), ivec2(gb_resolution) - 1));
    imageStore(gb_destination, cell, vec4(sum / float(gb_shrink * gb_shrink), 0.0));
}
