// Averages five cells along an axis. The outer two count half, so each phase of the 4 × 4 pattern counts once.
#define GB_MAY_REPEAT_PIXELS
#include "lib/kernel.glsl"
#include "lib/lattice.glsl"

uniform ivec2 gb_axis;
writeonly uniform image2D gb_destination;

void gb_pixel(ivec2 cell) {
    vec4 guide = imageLoad(gb_guides, cell), sum = imageLoad(gb_values, cell);
    vec3 relative = gb_cell_position(cell, guide.w);
    float total = 1.0;
    for (int i = 0; i < 4; i++) {
        int offset = i < 2 ? i - 2 : i - 1;
        ivec2 other = gb_clamp_cell(cell + gb_axis * offset);
        float reach = float(abs(offset));
        float weight = gb_cell_affinity(other, imageLoad(gb_guides, other), relative, guide, reach) / reach;
        sum += imageLoad(gb_values, other) * weight;
        total += weight;
    }
    imageStore(gb_destination, cell, guide.w > 0.0 ? sum / total : vec4(0.0));
}
