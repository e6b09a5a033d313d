// The main function of a screen-space kernel: it calls gb_pixel for each cell of the grid.
// Wide, low groups walk memory in order, which a software device rewards.
// Inside any `if`, llvmpipe reads each uniform once for every lane. A kernel that does not read what it writes should
// define GB_MAY_REPEAT_PIXELS first: cells past the edge then redo the edge's work, and no branch is needed.

#ifndef GB_GROUP_SIZE
#define GB_GROUP_SIZE local_size_x = 64, local_size_y = 4
#endif
layout(GB_GROUP_SIZE) in;

uniform ivec2 gb_grid, gb_grid_start;

void gb_pixel(ivec2 pixel);

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
#ifdef GB_MAY_REPEAT_PIXELS
    gb_pixel(gb_grid_start + min(pixel, gb_grid - 1));
#else
    if (all(lessThan(pixel, gb_grid))) gb_pixel(gb_grid_start + pixel);
#endif
}
