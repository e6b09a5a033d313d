// The node that a vertex belongs to.
#include "lib/frame.glsl"
#include "lib/object.glsl"
#include "lib/view.glsl"

#if !defined(GB_FRAGMENT_STAGE) || defined(GB_SPLATTED)
#define GB_INSTANCE_VARYINGS \
    gb_InstanceVaryings { \
        flat vec4 gb_model_x, gb_model_y, gb_model_z, gb_tint; \
        flat vec3 gb_pivot; \
        flat ivec2 gb_ids; \
    }

#ifdef GB_FRAGMENT_STAGE
in GB_INSTANCE_VARYINGS;
#else
layout(location = 7) in vec4 gb_model_x;
layout(location = 8) in vec4 gb_model_y;
layout(location = 9) in vec4 gb_model_z;
layout(location = 10) in vec4 gb_tint; // and the scale for normals
layout(location = 11) in vec3 gb_pivot;
layout(location = 12) in ivec2 gb_ids; // object and item

// Passes that draw one surface must agree on its depth to the bit.
invariant gl_Position;
#endif

#if defined(GB_VERTEX_STAGE) && defined(GB_SPLATTED)
out GB_INSTANCE_VARYINGS gb_instance_out;

// Lets the fragment stage use this file too.
void gb_hand_on_instance() {
    gb_instance_out.gb_model_x = gb_model_x;
    gb_instance_out.gb_model_y = gb_model_y;
    gb_instance_out.gb_model_z = gb_model_z;
    gb_instance_out.gb_tint = gb_tint;
    gb_instance_out.gb_pivot = gb_pivot;
    gb_instance_out.gb_ids = gb_ids;
}
#endif

// From a position relative to the geometry's pivot.
vec3 gb_instance_position(vec3 p) {
    return vec3(dot(gb_model_x.xyz, p) + gb_model_x.w, dot(gb_model_y.xyz, p) + gb_model_y.w, dot(gb_model_z.xyz, p) + gb_model_z.w);
}

vec3 gb_instance_direction(vec3 v) { return vec3(dot(gb_model_x.xyz, v), dot(gb_model_y.xyz, v), dot(gb_model_z.xyz, v)); }

// By the cofactor matrix, which exists even when an axis is scaled to nothing.
vec3 gb_instance_normal(vec3 n) {
    vec3 x = gb_model_x.xyz * gb_tint.w, y = gb_model_y.xyz * gb_tint.w, z = gb_model_z.xyz * gb_tint.w;
    return gb_normalize(vec3(dot(cross(y, z), n), dot(cross(z, x), n), dot(cross(x, y), n))) * sign(gb_tint.w);
}

vec4 gb_instance_color(vec4 color) {
#ifdef GB_TINTED
    color.rgb *= gb_tint.rgb;
#endif
    return color;
}
#endif
