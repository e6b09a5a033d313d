// Any value as four channels. One number is a grey.

vec4 gb_widen(float x) { return vec4(x, x, x, 1.0); }
vec4 gb_widen(int x) { return gb_widen(float(x)); }
vec4 gb_widen(vec2 v) { return vec4(v, 0.0, 1.0); }
vec4 gb_widen(vec3 v) { return vec4(v, 1.0); }
vec4 gb_widen(vec4 v) { return v; }
