// Sphere tracing of the user's field. llvmpipe reads a uniform inside a loop once for each lane, so the loops here work
// on local copies.
#include "geometry/traced.glsl"

float sdf(vec3 p);

uniform vec3 gb_sdf_size;
uniform int gb_sdf_max_steps;
uniform float gb_sdf_step_scale, gb_sdf_max_distance, gb_sdf_normal_distance;
uniform float gb_sdf_hit_distance, gb_sdf_hit_pixels; // one of them is 0
uniform float gb_sdf_stretch;                         // the most scene units that one unit of the field spans

#ifdef GB_WORLD_SPACE
vec3 gb_to_field(vec4 relative) { return relative.xyz + gb_camera_position * relative.w; }
vec3 gb_from_field_normal(vec3 normal) { return normal; }
#else
vec3 gb_to_field(vec4 relative) { return (gb_relative_to_local * relative).xyz; }
vec3 gb_from_field_normal(vec3 normal) { return gb_normal_matrix * normal; }
#endif

// A pixel's width in the field's units.
float gb_field_footprint(float depth) { return gb_footprint(depth) / gb_sdf_stretch; }

// The depths between which a ray is marched, and the box's outward local normals there.
struct gb_Span {
    float first, last;
    bool starts_on_box, ends_on_box;
    vec3 entry_normal, exit_normal;
};

gb_Span gb_span_of(gb_Ray ray) {
#ifdef GB_FULL_SCREEN
    return gb_Span(gb_planes.x, ray.far, false, false, vec3(0.0), vec3(0.0));
#else
    vec3 start = (gb_relative_to_local * vec4(ray.start, 1.0)).xyz, direction = mat3(gb_relative_to_local) * ray.direction;
    vec3 heading = mix(vec3(1.0), vec3(-1.0), lessThan(direction, vec3(0.0))), slowness = 1.0 / max(abs(direction), 1e-20);
    vec3 entries = (-0.5 * gb_sdf_size - heading * start) * slowness, exits = (0.5 * gb_sdf_size - heading * start) * slowness;
    float entry = gb_largest(entries), exit = -gb_largest(-exits);
    gb_Span span = gb_Span(max(entry, ray.near), min(exit, ray.far), entry >= ray.near, exit < ray.far,
                           -heading * step(entry, entries), heading * step(exits, vec3(exit)));
#ifndef GB_CLIPPED
    span.last = span.first <= exit ? ray.far : exit;
    span.ends_on_box = false;
#endif
    return span;
#endif
}

struct gb_March {
    bool is_hit;
    bool is_inside; // the ray began inside the solid, and met the surface from behind
    bool is_cap;    // it met a face of the box, where that cuts the solid
    int steps;
    float depth, distance; // the latter is the field's last value
};

// The ray in the field's own units: it is at start + t × direction, for t up to `reach`.
struct gb_Path {
    vec3 start, direction;
    float reach;
    float tolerance, tolerance_growth; // the hit distance at t = 0, and for each unit of t
};

float gb_tolerance(gb_Path path, float t) { return path.tolerance + t * path.tolerance_growth; }

// Marches on from t, where the field times `side` is `value`. A step that lands beyond the surface brackets it, and later
// steps stay in the bracket, so a field that overstates its distances still gives a clean surface.
bool gb_trace(gb_Path path, float side, bool is_open, inout float t, inout float value, inout int steps) {
    int max_steps = gb_sdf_max_steps;
    float step_scale = gb_sdf_step_scale, before = t, beyond = 1e37, last_t, last_value;
    bool is_going;
    do {
        last_t = t;
        last_value = value;
        t += value * step_scale;
        t = min(mix(0.5 * (before + beyond), t, t >= before && t < beyond), path.reach);
        value = side * sdf(path.start + t * path.direction);
        before = mix(before, t, value > 0.0);
        beyond = mix(beyond, t, value < 0.0);
        steps++;
        is_going = all(bvec4(is_open, abs(value) > gb_tolerance(path, t), before < path.reach, steps < max_steps));
    } while (is_going);
    // A ray that runs out of steps while it skims the surface has as good as hit it.
    float tolerance = gb_tolerance(path, t) * (steps < max_steps || gb_sdf_hit_pixels == 0.0 ? 1.0 : 16.0);
    bool is_close = abs(value) <= tolerance;
    // The secant through the last two samples removes nearly all of the remaining error.
    float slowness = (t - last_t) / (last_value - value);
    t = clamp(t + (is_close && slowness > 0.0 ? value * min(slowness, 16.0) : 0.0), 0.0, path.reach);
    return is_close || beyond < 1e37;
}

// A single-sided solid has no inside, so a ray that begins there first makes its way out.
void gb_leave_solid(gb_Path path, bool is_inside, inout float t, inout float value, inout int steps) {
    int max_steps = gb_sdf_max_steps;
    float step_scale = gb_sdf_step_scale, least = 1e-4 * path.reach;
    while (is_inside) {
        t += max(-value * step_scale, max(8.0 * gb_tolerance(path, t), min(least, 1e-3 * t)));
        value = sdf(path.start + t * path.direction);
        is_inside = ++steps < max_steps && t < path.reach && value < 4.0 * gb_tolerance(path, t);
    }
}

gb_March gb_march(gb_Ray ray, gb_Span span) {
    const float rounding = 5e-7;
    vec3 velocity = gb_to_field(vec4(ray.direction, 0.0)), start = gb_to_field(vec4(ray.start, 1.0)) + span.first * velocity;
    float speed = length(velocity), growth = gb_field_footprint(1.0) - gb_field_footprint(0.0);
    gb_Path path = gb_Path(start, velocity / speed, min((span.last - span.first) * speed, gb_sdf_max_distance),
                           gb_sdf_hit_distance + gb_sdf_hit_pixels * gb_field_footprint(span.first) + rounding * gb_largest(abs(start)),
                           gb_sdf_hit_pixels * growth / speed + rounding);
    float t = 0.0, first_value = sdf(start), value = first_value;
    int steps = 1;
    bool meets_box = span.first <= span.last && !isnan(value);
    bool is_capped = span.starts_on_box && value < -path.tolerance, is_inside = !span.starts_on_box && value < 0.0;
#ifdef GB_SKIPS_INSIDE
    gb_leave_solid(path, is_inside && meets_box, t, value, steps);
    meets_box = meets_box && (!is_inside || (value > 0.0 && t < path.reach));
    is_inside = false;
#endif
    float side = is_inside ? -1.0 : 1.0;
    value = max(side * value, 0.0);
    bool is_found = gb_trace(path, side, meets_box && !is_capped, t, value, steps);
    bool leaves_by_cap = is_inside && !is_found && span.ends_on_box && t >= (span.last - span.first) * speed;
#ifdef GB_FOR_SHADOW
    t += gb_tolerance(path, t); // or the surface that the camera finds could lie in its own shadow
#endif
    gb_March march = gb_March(meets_box && (is_capped || is_found || leaves_by_cap), is_inside, is_capped || leaves_by_cap,
                              is_capped ? 1 : steps, span.first + (is_capped ? 0.0 : t / speed), is_capped ? first_value : side * value);
    return march;
}

// The direction in which the field grows, from four corners of a tetrahedron. Over a given, wider distance that would
// lean to one side, so the mirrored tetrahedron is sampled too.
vec3 gb_field_gradient(vec3 p, float depth, bool is_needed) {
#ifdef GB_WIDE_NORMALS
    const int samples = 8;
    float reach = gb_sdf_normal_distance;
#else
    const int samples = 4;
    float reach = max(0.04 * gb_field_footprint(abs(depth)), 3e-5 * gb_largest(abs(p)));
#endif
    vec3 sum = vec3(0.0);
    int i = 0;
    do {
        vec3 corner = vec3(ivec3(0x69, 0xA5, 0xC3) >> i & 1) * 2.0 - 1.0;
        sum += corner * sdf(p + reach * corner);
    } while (++i < samples && is_needed);
    return sum / gb_largest(abs(sum));
}
