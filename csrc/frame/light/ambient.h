// The light that a scene has besides its own lamps.
#pragma once

#include "frame/frame.h"
#include "math/harmonics.h"

// Irradiance / pi from the ambient colour, the environment or the studio.
void gb_ambient_sh(const gb_frame *frame, gb_vec3 sh[GB_SH_COUNT]);
// Gives the frame the studio's lamps, which follow the camera.
void gb_light_studio(gb_frame *frame);
// The studio's lamps for a camera with this pose.
void gb_studio_lamps(const gb_mat4 *pose, gb_placed_light lamps[GB_STUDIO_LIGHTS]);
// Publishes the studio's surroundings for lib/indirect.glsl.
void gb_publish_studio(gb_frame *frame);
