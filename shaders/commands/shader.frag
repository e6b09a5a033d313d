// Comes before a user's fragment stage. Its outputs have been made plain variables, which gb_store_outputs encodes.
// Every name here starts with gb_, to leave the user's own free.
#define Surface gb_HookSurface
#define Light gb_HookLight
#include "commands/widen.glsl"
#include "lib/frame.glsl"
#include "lib/gbuffer.glsl"
#include "lib/labels.glsl"
#include "lib/object.glsl"
#include "lib/view.glsl"
#undef Surface
#undef Light

#ifdef GB_HAS_HIT
// The fragment of the geometry that is being drawn. Normals are in world axes, on the side that is seen.
struct gb_Fragment {
    vec3 position, local_position, normal, face_normal;
    vec2 uv;
    vec4 color;
    float depth;
} gb_surface;
#endif

uniform sampler2D gb_source;

vec2 gb_screen_uv() { return gl_FragCoord.xy / gb_resolution; }

// A surface beyond a plane stays just inside it, since a raw depth of 0 would make its pixel empty.
float gb_store_depth(float depth) { return depth > 0.0 && !isinf(depth) ? clamp(gb_raw_depth(depth), 1e-37, 1.0) : 0.0; }

void gb_user_main();
void gb_store_outputs();

void main() {
#if defined(GB_HAS_HIT)
    gb_Hit hit = gb_find_hit();
    float depth = gb_linear_depth(hit.raw_depth), side = hit.front_facing ? 1.0 : -1.0;
    gb_surface = gb_Fragment(gb_unproject(gb_screen_uv(), depth), hit.local_position, hit.normal * side,
                             hit.face_normal * side, hit.uv, hit.color, depth);
    gb_write_labels(hit);
#elif defined(GB_OWN_VERTICES)
    gb_Hit hit = gb_blank_hit();
    hit.object_id = gb_object_id;
    hit.primitive = hit.item = -1;
    gb_write_labels(hit);
#endif
    gb_user_main();
    gb_drop_miss();
    gb_store_outputs();
}

#define gb_uv gb_screen_uv()
#define main gb_user_main
