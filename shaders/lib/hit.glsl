// What each kind of geometry finds at a fragment.
#include "lib/frame.glsl"
#include "lib/object.glsl"
#include "lib/view.glsl"

struct gb_Hit {
    float raw_depth;
    vec3 local_position;
    vec3 normal, face_normal; // unit, in world axes, out of the front side
    vec4 tangent;             // and the bitangent's sign; all zeros takes the frame from uv
    vec2 uv, uv2;
    vec4 color;
    bool front_facing;
    int primitive, object_id, item;
    int march_steps;
    float march_length, march_distance;
};

gb_Hit gb_blank_hit() {
    return gb_Hit(gl_FragCoord.z, vec3(0.0), vec3(0.0), vec3(0.0), vec4(0.0), vec2(0.0), vec2(0.0), vec4(1.0), true, 0, 0, 0, 0, 0.0, 0.0);
}

// It discards on a miss, and writes gl_FragDepth if the surface is not the rasterised triangle.
gb_Hit gb_find_hit();
