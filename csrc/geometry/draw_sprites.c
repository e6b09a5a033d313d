#include "frame/draw.h"
#include "scene/sprites.h"

const gb_geometry_kind gb_points_kind = {&gb_points_class}, gb_lines_kind = {&gb_lines_class},
                       gb_spheres_kind = {&gb_spheres_class};
