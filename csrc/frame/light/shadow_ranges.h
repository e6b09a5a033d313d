// The least and greatest depth around each block of a shadow map's texels. Most pixels are wholly in front of their
// block or behind it, and a software device then need not filter the map, which takes as long as all its lighting.
#pragma once

#include "frame/depth_tiles.h"
#include "frame/light/shadow_fit.h"
#include "scene/maxima.h"

// Start with {0}.
typedef struct gb_shadow_ranges {
    const gb_shadow_views *views;
    gb_image *texels; // lib/shadows.glsl's gb_shadow_ranges
    float (*values)[2];
    uint64_t contents[GB_MAX_CASCADES];
} gb_shadow_ranges;

// Whether the main light has them.
bool gb_uses_shadow_ranges(const gb_frame *frame);
// First catches up with the layers whose `contents` hashes have changed.
void gb_publish_shadow_ranges(gb_frame *frame, gb_shadow_ranges *ranges, const gb_image *map,
                              const gb_shadow_views *views, const uint64_t *contents);
void gb_shadow_ranges_free(gb_shadow_ranges *ranges);

// The camera's rays, in the light's axes.
typedef struct {
    const gb_shadow_ranges *ranges;
    const gb_optics *optics;
    gb_rays rays;
    gb_vec3 eye;
} gb_shadow_tester;

// For a frame whose ranges are published.
gb_shadow_tester gb_make_shadow_tester(const gb_frame *frame);
// Whether the maps are empty wherever a covered tile's pixels could look them up.
bool gb_is_clear_of_casters(const gb_shadow_tester *tester, const gb_depth_tile *tile);
