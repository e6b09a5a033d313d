// The pinhole views that stand in for a lens, and which of their pixels each pixel of the picture takes.
#pragma once

#include "frame/renderer.h"
#include "scene/camera.h"

// Six faces of a cube, and the blind facet: a view of nothing, for the pixels that no ray reaches.
enum { GB_BLIND_FACET = 6, GB_FACET_COUNT };

enum { GB_TAP_STEPS = 128 };

typedef struct {
    uint32_t to, from;  // a pixel of the picture, and of the facet
    int8_t right, down; // from that pixel's centre to the true ray, in GB_TAP_STEPS to a pixel
} gb_tap;

typedef struct {
    gb_optics optics;  // posed in the camera's view space, with no planes
    double pixel_span; // how many of its pixels are as wide as one of the picture's, on average
    gb_tap *taps;
    size_t tap_count; // 0 if it is not needed
} gb_facet;

typedef struct {
    gb_facet facets[GB_FACET_COUNT];
    bool is_cube; // otherwise the first facet, which looks along the camera's axis, has every ray
    int holders;  // the cache, which is swept between frames, and the render that is using them
    gb_tap taps[];
} gb_facets;

// They do not depend on the pose, and are cached. NULL on failure. A cube's faces see `margin` past the edges that they
// share, as a tangent.
gb_facets *gb_facets_acquire(gb_renderer *renderer, const gb_camera *camera, double margin);
void gb_facets_release(void *facets);
