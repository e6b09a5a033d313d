// The main function of a screen-space kernel: it calls gb_pixel for each cell of the grid, or each pair's upper one.
// Wide, low groups walk memory in order, which a software device rewards.
// Inside any `if`, llvmpipe reads each uniform once for every lane. A kernel that does not read what it writes should
// define GB_MAY_REPEAT_PIXELS first: cells past the edge then redo the edge's work, and no branch is needed.
#include "lib/rows.glsl"

#ifndef GB_GROUP_SIZE
#define GB_GROUP_SIZE local_size_x = 64, local_size_y = 4 / GB_ROWS
#endif
layout(GB_GROUP_SIZE) in;

#ifdef GB_LISTED_TILES
layout(std140, binding = 8) uniform gb_TileBlock { ivec4 gb_tiles[1024]; }; // each int is a top row and a left column

ivec2 gb_cell() {
    int tile = gb_tiles[gl_WorkGroupID.x >> 2][gl_WorkGroupID.x & 3u];
    return ivec2(tile & 0xFFFF, tile >> 16) + ivec2(gl_LocalInvocationID.xy) * ivec2(1, GB_ROWS);
}
#else
ivec2 gb_cell() { return ivec2(gl_GlobalInvocationID.xy) * ivec2(1, GB_ROWS); }
#endif

uniform ivec2 gb_grid;

void gb_pixel(ivec2 pixel);

void main() {
    ivec2 pixel = gb_cell();
#ifdef GB_MAY_REPEAT_PIXELS
    gb_pixel(min(pixel, gb_grid - 1));
#else
    if (all(lessThan(pixel, gb_grid))) gb_pixel(pixel);
#endif
}
