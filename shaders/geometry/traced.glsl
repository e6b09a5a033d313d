// For geometry that finds its surface along the pixel's ray, and so clips and writes depth itself.
#include "lib/hit.glsl"
#include "lib/panorama.glsl"
#include "lib/shadows.glsl"

// The point at a depth is start + depth × direction, as a relative position.
struct gb_Ray {
    vec3 start, direction;
    float near, far;
};

gb_Ray gb_fragment_ray() {
    vec3 ray = gb_pixel_ray(gl_FragCoord.xy);
    bool is_parallel = gb_orthographic > 0.0;
    gb_Ray result = gb_Ray(is_parallel ? ray : vec3(0.0), is_parallel ? gb_camera_forward : ray, gb_planes.x, gb_planes.y);
#ifdef GB_FOR_SHADOW
    if (is_parallel) result.near = -1e30; // what lies before the near plane still casts a shadow
#endif
    return result;
}

// Writes gl_FragDepth and returns it. The shadow pass's slope bias is bounded, since the slope is not at an outline.
float gb_write_depth(gb_Ray ray, float depth, vec3 normal) {
#ifdef GB_FOR_SHADOW
    const float steepest = 12.0;
    float rise = max(abs(dot(normal, gb_ray_across)), abs(dot(normal, gb_ray_down))) / gb_pixel_size;
    depth += GB_SLOPE_BIAS * gb_footprint(depth) * min(rise / max(abs(dot(normal, ray.direction)), 1e-6), steepest);
#endif
    precise float raw_depth = gb_saturate(gb_raw_depth(depth)); // every pass must get the same bits
    gl_FragDepth = raw_depth;
    return raw_depth;
}

// Longitude and latitude of a direction, laid out as on gb.shapes.sphere. GLSL's own atan is undefined at a pole.
vec2 gb_spherical_uv(vec3 direction) {
    return vec2(0.5 + gb_atan(direction.x, direction.z) / (2.0 * GB_PI), gb_atan(length(direction.xz), direction.y) / GB_PI);
}
