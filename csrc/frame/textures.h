// The scene's images and arrays on the device. Each is uploaded once, and goes when its source does.
#pragma once

#include "frame/renderer.h"
#include "gpu/program.h"
#include "scene/texture.h"

// `as_color` decodes it if it is sRGB.
const gb_image *gb_image_of_pixels(gb_renderer *renderer, const gb_pixels *pixels, bool as_color, bool mipmaps);
gb_binding gb_texture_binding(gb_renderer *renderer, const gb_texture *texture, bool as_color);
// An array as a sampler's linear data: (H, W) or (H, W, C), with a leading depth for a sampler3D. Edges are clamped.
gb_binding gb_array_binding(gb_renderer *renderer, const gb_block *block, const gb_slot *slot);
