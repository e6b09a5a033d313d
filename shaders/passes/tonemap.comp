#define GB_MAY_REPEAT_PIXELS
#include "lib/kernel.glsl"
#include "lib/tonemap.glsl"

uniform sampler2D gb_hdr_buffer;
writeonly uniform image2D gb_color_buffer;

void gb_pixel(ivec2 pixel) { imageStore(gb_color_buffer, pixel, gb_display(texelFetch(gb_hdr_buffer, pixel, 0), pixel)); }
