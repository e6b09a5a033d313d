// Points, lines and sphere impostors: geometry that is drawn as one flat patch of the screen for each primitive.
#pragma once

#include "scene/geometry.h"

typedef struct {
    gb_geometry geometry;
    gb_block *positions; // points, the ends of segments, or centres
    gb_block *colors;
    gb_block *radii; // spheres
    double size;     // points and lines, in pixels
} gb_sprites;

extern const gb_class gb_points_class, gb_lines_class, gb_spheres_class;

// 0 for points and lines.
static inline float gb_sprite_radius(const gb_sprites *sprites, size_t index) {
    const gb_block *radii = sprites->radii;
    return radii ? ((const float *)radii->array.data)[radii->array.ndim ? index : 0] : 0;
}
