#define GB_MAY_REPEAT_PIXELS
#include "lib/frame.glsl"
#include "lib/kernel.glsl"

writeonly uniform image2D gb_hdr_buffer;

void gb_pixel(ivec2 pixel) { imageStore(gb_hdr_buffer, pixel, vec4(gb_background(pixel), 0.0)); }
