// Diffuse light as nine spherical harmonics: the radiance that a white surface gives back, as a function of its normal.
#pragma once

#include "math/linear.h"

// The coefficients multiply 1, y, z, x, xy, yz, 3z² - 1, xz and x² - y² of a world normal.
enum { GB_SH_COUNT = 9 };

// Adds light from a unit direction: its radiance times the solid angle that it covers.
void gb_sh_add(gb_vec3 sh[GB_SH_COUNT], gb_vec3 towards, gb_vec3 irradiance);
// The same for a lamp, scaled so that a surface facing it gets what it would get per pixel (Sloan 2008).
void gb_sh_add_lamp(gb_vec3 sh[GB_SH_COUNT], gb_vec3 towards, gb_vec3 irradiance);
// Adds other harmonics, turned and scaled.
void gb_sh_add_turned(gb_vec3 sh[GB_SH_COUNT], const gb_vec3 other[GB_SH_COUNT], const gb_mat4 *turn, double scale);
