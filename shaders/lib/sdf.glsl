// Shapes and operators for distance fields. Shapes are centred on the origin, and those with an axis stand along Y, as
// gb.shapes' do; swizzle p for another axis. Distances are exact unless a comment says that they are a lower bound.

float sd_sphere(vec3 p, float radius) { return length(p) - radius; }

float sd_box(vec3 p, vec3 half_size) {
    vec3 excess = abs(p) - half_size;
    return length(max(excess, 0.0)) + min(max(excess.x, max(excess.y, excess.z)), 0.0);
}

// The rounding stays within half_size.
float sd_round_box(vec3 p, vec3 half_size, float radius) { return sd_box(p, half_size - radius) - radius; }

float sd_torus(vec3 p, float radius, float tube_radius) { return length(vec2(length(p.xz) - radius, p.y)) - tube_radius; }

// The solid lies behind the unit normal.
float sd_plane(vec3 p, vec3 normal) { return dot(p, normal); }

// The solid between y = ±half_height, over a shape in the XZ plane whose distance is given.
float op_extrude(float planar_distance, float y, float half_height) {
    vec2 excess = vec2(planar_distance, abs(y) - half_height);
    return length(max(excess, 0.0)) + min(max(excess.x, excess.y), 0.0);
}

float sd_cylinder(vec3 p, float radius, float half_height) { return op_extrude(length(p.xz) - radius, p.y, half_height); }

float sd_segment(vec3 p, vec3 a, vec3 b) {
    vec3 along = b - a;
    return distance(p, a + along * clamp(dot(p - a, along) / max(dot(along, along), 1e-30), 0.0, 1.0));
}

float sd_capsule(vec3 p, vec3 a, vec3 b, float radius) { return sd_segment(p, a, b) - radius; }

// Its base has the radius, and its tip is at y = half_height.
float sd_cone(vec3 p, float radius, float half_height) {
    vec3 q = vec3(length(p.xz), p.y, 0.0), tip = vec3(0.0, half_height, 0.0), rim = vec3(radius, -half_height, 0.0);
    bool is_inside = q.y > -half_height && 2.0 * half_height * q.x < radius * (half_height - q.y);
    return min(sd_segment(q, rim, tip), sd_segment(q, rim, -tip)) * (is_inside ? -1.0 : 1.0);
}

// `apothem` reaches the middle of a side, and two sides face ±Z. A lower bound.
float sd_hex_prism(vec3 p, float apothem, float half_height) {
    p = abs(p);
    return op_extrude(max(dot(p.xz, vec2(sqrt(0.75), 0.5)), p.z) - apothem, p.y, half_height);
}

// `radius` reaches its corners. A lower bound.
float sd_octahedron(vec3 p, float radius) { return (dot(abs(p), vec3(1.0)) - radius) * inversesqrt(3.0); }

// Its corners are (1, 1, 1), (1, -1, -1), (-1, 1, -1) and (-1, -1, 1), times half_size. A lower bound.
float sd_tetrahedron(vec3 p, float half_size) {
    return (max(abs(p.x + p.y) - p.z, abs(p.x - p.y) + p.z) - half_size) * inversesqrt(3.0);
}

// That tetrahedron, replaced `levels` times by four of half its size. A lower bound.
float sd_sierpinski(vec3 p, float half_size, int levels) {
    for (int i = 0; i < levels; i++) {
        // Mirrors take the nearest corner to (1, 1, 1).
        p.xy -= min(p.x + p.y, 0.0);
        p.xz -= min(p.x + p.z, 0.0);
        p.yz -= min(p.y + p.z, 0.0);
        half_size *= 0.5;
        p -= half_size;
    }
    return sd_tetrahedron(p, half_size);
}

// Menger's sponge. A lower bound.
float sd_menger(vec3 p, float half_size, int levels) {
    float result = sd_box(p, vec3(half_size)), cell = 2.0 * half_size;
    for (int i = 0; i < levels; i++) {
        // A point is in a tunnel if two of its coordinates are in the middle third of their cell.
        vec3 q = abs(p - cell * round(p * (1.0 / cell)));
        float median = max(min(q.x, q.y), min(max(q.x, q.y), q.z));
        cell *= 1.0 / 3.0;
        result = max(result, 0.5 * cell - median);
    }
    return result;
}

// ---- On distances ----

float op_union(float a, float b) { return min(a, b); }
float op_intersect(float a, float b) { return max(a, b); }
float op_subtract(float a, float b) { return max(a, -b); } // a without b
float op_morph(float a, float b, float share_of_b) { return mix(a, b, share_of_b); }
float op_shell(float a, float thickness) { return abs(a) - 0.5 * thickness; }

// These blend where a and b differ by less than `width`.
float op_smooth_union(float a, float b, float width) {
    float overlap = max(width - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / max(4.0 * width, 1e-30);
}

float op_smooth_intersect(float a, float b, float width) { return -op_smooth_union(-a, -b, width); }
float op_smooth_subtract(float a, float b, float width) { return -op_smooth_union(-a, b, width); }

// -log(exp(-sharpness a) + exp(-sharpness b)) / sharpness, in a form that cannot overflow.
float op_soft_min(float a, float b, float sharpness) { return min(a, b) - log(1.0 + exp(-sharpness * abs(a - b))) / sharpness; }

// ---- On positions: hand the result to a shape ----

// A copy at every multiple of the period. An axis with a period of 0 does not repeat.
vec3 op_repeat(vec3 p, vec3 period) { return p - period * round(p / max(period, 1e-20)); }

// At most `each_side` copies on either side of the middle one.
vec3 op_repeat(vec3 p, vec3 period, vec3 each_side) { return p - period * clamp(round(p / max(period, 1e-20)), -each_side, each_side); }

// Turns the shape counter-clockwise about an axis.
vec3 op_rotate(vec3 p, vec3 axis, float angle_radians) {
    axis = normalize(axis);
    return mix(axis * dot(axis, p), p, cos(angle_radians)) - cross(axis, p) * sin(angle_radians);
}

// These two overstate distances; lower step_scale if holes appear.
vec3 op_twist(vec3 p, vec3 axis, float radians_per_unit) { return op_rotate(p, axis, radians_per_unit * dot(p, normalize(axis))); }

// Curls the X axis towards +Y.
vec3 op_bend(vec3 p, float radians_per_unit) { return op_rotate(p, vec3(0.0, 0.0, 1.0), radians_per_unit * p.x); }

// A repeatable number from 0 up to 1 for each cell of a grid, the same on every device.
float sd_random(ivec3 cell) {
    uint h = uint(cell.x) * 0x9E3779B1u + uint(cell.y) * 0x85EBCA77u + uint(cell.z) * 0xC2B2AE3Du + 1u;
    h = (h ^ h >> 16) * 0x85EBCA6Bu;
    h = (h ^ h >> 13) * 0xC2B2AE35u;
    return float((h ^ h >> 16) >> 8) / 16777216.0;
}
