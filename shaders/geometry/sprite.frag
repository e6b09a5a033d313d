// Points and lines.
#include "geometry/splats.glsl"
#include "geometry/sprite_varyings.glsl"
#include "lib/hit.glsl"

#ifdef GB_SPLATTED
gb_Hit gb_find_hit() {
    gb_Hit hit = gb_blank_hit();
    hit.primitive = gb_splatted_index();
    gb_Anchor point = gb_read_anchor(max(hit.primitive, 0));
    precise vec4 clip = gb_sprite_clip(point.relative);
    gl_FragDepth = hit.raw_depth = gb_saturate(clip.z / clip.w);
    hit.local_position = point.local_position;
    hit.face_normal = hit.normal = -gb_camera_forward;
    hit.color = point.color;
#ifdef GB_SINGLE_PIXEL
    hit.uv = hit.uv2 = vec2(0.5);
#else
    hit.uv = hit.uv2 = (gl_FragCoord.xy - gb_snapped_pixel(clip)) / gb_sprite_size + 0.5;
#endif
    hit.object_id = gb_ids.x;
    hit.item = gb_ids.y;
    gb_miss_if(hit.primitive < 0);
    return hit;
}
#else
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
#endif
