#include "lib/kernel.glsl"

uniform sampler2D gb_tight, gb_wide;
uniform int gb_shrink;
uniform float gb_intensity;
layout(rgba32f) uniform image2D gb_hdr_buffer;

void gb_pixel(ivec2 pixel) {
    vec2 uv = (vec2(pixel) + 0.5) / vec2(textureSize(gb_tight, 0) * gb_shrink);
    vec3 glow = 0.5 * (textureLod(gb_tight, uv, 0.0).rgb + textureLod(gb_wide, uv, 0.0).rgb);
    imageStore(gb_hdr_buffer, pixel, imageLoad(gb_hdr_buffer, pixel) + vec4(gb_intensity * glow, 0.0));
}
