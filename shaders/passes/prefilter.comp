// Fills a smooth level of a radiance map with the GGX lobe seen head-on (Karis 2013). Each sample reads the mipmap
// that matches its share of the lobe (Křivánek and Colbert 2008), so that small bright lights leave no specks.
#define GB_GROUP_SIZE local_size_x = 32, local_size_y = 2
#define GB_MAY_REPEAT_PIXELS
#include "lib/brdf.glsl"
#include "lib/kernel.glsl"
#include "lib/radiance_map.glsl"

uniform samplerCube gb_cube;
writeonly uniform image2D gb_map;
uniform int gb_level, gb_samples;

void gb_pixel(ivec2 pixel) {
    vec3 square = gb_level_square(float(gb_level), vec2(imageSize(gb_map)));
    vec3 normal = gb_octahedral_direction(vec2(pixel) / (square.z - 1.0));
    vec3 tangent = normalize(cross(abs(normal.y) < 0.9999 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0), normal));
    vec3 bitangent = cross(normal, tangent);
    float alpha2 = gb_level_alpha2(gb_level);
    float size = float(textureSize(gb_cube, 0).x), texel_angle = 4.0 * GB_PI / (6.0 * size * size);
    float above_horizon = 1.0 / (1.0 + alpha2); // the share of the lobe that counts
    vec2 spoke = vec2(1.0, 0.0);
    vec4 sum = vec4(0.0);
    float total = 0.0, count = float(gb_samples);
    for (float i = 0.0; i < count; i++) {
        // The samples are spread more widely than the lobe, and weighted for it, since bright lights show its tail.
        float rest = 1.0 - (i + 0.5) / count, u = (1.0 - rest * rest) * above_horizon;
        float sine2 = alpha2 * u / (1.0 - u + alpha2 * u), cosine = 1.0 - 2.0 * sine2;
        float solid_angle = 4.0 * GB_PI * gb_ggx_denominator(sine2, 1.0 - sine2, alpha2) / alpha2 * 2.0 * rest * above_horizon / count;
        vec3 light = normal * cosine + (tangent * spoke.x + bitangent * spoke.y) * (2.0 * sqrt(sine2 * (1.0 - sine2)));
        sum += textureLod(gb_cube, light, 0.5 * log2(solid_angle / texel_angle) + 0.5) * (cosine * rest);
        total += cosine * rest;
        spoke = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689) * spoke; // by the golden angle
    }
    imageStore(gb_map, pixel + ivec2(square.xy), sum / total);
}
