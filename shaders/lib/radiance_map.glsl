// Light from all around, prefiltered for nine roughnesses from 0 to 1. Each level is an octahedral square whose outer
// texels lie on its edges, so plain bilinear fetches leave no seams; a software device takes far longer over a cube map.
// The blurred levels lie side by side, and the sharp one below them. frame/light/radiance_map.c repeats the sizes.
#include "lib/common.glsl"

const float GB_LAST_LEVEL = 8.0, GB_BLURRED_SIZE = 256.0, GB_SMALLEST_SIZE = 64.0;
const int GB_FIRST_ROUGH_LEVEL = 3; // from here on they have the smallest size

// The corner and size of a level's square, in texels.
vec3 gb_level_square(float level, vec2 map_size) {
    float size = max(float(int(2.0 * GB_BLURRED_SIZE) >> int(level)), GB_SMALLEST_SIZE);
    float left = 2.0 * (GB_BLURRED_SIZE - size) + GB_SMALLEST_SIZE * max(level - float(GB_FIRST_ROUGH_LEVEL), 0.0);
    return level == 0.0 ? vec3(0.0, GB_BLURRED_SIZE, map_size.y - GB_BLURRED_SIZE) : vec3(left, 0.0, size);
}

float gb_level_alpha2(int level) {
    float alpha = float(level * level) / (GB_LAST_LEVEL * GB_LAST_LEVEL);
    return max(alpha * alpha, 1e-14);
}

// The inverse of GL's choice of a cube map's face and texel. The result lies on the cube.
vec3 gb_cube_direction(int face, vec2 uv) {
    vec2 p = 2.0 * uv - 1.0;
    float side = float(1 - 2 * (face & 1));
    vec3 on_x = vec3(side, -p.y, -side * p.x), on_y = vec3(p.x, side, side * p.y), on_z = vec3(side * p.x, -p.y, side);
    return mix(mix(on_z, on_y, bvec3(face < 4)), on_x, bvec3(face < 2));
}

vec2 gb_fold_octahedron(vec2 p) { return (1.0 - abs(p.yx)) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(p, vec2(0.0))); }

vec3 gb_octahedral_direction(vec2 uv) {
    vec2 p = 2.0 * uv - 1.0;
    float y = 1.0 - abs(p.x) - abs(p.y);
    return normalize(vec3(y < 0.0 ? gb_fold_octahedron(p) : p, y).xzy);
}

vec4 gb_fetch_level(sampler2D map, vec2 uv, float level) {
    vec2 map_size = vec2(textureSize(map, 0));
    vec3 square = gb_level_square(level, map_size);
    return textureLod(map, (square.xy + 0.5 + uv * (square.z - 1.0)) / map_size, 0.0);
}

// Premultiplied radiance, and coverage. The direction may have any length.
vec4 gb_sample_radiance(sampler2D map, vec3 d, float roughness) {
    vec2 p = d.xz / max(abs(d.x) + abs(d.y) + abs(d.z), 1e-30);
    vec2 uv = (d.y < 0.0 ? gb_fold_octahedron(p) : p) * 0.5 + 0.5;
    float level = gb_saturate(roughness) * GB_LAST_LEVEL, lower = min(floor(level), GB_LAST_LEVEL - 1.0);
    // A lobe's width grows with the square of roughness.
    float blend = (level * level - lower * lower) / (2.0 * lower + 1.0);
    return mix(gb_fetch_level(map, uv, lower), gb_fetch_level(map, uv, lower + 1.0), blend);
}
