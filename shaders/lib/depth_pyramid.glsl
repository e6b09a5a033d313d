// A pyramid of slabs over a lattice, and rays through it. Everything is in cells and raw depth, where rays are straight
// and flat surfaces are flat.
//
// A texel is (front, back, slope across, slope down), about the middle of its cell. On level 0 the slab follows the
// surface; above, it is level and holds its four children. The levels share one image, because fetching from a level that
// differs between pixels is slow on a software device: the others lie in a row along level 0's longer side.
#include "lib/lattice.glsl"

layout(rgba32f) uniform image2D gb_pyramid;

const vec4 GB_EMPTY_SLAB = vec4(-1.0, 2.0, 0.0, 0.0);

ivec2 gb_level_origin(ivec2 cells, int level) {
    ivec2 padded = (cells + (1 << GB_TOP_LEVEL) - 1) >> GB_TOP_LEVEL << GB_TOP_LEVEL;
    return mix(cells, padded - (2 * padded >> level), bvec2(cells.x >= cells.y, cells.x < cells.y)) * min(level, 1);
}

struct gb_Crossing {
    bool found;
    float along;  // in lengths of the direction
    ivec2 cell;
    float inside; // how deep in the slab the ray came in from the side: 0 at the front, 1 at the back
};

// The first surface that a ray enters from its front, before `end`. A ray never hits the plane that it leaves.
gb_Crossing gb_march(vec3 origin, vec3 direction, float end, int steps) {
    ivec2 cells = gb_lattice.xy;
    vec2 forward = step(0.0, direction.xy);
    vec2 pace = (2.0 * forward - 1.0) / max(abs(direction.xy), 1e-20);
    vec2 to_border = (forward * vec2(cells) - origin.xy) * pace;
    float per_cell = min(abs(pace.x), abs(pace.y)), nudge = per_cell / 128.0;
    end = min(end, min(to_border.x, to_border.y) - nudge);

    float t = 0.5 * per_cell + nudge;
    int level = 0;
    bool found = false;
    vec4 slab = GB_EMPTY_SLAB;
    float depth_in = 0.0;
    ivec2 place = ivec2(origin.xy + direction.xy * t);
    for (int i = 0; i < steps && t < end && !found; i++) {
        ivec2 cell = place >> level;
        slab = imageLoad(gb_pyramid, gb_level_origin(cells, level) + cell);
        float size = float(1 << level);
        vec2 to_walls = ((vec2(cell) + forward) * size - origin.xy) * pace;
        float t_out = max(min(to_walls.x, to_walls.y), t);

        // The ray's depth, sheared so that the slab is level.
        float rate = direction.z - dot(slab.zw, direction.xy);
        depth_in = origin.z - dot(slab.zw, origin.xy - vec2(cell) - 0.5) + rate * t;
        float depth_out = depth_in + rate * (t_out - t);
        bool touches = min(depth_in, depth_out) <= slab.x && max(depth_in, depth_out) >= slab.y && (level > 0 || rate < 0.0);
        float entry = clamp(depth_in, slab.y, slab.x) - depth_in;
        t = mix(t_out + nudge, min(t + abs(entry) / max(abs(rate), 1e-37), t_out), touches);

        found = touches && level == 0;
        place = found ? place : ivec2(origin.xy + direction.xy * t);
        bool left_parent = place >> (level + 1) != cell >> 1;
        level = touches ? level - 1 : min(level + int(left_parent), GB_TOP_LEVEL);
    }
    return gb_Crossing(found && t < end, t, place, gb_saturate((slab.x - depth_in) / max(slab.x - slab.y, 1e-37)));
}
