// Adds a sample to a running mean: of radiance and coverage, or with GB_DISPLAY of the light that the display would
// give. A highlight is clipped before it is averaged, or it would swamp its edge.
#include "lib/kernel.glsl"
#include "lib/tonemap.glsl"

uniform sampler2D gb_hdr_buffer;
layout(rgba32f) uniform image2D gb_mean;
writeonly uniform image2D gb_result;
uniform float gb_weight;
uniform int gb_is_last;

void gb_pixel(ivec2 pixel) {
    vec4 value = texelFetch(gb_hdr_buffer, pixel, 0);
#ifdef GB_DISPLAY
    value.rgb = gb_saturate(gb_display_color(value, pixel));
#endif
    if (gb_weight < 1.0) {
        // Where the samples agree the mean is exact, as the background must be.
        vec4 mean = imageLoad(gb_mean, pixel);
        value = mix(mean * (1.0 - gb_weight) + value * gb_weight, value, equal(mean, value));
    }
    if (gb_is_last == 0) {
        imageStore(gb_mean, pixel, value);
        return;
    }
#ifdef GB_DISPLAY
    value.rgb = gb_encode_srgb(value.rgb);
#endif
    imageStore(gb_result, pixel, value);
}
