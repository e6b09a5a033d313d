// A square for each point, at the point's depth.
#include "geometry/splats.glsl"
#include "geometry/sprite_varyings.glsl"

#ifndef GB_SPLATTED
out GB_SPRITE_VARYINGS gb_out;

void main() {
#ifdef GB_SINGLE_PIXEL
    int index = gl_VertexID / 3, corner = gl_VertexID % 3;
#else
    int index = gl_VertexID / 6;
#endif
    gb_Anchor point = gb_read_anchor(index);
    vec4 clip = gb_sprite_clip(point.relative);
    vec2 center = gb_snapped_pixel(clip);
#ifdef GB_SINGLE_PIXEL
    // One small triangle around the pixel's centre costs half as much as a quad.
    vec2 uv = vec2(0.5), pixel = ceil(center) - 0.75 + 0.75 * vec2(corner & 1, corner >> 1);
#else
    // Its edges move to the borders of pixels, since devices differ on a centre that lies on an edge.
    vec2 pixel = ceil(center - 0.5 + (gb_quad_corner(gl_VertexID) - 0.5) * gb_sprite_size);
    vec2 uv = (pixel - center) / gb_sprite_size + 0.5;
#endif
    bool is_seen = clip.w > 0.0 && all(lessThan(abs(center - 0.5 * gb_resolution), 0.5 * gb_resolution + gb_sprite_size));
    gl_Position = is_seen ? vec4(gb_pixel_to_ndc(pixel), clip.z / clip.w, 1.0) : GB_NOWHERE;
    gb_out.local_position = point.local_position;
    gb_out.color = point.color;
    gb_out.u = uv.x;
    gb_out.v = uv.y;
    gb_out.normal = -gb_camera_forward;
    gb_out.ids = ivec3(index, gb_ids);
}
#endif
