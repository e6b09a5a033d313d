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

// Tells the shares of each light that is on, with its index among the scene's lights. `tell` returns false to stop.
bool gb_light_tiers(gb_object *scene, gb_object *node, int pixel_lights, double time,
                    bool (*tell)(void *user, size_t index, const gb_light_tier *tier), void *user);
