// For a sparse grid over the picture: the raw depth, and how much light the first cascade lets near that point.
#define GB_MAY_REPEAT_PIXELS
#define GB_GROUP_SIZE local_size_x = 32, local_size_y = 4
#define GB_SHADOW_COUNT 1
#include "lib/gbuffer.glsl"
#include "lib/kernel.glsl"
#include "lib/shadows.glsl"

writeonly uniform image2D gb_destination;

// In texels. Where a finer cascade could help, the grid's points are at most about three times this far apart.
const float SPREAD = 5.0;

void gb_pixel(ivec2 cell) {
    ivec2 pixel = cell * (ivec2(gb_resolution) - 1) / (gb_grid - 1);
    float raw_depth = gb_load_raw_depth(pixel), light = 0.0;
    vec4 lookup = gb_cascade_lookup(gb_shadows[0], gb_relative_position(vec2(pixel) + 0.5, gb_linear_depth(raw_depth)));
    for (int i = 0; i < 9; i++)
        light += texture(gb_shadow_map_0, lookup + vec4(i % 3 - 1, i / 3 - 1, 0, 0) * (SPREAD * gb_shadows[0].texel));
    imageStore(gb_destination, cell, vec4(raw_depth, light, 0.0, 0.0));
}
