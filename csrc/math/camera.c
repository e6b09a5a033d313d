#include "math/camera.h"

#include "base/error.h"

#include <string.h>

bool gb_look_at(const double eye[3], const double target[3], const double up[3], double pose[16]) {
    gb_vec3 back = gb_normalize(gb_sub(gb_vec3_at(eye), gb_vec3_at(target)));
    if (!(gb_length(back) > 0)) return gb_fail(GB_ERROR_VALUE, "eye and target must be different, finite points");
    gb_vec3 right = gb_cross(gb_normalize(gb_vec3_at(up)), back);
    if (!(gb_length(right) > 1e-9))
        return gb_fail(GB_ERROR_VALUE, "up must not be zero or parallel to the line from eye to target; "
                                       "to look straight down, pass up=(0, 0, -1)");
    right = gb_normalize(right);
    gb_mat4 matrix = gb_from_columns(right, gb_cross(back, right), back, gb_vec3_at(eye));
    memcpy(pose, &matrix, sizeof matrix);
    return true;
}

gb_optics gb_optics_square(gb_mat4 pose, double tan_half_angle, int size) {
    double focal = 0.5 * size / tan_half_angle, center = 0.5 * (size - 1);
    return (gb_optics){.pose = pose,
                       .fx = focal,
                       .fy = focal,
                       .cx = center,
                       .cy = center,
                       .near = NAN,
                       .far = NAN,
                       .width = size,
                       .height = size};
}

static double center_depth(const gb_optics *optics, gb_box bounds) {
    return gb_dot(gb_sub(gb_box_center(bounds), gb_eye(optics)), gb_forward(optics));
}

double gb_farthest_depth(const gb_optics *optics, gb_box bounds) {
    return gb_box_is_empty(bounds) ? 0 : center_depth(optics, bounds) + gb_box_reach(bounds, gb_forward(optics));
}

gb_optics gb_optics_with_planes(const gb_optics *optics, gb_box bounds) {
    gb_optics fitted = *optics;
    if (!optics->is_orthographic) {
        if (isnan(fitted.near)) fitted.near = GB_AUTOMATIC_NEAR;
        if (isnan(fitted.far)) fitted.far = INFINITY;
        return fitted;
    }
    // The margin keeps surfaces off the far plane, whose raw depth means "empty".
    double farthest = gb_farthest_depth(optics, bounds), margin = fabs(farthest) / 64;
    double nearest = gb_box_is_empty(bounds) ? 0 : 2 * center_depth(optics, bounds) - farthest;
    if (isnan(fitted.near)) fitted.near = nearest - margin >= optics->far ? 0 : fmax(nearest - margin, 0);
    if (isnan(fitted.far)) fitted.far = farthest > fitted.near ? farthest + margin : 2 * fitted.near + 1;
    return fitted;
}

bool gb_optics_require_planes(const gb_optics *optics, gb_optics *with_planes) {
    *with_planes = gb_optics_with_planes(optics, GB_EMPTY_BOX);
    if (!optics->is_orthographic || !(isnan(optics->near) || isnan(optics->far))) return true;
    return gb_fail(GB_ERROR_VALUE, "this orthographic camera fits its near and far planes at each render; "
                                   "use frame.camera, which has the planes that were used, or give near= and far=");
}

gb_rays gb_optics_rays(const gb_optics *optics) {
    gb_rays rays = {.across = gb_scale(gb_column(&optics->pose, 0), 1 / optics->fx), .forward = gb_forward(optics)};
    rays.down = gb_scale(gb_add(gb_column(&optics->pose, 1), gb_scale(rays.across, optics->skew)), -1 / optics->fy);
    rays.first = gb_sub(gb_scale(rays.across, -optics->cx), gb_scale(rays.down, optics->cy));
    if (!optics->is_orthographic) rays.first = gb_add(rays.first, rays.forward);
    return rays;
}

gb_vec3 gb_optics_unproject(const gb_optics *optics, double column, double row, double depth) {
    gb_rays rays = gb_optics_rays(optics);
    return gb_add(gb_eye(optics), gb_along_ray(optics, &rays, column, row, depth));
}

gb_vec3 gb_optics_project(const gb_optics *optics, gb_vec3 point) {
    gb_vec3 offset = gb_sub(point, gb_eye(optics));
    double depth = gb_dot(offset, gb_forward(optics));
    double divisor = optics->is_orthographic ? 1 : depth;
    double x = gb_dot(offset, gb_column(&optics->pose, 0)) / divisor;
    double y = -gb_dot(offset, gb_column(&optics->pose, 1)) / divisor;
    return (gb_vec3){optics->fx * x + optics->skew * y + optics->cx, optics->fy * y + optics->cy, depth};
}

gb_mat4 gb_optics_projection(const gb_optics *optics) {
    double width = optics->width, height = optics->height, near = optics->near, far = optics->far;
    double shift_x = 2 * (optics->cx + 0.5) / width - 1, shift_y = 1 - 2 * (optics->cy + 0.5) / height;
    gb_mat4 p = {{{2 * optics->fx / width, -2 * optics->skew / width}, {0, 2 * optics->fy / height}}};
    if (optics->is_orthographic) {
        p.m[0][3] = shift_x, p.m[1][3] = shift_y;
        p.m[2][2] = 1 / (far - near), p.m[2][3] = far / (far - near);
        p.m[3][3] = 1;
    } else {
        p.m[0][2] = -shift_x, p.m[1][2] = -shift_y;
        p.m[2][2] = near / (far - near), p.m[2][3] = near / (1 - near / far);
        p.m[3][2] = -1;
    }
    return p;
}

gb_depth_terms gb_optics_depth_terms(const gb_optics *optics) {
    if (optics->is_orthographic) return (gb_depth_terms){optics->near - optics->far, optics->far, 0, 1};
    gb_mat4 projection = gb_optics_projection(optics);
    return (gb_depth_terms){0, projection.m[2][3], 1, projection.m[2][2]};
}
