// Constants and small helpers.

const float GB_PI = 3.14159265358979;
#define GB_NAN uintBitsToFloat(0x7FC00000u)

float gb_saturate(float x) { return clamp(x, 0.0, 1.0); }
vec3 gb_saturate(vec3 x) { return clamp(x, 0.0, 1.0); }
float gb_largest(vec3 v) { return max(v.x, max(v.y, v.z)); }
float gb_luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

// Zero stays zero.
vec3 gb_normalize(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-37)); }
