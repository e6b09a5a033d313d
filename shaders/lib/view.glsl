// The camera, and reconstruction from depth. In a shadow pass the camera is the light.
// A "relative" position is a world position minus the eye's, which keeps its precision far from the origin.
// Pixel coordinates count from the top left corner of the picture, so centres are at halves.
#include "lib/common.glsl"

layout(std140, binding = 0) uniform gb_ViewBlock {
    mat4 gb_view, gb_view_inverse, gb_projection, gb_projection_inverse;
    mat4 gb_relative_to_clip;
    vec3 gb_ray_center, gb_ray_across, gb_ray_down;
    vec4 gb_depth_terms;
    vec3 gb_camera_position;
    float gb_orthographic; // 1 or 0
    vec3 gb_camera_forward;
    float gb_pixel_size; // in scene units; at a depth of 1 in perspective
    vec2 gb_resolution;
    vec2 gb_planes; // near and far
};

// Kernels only ever see the frame's own camera, so they can be spared the general case.
#if defined(GB_COMPUTE_STAGE) && defined(GB_PERSPECTIVE_FRAME)
#define gb_orthographic 0.0
#define gb_depth_terms vec4(0.0, gb_depth_terms.y, 1.0, gb_depth_terms.w)
#endif

// Reversed-Z depth to distance along the view axis, and back.
float gb_linear_depth(float raw) {
    return (gb_depth_terms.x * raw + gb_depth_terms.y) / (gb_depth_terms.z * raw + gb_depth_terms.w);
}

float gb_raw_depth(float depth) {
    return (gb_depth_terms.y - gb_depth_terms.w * depth) / (gb_depth_terms.z * depth - gb_depth_terms.x);
}

// In perspective, a pixel's direction at a depth of 1. Otherwise where its ray starts, as a relative position.
vec3 gb_pixel_ray(vec2 pixel) {
    vec2 offset = pixel - 0.5 * gb_resolution;
    return gb_ray_center + offset.x * gb_ray_across + offset.y * gb_ray_down;
}

vec3 gb_relative_position(vec2 pixel, float depth) {
    return gb_pixel_ray(pixel) * mix(depth, 1.0, gb_orthographic > 0.0) + gb_camera_forward * (gb_orthographic * depth);
}

// The unit vector from a point to the eye.
vec3 gb_towards_eye(vec3 relative) {
    return -gb_normalize(mix(relative, gb_camera_forward, bvec3(gb_orthographic > 0.0)));
}

float gb_ray_distance(vec3 relative, float depth) {
    return mix(length(relative), depth, gb_orthographic > 0.0);
}

// How wide a pixel is at a depth.
float gb_footprint(float depth) {
    return gb_pixel_size * mix(depth, 1.0, gb_orthographic > 0.0);
}

// A relative position as (u, v, depth), with uv from the top left.
vec3 gb_project_relative(vec3 relative) {
    vec4 clip = gb_relative_to_clip * vec4(relative, 1.0);
    return vec3(clip.xy / clip.w * vec2(0.5, -0.5) + 0.5, dot(relative, gb_camera_forward));
}

vec3 gb_project(vec3 world) { return gb_project_relative(world - gb_camera_position); }
vec3 gb_unproject(vec2 uv, float depth) { return gb_relative_position(uv * gb_resolution, depth) + gb_camera_position; }
