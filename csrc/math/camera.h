// Pinhole and orthographic cameras.
#pragma once

#include "math/linear.h"

#include <stddef.h>

// The near plane of a perspective camera that has none: it clips nothing in any unit, and reversed-Z loses nothing by
// it.
#define GB_AUTOMATIC_NEAR 0x1p-30

typedef struct {
    gb_mat4 pose; // camera to world; the camera looks down -Z
    // column = fx x + skew y + cx and row = fy y + cy, where (x, y) is right and down, divided by depth in perspective.
    double fx, fy, cx, cy, skew;
    double near, far; // NaN when automatic; a perspective camera's far plane is then infinitely far
    int width, height;
    bool is_orthographic;
} gb_optics;

// depth = (a raw + b) / (c raw + d), for either projection.
typedef struct {
    double a, b, c, d;
} gb_depth_terms;

// A pixel's ray in world axes: first + column × across + row × down. In perspective it is the direction, scaled to a
// depth of 1. For an orthographic camera it is the ray's start, relative to the eye.
typedef struct {
    gb_vec3 first, across, down, forward;
} gb_rays;

static inline gb_vec3 gb_eye(const gb_optics *optics) {
    return gb_column(&optics->pose, 3);
}

static inline gb_vec3 gb_forward(const gb_optics *optics) {
    return gb_scale(gb_column(&optics->pose, 2), -1);
}

static inline size_t gb_pixel_count(const gb_optics *optics) {
    return (size_t)optics->width * (size_t)optics->height;
}

// Turns a direction from world axes to the camera's.
static inline gb_vec3 gb_to_view_axes(const gb_optics *optics, gb_vec3 v) {
    const gb_mat4 *pose = &optics->pose;
    return (gb_vec3){gb_dot(v, gb_column(pose, 0)), gb_dot(v, gb_column(pose, 1)), gb_dot(v, gb_column(pose, 2))};
}

// A pixel's point at a depth, relative to the eye.
static inline gb_vec3 gb_along_ray(const gb_optics *optics, const gb_rays *rays, double column, double row,
                                   double depth) {
    gb_vec3 ray = gb_add(rays->first, gb_add(gb_scale(rays->across, column), gb_scale(rays->down, row)));
    return optics->is_orthographic ? gb_add(ray, gb_scale(rays->forward, depth)) : gb_scale(ray, depth);
}

// A square perspective camera with automatic planes.
gb_optics gb_optics_square(gb_mat4 pose, double tan_half_angle, int size);
// Fills in automatic planes. An orthographic camera's are fitted to `bounds`.
gb_optics gb_optics_with_planes(const gb_optics *optics, gb_box bounds);
// Fails if the camera is orthographic with automatic planes; otherwise fills them in.
bool gb_optics_require_planes(const gb_optics *optics, gb_optics *with_planes);
// The greatest depth of any point in a box; 0 if it is empty.
double gb_farthest_depth(const gb_optics *optics, gb_box bounds);
gb_rays gb_optics_rays(const gb_optics *optics);
// A pixel's world position at a depth.
gb_vec3 gb_optics_unproject(const gb_optics *optics, double column, double row, double depth);
// A world point as (column, row, depth).
gb_vec3 gb_optics_project(const gb_optics *optics, gb_vec3 point);

// These need planes.
gb_mat4 gb_optics_projection(const gb_optics *optics);
gb_depth_terms gb_optics_depth_terms(const gb_optics *optics);
