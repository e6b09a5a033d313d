// Points, lines and sphere impostors: geometry that is drawn as one screen-space quad for each primitive.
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
