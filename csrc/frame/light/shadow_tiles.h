// Settles the main light's shadow for whole tiles of the screen, by the ranges of its maps.
#pragma once

#include "frame/depth_tiles.h"
#include "frame/light/shadow_ranges.h"

// The first two are the shadow's value.
typedef enum { GB_ALL_DARK, GB_ALL_LIT, GB_IN_DOUBT } gb_tile_shadow;

// The camera's rays, in the light's axes.
typedef struct {
    const gb_shadow_ranges *ranges;
    const gb_optics *optics;
    gb_rays rays;
    gb_vec3 eye;
} gb_shadow_tester;

// For a frame whose ranges are published.
gb_shadow_tester gb_make_shadow_tester(const gb_frame *frame);
// What a lookup would give at every covered pixel of a tile.
gb_tile_shadow gb_shadow_of_tile(const gb_shadow_tester *tester, const gb_depth_tile *tile);
