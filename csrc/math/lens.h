// What bends a pinhole camera's rays: OpenCV's two distortion models, and the 360° panorama. The lens gives (x, y), and
// the optics' intrinsics take those to pixels.
#pragma once

#include "math/camera.h"

typedef enum { GB_LENS_NONE, GB_LENS_DISTORTED, GB_LENS_FISHEYE, GB_LENS_EQUIRECTANGULAR } gb_lens_model;

typedef struct {
    int model;              // gb_lens_model
    double coefficients[8]; // k1, k2, p1, p2, k3, k4, k5, k6; for a fisheye, k1 to k4
    double reach;           // how far from the axis it sees before its polynomial turns back
    double image_radius;    // no (x, y) is longer
    bool is_wide;           // the image spans 180° or more, so depth is distance
} gb_lens;

// Works out the fields after `coefficients`.
void gb_lens_settle(gb_lens *lens, const gb_optics *optics);
// A direction in view axes as (column, row, depth).
gb_vec3 gb_lens_image(const gb_lens *lens, const gb_optics *optics, gb_vec3 direction);
// A world point as (column, row, depth), with any lens or none.
gb_vec3 gb_lens_project(const gb_lens *lens, const gb_optics *optics, gb_vec3 point);

enum { GB_RAY_SPAN = 64 };
// The directions of up to GB_RAY_SPAN pixels from `first`, which counts along the rows; returns how many. They are in
// view axes, scaled to a depth of 1, and NaN where no ray reaches.
int gb_lens_rays(const gb_lens *lens, const gb_optics *optics, size_t first, gb_vec3 *rays);

// The depth of a point in view space.
static inline double gb_lens_depth(const gb_lens *lens, gb_vec3 point) {
    return lens->is_wide ? gb_length(point) : -point.z;
}
