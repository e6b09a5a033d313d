// Image-based light: the sky, and reflection probes.
#pragma once

#include "math/linear.h"
#include "scene/texture.h"

typedef struct {
    gb_object base;
    gb_pixels *image; // equirectangular
    double intensity;
    double rotation_degrees;
    bool visible;
} gb_environment;

typedef struct {
    gb_object base;
    gb_vec3 position;
    gb_box bounds;
    double blend_distance;
    int resolution;
} gb_probe;

extern const gb_class gb_environment_class, gb_probe_class;

static inline bool gb_box_holds(gb_box box, gb_vec3 p) {
    return p.x >= box.low.x && p.y >= box.low.y && p.z >= box.low.z && p.x <= box.high.x && p.y <= box.high.y &&
           p.z <= box.high.z;
}

static inline double gb_box_volume(gb_box box) {
    gb_vec3 size = gb_sub(box.high, box.low);
    return size.x * size.y * size.z;
}

// From the image's axes to the world's.
gb_mat4 gb_environment_turn(const gb_environment *environment);
// The diffuse light of an equirectangular image, as GB_SH_COUNT harmonics. Free them; NULL on failure.
gb_vec3 *gb_project_panorama(const gb_pixels *image);
