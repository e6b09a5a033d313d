#include "frame/draw.h"
#include "scene/sdf.h"

const gb_geometry_kind gb_sdf_kind = {&gb_sdf_class};
