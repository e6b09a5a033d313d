// Fills the rough levels of a radiance map. Their lobes are wide, so summing every texel of a small mipmap is quick, and
// free of noise.
#define GB_GROUP_SIZE local_size_x = 32, local_size_y = 2
#define GB_MAY_REPEAT_PIXELS
#include "lib/brdf.glsl"
#include "lib/kernel.glsl"
#include "lib/radiance_map.glsl"

layout(rgba32f) readonly uniform imageCube gb_cube;
writeonly uniform image2D gb_map;
uniform int gb_cube_size;

const int LEVELS = int(GB_LAST_LEVEL) + 1 - GB_FIRST_ROUGH_LEVEL;

void gb_pixel(ivec2 pixel) {
    vec3 normal = gb_octahedral_direction(vec2(pixel) / (GB_SMALLEST_SIZE - 1.0));
    int size = gb_cube_size;
    float texel = 1.0 / float(size), totals[LEVELS];
    vec4 sums[LEVELS];
    for (int i = 0; i < LEVELS; i++) sums[i] = vec4(totals[i] = 0.0);
    for (int face = 0; face < 6; face++)
        for (int y = 0; y < size; y++)
            for (int x = 0; x < size; x++) {
                vec3 light = gb_cube_direction(face, (vec2(x, y) + 0.5) * texel);
                vec4 radiance = imageLoad(gb_cube, ivec3(x, y, face));
                float nearness = inversesqrt(dot(light, light)), cosine = dot(light, normal) * nearness;
                float projected_area = max(cosine, 0.0) * nearness * nearness * nearness;
                for (int i = 0; i < LEVELS; i++) {
                    float weight = projected_area / gb_ggx_denominator(1.0 - cosine, 1.0 + cosine, gb_level_alpha2(GB_FIRST_ROUGH_LEVEL + i));
                    sums[i] += radiance * weight;
                    totals[i] += weight;
                }
            }
    for (int i = 0; i < LEVELS; i++) {
        vec3 square = gb_level_square(float(GB_FIRST_ROUGH_LEVEL + i), vec2(imageSize(gb_map)));
        imageStore(gb_map, pixel + ivec2(square.xy), sums[i] / totals[i]);
    }
}
