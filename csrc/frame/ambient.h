// The light that a scene has besides its own lamps.
#pragma once

#include "frame/frame.h"

// The coefficients multiply 1, y, z, x, xy, yz, 3z² - 1, xz and x² - y² of a world normal.
enum { GB_SH_COUNT = 9 };

// Irradiance / pi from the ambient colour, the environment or the studio.
void gb_ambient_sh(const gb_frame *frame, gb_vec3 sh[GB_SH_COUNT]);
// Gives the frame the studio's lamps, which follow the camera.
void gb_light_studio(gb_frame *frame);
