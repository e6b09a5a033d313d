// The least and greatest depth around each block of a shadow map's texels. Most pixels are wholly in front of their
// block or behind it, and a software device then need not filter the map, which takes as long as all its lighting.
#pragma once

#include "frame/frame.h"
#include "frame/light/shadow_fit.h"
#include "scene/maxima.h"

enum { GB_SHADOW_BLOCK = 16 }; // texels on a side

static inline int gb_shadow_block_count(int resolution) {
    return (resolution + GB_SHADOW_BLOCK - 1) / GB_SHADOW_BLOCK;
}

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
