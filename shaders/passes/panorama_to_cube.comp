#define GB_MAY_REPEAT_PIXELS
#include "lib/kernel.glsl"
#include "lib/panorama.glsl"

uniform sampler2D gb_panorama;
writeonly uniform imageCube gb_cube;

// The inverse of GL's choice of a cube map's face and texel.
vec3 direction_of(vec2 position) {
    int face = int(gl_GlobalInvocationID.z);
    vec2 p = 2.0 * position / vec2(gb_grid) - 1.0;
    float side = (face & 1) == 0 ? 1.0 : -1.0;
    return face < 2 ? vec3(side, -p.y, -side * p.x) : face < 4 ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side);
}

void gb_pixel(ivec2 pixel) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++)
        sum += gb_sample_panorama(gb_panorama, direction_of(vec2(pixel) + 0.25 + 0.5 * vec2(i & 1, i >> 1)), 1.0 / float(gb_grid.x));
    imageStore(gb_cube, ivec3(pixel, gl_GlobalInvocationID.z), vec4(0.25 * sum, 1.0));
}
