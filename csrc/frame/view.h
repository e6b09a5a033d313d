// A camera as the shaders see it. Positions on the device are relative to its eye, in world axes.
#pragma once

#include "gpu/buffer.h"
#include "math/camera.h"

typedef struct {
    gb_optics optics; // with planes
    gb_vec3 eye;
    gb_mat4 to_clip; // from relative positions
    gb_span block;   // lib/view.glsl's
} gb_view;

gb_view gb_make_view(const gb_optics *optics);
// Streams `block`.
void gb_upload_view(gb_view *view);
// False only if a box in the world is certainly outside the picture grown by `margin` pixels. The near plane is ignored
// if `keep_near`.
bool gb_view_may_see(const gb_view *view, gb_box box, double margin, bool keep_near);
