// Turns an image upside down.
#include "lib/kernel.glsl"

uniform sampler2D gb_source;
writeonly uniform image2D gb_destination;

void gb_pixel(ivec2 pixel) {
    imageStore(gb_destination, pixel, texelFetch(gb_source, ivec2(pixel.x, gb_grid.y - 1 - pixel.y), 0));
}
