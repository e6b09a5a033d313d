// Fills a rough level of a radiance map. Its lobe is wide, so summing every texel of a small mipmap is exact and quick.
#define GB_GROUP_SIZE local_size_x = 32, local_size_y = 2
#define GB_MAY_REPEAT_PIXELS
#include "lib/kernel.glsl"
#include "lib/radiance_map.glsl"

layout(rgba32f) readonly uniform imageCube gb_cube;
writeonly uniform image2D gb_map;
uniform int gb_level, gb_cube_size;

void gb_pixel(ivec2 pixel) {
    vec3 square = gb_level_square(float(gb_level), vec2(imageSize(gb_map)));
    vec3 normal = gb_octahedral_direction(vec2(pixel) / (square.z - 1.0));
    float alpha2 = gb_level_alpha2(gb_level), total = 0.0, texel = 1.0 / float(gb_cube_size);
    int size = gb_cube_size;
    vec4 sum = vec4(0.0);
    for (int face = 0; face < 6; face++)
        for (int y = 0; y < size; y++)
            for (int x = 0; x < size; x++) {
                vec3 light = gb_cube_direction(face, (vec2(x, y) + 0.5) * texel);
                float nearness = inversesqrt(dot(light, light)), cosine = dot(light, normal) * nearness;
                float d = 0.5 * (1.0 - cosine) * (1.0 - alpha2) + alpha2;
                float weight = max(cosine, 0.0) * nearness * nearness * nearness / (d * d);
                sum += imageLoad(gb_cube, ivec3(x, y, face)) * weight;
                total += weight;
            }
    imageStore(gb_map, pixel + ivec2(square.xy), sum / total);
}
