// Environments and probes on the device: lib/radiance_map.glsl's prefiltered maps, and what they are made from.
#pragma once

#include "frame/frame.h"

// A cube with mipmaps, for gb_prefilter. Destroy it when done.
gb_image *gb_create_radiance_cube(int size);
// A new map from a cube whose level 0 is filled; NULL on failure.
gb_image *gb_prefilter(gb_image *cube);

// The map of an environment's image, which is made once.
const gb_image *gb_environment_map(gb_renderer *renderer, const gb_environment *environment);
// `gb_panorama`, the image itself, and `gb_environment`: the cosine and sine of its rotation, and its intensity.
gb_binding gb_panorama_binding(gb_renderer *renderer, const gb_environment *environment);
gb_binding gb_environment_binding(const gb_environment *environment);
