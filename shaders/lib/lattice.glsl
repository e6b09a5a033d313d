// Cells of a few pixels, each standing for the pixel in its middle. A cell's guide is that pixel's normal and depth.
#include "lib/view.glsl"

uniform ivec3 gb_lattice; // width, height, stride
// Images, because a software device loads from them faster than it fetches from textures.
layout(rgba32f) uniform image2D gb_guides;
#ifdef GB_ONE_CHANNEL
layout(r32f) uniform image2D gb_values;
#else
layout(rgba32f) uniform image2D gb_values;
#endif

ivec2 gb_cell_pixel(ivec2 cell) { return cell * gb_lattice.z + (gb_lattice.z >> 1); }
ivec2 gb_clamp_cell(ivec2 cell) { return clamp(cell, ivec2(0), gb_lattice.xy - 1); }

vec3 gb_cell_position(ivec2 cell, float depth) { return gb_relative_position(vec2(gb_cell_pixel(cell)) + 0.5, depth); }

// A cell's number, 0 to 15, in a 4 × 4 tile where neighbours differ most (Bayer's order).
int gb_cell_rank(ivec2 cell) {
    int mixed = cell.x ^ cell.y;
    return (mixed & 1) << 3 | (cell.y & 1) << 2 | (mixed & 2) | (cell.y & 2) >> 1;
}

// How far, from 0 to 1, a cell lies on the same surface as a point. `reach` is how many cells apart they may be.
float gb_cell_affinity(ivec2 cell, vec4 guide, vec3 relative, vec4 own_guide, float reach) {
    float height = abs(dot(gb_cell_position(cell, guide.w) - relative, own_guide.xyz));
    float tolerance = gb_footprint(own_guide.w) * float(gb_lattice.z) * 2.0 * reach;
    float alignment = gb_saturate(2.0 * dot(guide.xyz, own_guide.xyz) - 1.0);
    return mix(0.0, gb_saturate(1.0 - height / tolerance) * alignment, guide.w > 0.0);
}

// A pixel's value, from those of the four cells around it that share its surface. It falls to 0 where none does.
vec4 gb_upsample(ivec2 pixel, vec3 relative, vec4 own_guide) {
    vec2 place = vec2(pixel - (gb_lattice.z >> 1)) / float(gb_lattice.z), first = floor(place);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = 0; i < 4; i++) {
        ivec2 corner = ivec2(i & 1, i >> 1), cell = gb_clamp_cell(ivec2(first) + corner);
        // No corner's share is quite 0, since it may be the only one on this surface.
        vec2 share = 1.02 - abs(place - first - vec2(corner));
        float weight = share.x * share.y * gb_cell_affinity(cell, imageLoad(gb_guides, cell), relative, own_guide, 1.0);
        sum += imageLoad(gb_values, cell) * weight;
        total += weight;
    }
    return sum / max(total, 1e-4);
}

// How pixel coordinates and raw depth change as a point moves along a direction. The last component is the growth of
// clip w: a point moved by t has moved by t / (1 + t w) times the first three.
vec4 gb_screen_velocity(vec3 relative, vec3 direction) {
    vec4 clip = gb_relative_to_clip * vec4(relative, 1.0);
    vec4 change = gb_relative_to_clip * vec4(direction, 0.0) / clip.w;
    return vec4((change.xyz - clip.xyz / clip.w * change.w) * vec3(vec2(0.5, -0.5) * gb_resolution, 1.0), change.w);
}

// Two unit vectors at right angles to a third and to each other (Duff et al. 2017), then the third.
mat3 gb_basis_around(vec3 n) {
    float side = n.z >= 0.0 ? 1.0 : -1.0, a = -1.0 / (side + n.z), b = n.x * n.y * a;
    return mat3(1.0 + side * n.x * n.x * a, side * b, -side * n.x, b, side + n.y * n.y * a, -n.y, n);
}
