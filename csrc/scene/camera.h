// The camera as an object.
#pragma once

#include "base/object.h"
#include "math/camera.h"

typedef struct {
    gb_object base;
    gb_optics optics;
} gb_camera;

extern const gb_class gb_camera_class;

// NULL, with an error, unless the object is a camera.
const gb_optics *gb_optics_of(const gb_object *camera);
