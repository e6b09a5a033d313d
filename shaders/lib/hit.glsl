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

#if defined(GB_TEXTURED) || defined(GB_SURFACE_HOOK) || defined(GB_HAS_HIT)
// A discard leaves its neighbours' derivatives undefined. So a fragment that misses goes at once only if its whole quad
// does, and otherwise at gb_drop_miss.
bool gb_is_miss = false;

void gb_miss_if(bool misses) {
    float row = float(misses) * (1.0 - abs(dFdxFine(float(misses))));
    if (row * (1.0 - abs(dFdyFine(row))) > 0.0) discard;
    gb_is_miss = misses;
}

void gb_drop_miss() {
    if (gb_is_miss) discard;
}
#else
void gb_miss_if(bool misses) {
    if (misses) discard;
}

void gb_drop_miss() {}
#endif

// It calls gb_miss_if, and writes gl_FragDepth if the surface is not the rasterised triangle.
gb_Hit gb_find_hit();
