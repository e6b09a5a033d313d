// Ranks lights for one object: the brightest are worked out per pixel, the next per vertex, and the rest as harmonics.
#pragma once

#include "scene/snapshot.h"

enum { GB_VERTEX_LIGHTS = 4, GB_VERTEX_LIT_LIGHTS = 8 };

// How a light is shared out. The last light of each tier fades into the next, so that nothing jumps when ranks change.
typedef struct {
    const gb_placed_light *light;
    double score;
    bool is_main; // the directional light that the base pass draws
    double pixel, vertex, harmonics;
} gb_light_tier;

// Fills `count` tiers, most important first. `pixel_lights` is -1 for all of them.
void gb_rank_lights(const gb_item *item, const gb_placed_light *lights, size_t count, int pixel_lights,
                    gb_light_tier *tiers);
// What reaches an item's centre from a light, and the unit direction that it comes from.
gb_vec3 gb_light_at_center(const gb_item *item, const gb_placed_light *light, gb_vec3 *towards);
