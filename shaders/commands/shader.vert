// Comes before a user's vertex stage. Our main gives it a mesh's attributes, in the mesh's own coordinates.
#include "commands/widen.glsl"
#include "lib/instance.glsl"

layout(location = 0) in vec3 gb_attribute_position;
layout(location = 1) in vec3 gb_attribute_normal;
layout(location = 2) in vec2 gb_attribute_uv;
layout(location = 3) in vec2 gb_attribute_uv2;
layout(location = 4) in vec4 gb_attribute_color;
layout(location = 5) in vec4 gb_attribute_tangent;
layout(location = 6) in ivec4 gb_attribute_face;

vec3 gb_position, gb_normal;
vec2 gb_uv = vec2(0.0), gb_uv2 = vec2(0.0);
vec4 gb_color = vec4(1.0), gb_tangent = vec4(0.0);

void gb_load_inputs();
void gb_user_main();

void main() {
    gb_position = gb_attribute_position + gb_pivot;
#ifdef GB_HAS_NORMAL
    gb_normal = gb_attribute_normal;
#else
    gb_normal = intBitsToFloat(gb_attribute_face.xyz);
#endif
#ifdef GB_HAS_UV
    gb_uv = gb_uv2 = gb_attribute_uv;
#endif
#ifdef GB_HAS_UV2
    gb_uv2 = gb_attribute_uv2;
#endif
#ifdef GB_HAS_COLOR
    gb_color = gb_attribute_color;
#endif
#ifdef GB_HAS_TANGENT
    gb_tangent = gb_attribute_tangent;
#endif
    gb_load_inputs();
    gb_user_main();
}

#define main gb_user_main
