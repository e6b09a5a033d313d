// The camera as an object.
#pragma once

#include "base/object.h"
#include "math/lens.h"

typedef struct {
    gb_object base;
    gb_optics optics;
    gb_lens lens; // frames never see it: a render through a lens is resampled from pinhole frames
} gb_camera;

extern const gb_class gb_camera_class;

// NULL, with an error, unless the object is a camera.
const gb_optics *gb_optics_of(const gb_object *camera);
