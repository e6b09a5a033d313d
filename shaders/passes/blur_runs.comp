// A symmetric filter along one axis, for software devices. There a bilinear tap costs four fetches, so each invocation
// instead makes a run of eight pixels from one set of fetches.
#define GB_MAY_REPEAT_PIXELS
#include "lib/kernel.glsl"

uniform sampler2D gb_source;
uniform ivec2 gb_axis;
uniform float gb_weights[GB_RADIUS + 1]; // from the centre outwards
writeonly uniform image2D gb_destination;

vec4 texels[8 + 2 * GB_RADIUS];

void store(ivec2 first, int i) {
    vec4 sum = gb_weights[0] * texels[i + GB_RADIUS];
    for (int j = 1; j <= GB_RADIUS; j++) sum += gb_weights[j] * (texels[i + GB_RADIUS - j] + texels[i + GB_RADIUS + j]);
    imageStore(gb_destination, first + i * gb_axis, sum); // GL drops what falls outside
}

void gb_pixel(ivec2 cell) {
    ivec2 first = cell + cell * gb_axis * 7, last = textureSize(gb_source, 0) - 1;
    for (int i = 0; i < texels.length(); i++)
        texels[i] = texelFetch(gb_source, clamp(first + (i - GB_RADIUS) * gb_axis, ivec2(0), last), 0);
    // Spelt out: the compiler would not unroll a loop this large, and `texels` would then live in memory.
    store(first, 0), store(first, 1), store(first, 2), store(first, 3);
    store(first, 4), store(first, 5), store(first, 6), store(first, 7);
}
