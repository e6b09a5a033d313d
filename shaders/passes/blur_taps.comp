// A weighted sum of bilinear taps: every step of every blur. GB_TAPS counts them.
#define GB_MAY_REPEAT_PIXELS
#include "lib/kernel.glsl"

uniform sampler2D gb_source;
uniform vec2 gb_mapping;       // a pixel lies at pixel * x + y in the source
uniform vec3 gb_taps[GB_TAPS]; // offset in the source's pixels, and weight
writeonly uniform image2D gb_destination;

#ifdef GB_BLEND
uniform sampler2D gb_sharper; // of the destination's size
uniform float gb_share;       // that the taps have in the result
#endif

void gb_pixel(ivec2 pixel) {
    vec2 centre = vec2(pixel) * gb_mapping.x + gb_mapping.y + 0.5, texel = 1.0 / vec2(textureSize(gb_source, 0));
    vec4 sum = vec4(0.0);
    for (int i = 0; i < GB_TAPS; i++) sum += gb_taps[i].z * textureLod(gb_source, (centre + gb_taps[i].xy) * texel, 0.0);
#ifdef GB_BLEND
    sum = mix(texelFetch(gb_sharper, pixel, 0), sum, gb_share);
#endif
    imageStore(gb_destination, pixel, sum);
}
