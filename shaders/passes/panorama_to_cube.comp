#define GB_MAY_REPEAT_PIXELS
#include "lib/kernel.glsl"
#include "lib/panorama.glsl"
#include "lib/radiance_map.glsl"

uniform sampler2D gb_panorama;
writeonly uniform imageCube gb_cube;

void gb_pixel(ivec2 pixel) {
    int face = int(gl_GlobalInvocationID.z);
    float texel = 1.0 / float(gb_grid.x);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++)
        sum += gb_sample_panorama(gb_panorama, gb_cube_direction(face, (vec2(pixel) + 0.25 + 0.5 * vec2(i & 1, i >> 1)) * texel), texel);
    imageStore(gb_cube, ivec3(pixel, face), vec4(0.25 * sum, 1.0));
}
