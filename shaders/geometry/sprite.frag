// Points and lines.
#include "geometry/sprite_varyings.glsl"
#include "lib/hit.glsl"

in GB_SPRITE_VARYINGS gb_in;

gb_Hit gb_find_hit() {
    gb_Hit hit = gb_blank_hit();
    hit.local_position = gb_in.local_position;
    hit.face_normal = hit.normal = gb_in.normal;
    hit.color = gb_in.color;
    hit.uv = hit.uv2 = vec2(gb_in.u, gb_in.v);
    hit.primitive = gb_in.ids.x;
    hit.object_id = gb_in.ids.y;
    hit.item = gb_in.ids.z;
    return hit;
}
