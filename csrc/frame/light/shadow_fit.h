// Chooses the views from which a light's shadow maps are drawn.
#pragma once

#include "math/camera.h"
#include "scene/snapshot.h"

enum { GB_MAX_SHADOW_LAYERS = 6 };

// A visible point, and how wide a pixel is there.
typedef struct {
    gb_vec3 position;
    double pixel_size;
    bool is_dark; // deep in the shadow of the first cascade
} gb_shadow_sample;

typedef struct {
    gb_optics layers[GB_MAX_SHADOW_LAYERS]; // with planes. Cascades come coarsest first, and share a pose and planes.
    int count;
    gb_box casters; // in a directional light's axes
} gb_shadow_views;

// The function of lib/shadows.glsl that reads this light's maps.
const char *gb_shadow_function(const gb_placed_light *light);
// How many layers its maps may come to.
int gb_most_shadow_layers(const gb_placed_light *light);
// Whether an item can put anything in this light's shadow. A floor under the whole scene cannot.
bool gb_can_shadow(const gb_snapshot *snapshot, const gb_item *item, const gb_placed_light *light);
// A directional light gets its first cascade, which holds every caster whatever the view.
gb_shadow_views gb_fit_shadows(const gb_snapshot *snapshot, const gb_placed_light *light);
// Adds finer cascades for what the view sees too closely for the first. It changes the samples.
void gb_add_cascades(gb_shadow_views *views, const gb_placed_light *light, gb_shadow_sample *samples, size_t count);
