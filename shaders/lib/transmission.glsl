// Light that passes through a thin surface.
#include "lib/indirect.glsl"

#ifdef GB_TRANSMISSIVE
vec3 gb_transmitted(Surface s, gb_Point p) { return vec3(0.0); }
#endif
