// A ribbon for each segment. It is cut to the view first, since an end behind the eye has no place on screen.
#include "geometry/sprite.glsl"
#include "geometry/sprite_varyings.glsl"

out GB_SPRITE_VARYINGS gb_out;

// Narrows a range of the segment to where a value that is linear along it is not negative.
void gb_keep_positive(inout vec2 range, float at_start, float at_end) {
    float crossing = at_start / (at_start - at_end);
    if (at_start < 0.0) range.x = max(range.x, at_end < 0.0 ? 2.0 : crossing);
    if (at_end < 0.0) range.y = min(range.y, crossing);
}

vec2 gb_visible_range(vec4 a, vec4 b) {
    vec2 range = vec2(0.0, 1.0), side = 1.0 + (2.0 * gb_sprite_size + 4.0) / gb_resolution;
    vec4 sides_a = side.xyxy * a.w + vec4(a.xy, -a.xy), sides_b = side.xyxy * b.w + vec4(b.xy, -b.xy);
    for (int i = 0; i < 4; i++) gb_keep_positive(range, sides_a[i], sides_b[i]);
    // The rasteriser cuts at the near plane. This only keeps the ends clear of the eye, despite rounding.
    float nearest = 1e-6 * min(abs(a.w), abs(b.w));
    gb_keep_positive(range, a.w - nearest, b.w - nearest);
    return range;
}

void main() {
    int index = gl_VertexID / 6;
    vec2 corner = gb_quad_corner(gl_VertexID);
    bool is_end = corner.x > 0.0;
    // This corner's own end comes last, so that what a hook hands on is that end's.
    gb_Anchor other = gb_read_anchor(2 * index + int(!is_end)), own = gb_read_anchor(2 * index + int(is_end));
    gb_Anchor start = is_end ? other : own, end = is_end ? own : other;
    vec4 a = gb_sprite_clip(start.relative), b = gb_sprite_clip(end.relative);
    vec2 range = gb_visible_range(a, b);
    vec4 first = a * (1.0 - range.x) + b * range.x, last = a * (1.0 - range.y) + b * range.y, clip = is_end ? last : first;
    vec2 along = gb_normalize(vec3((last.xy / last.w - first.xy / first.w) * gb_resolution, 0.0)).xy;
    vec2 pixel = gb_snapped_pixel(clip) + along.yx * (corner.y - 0.5) * gb_sprite_size;
    bool is_seen = range.x < range.y && min(first.w, last.w) > 0.0;
    gl_Position = is_seen ? vec4(gb_pixel_to_ndc(pixel) * clip.w, clip.zw) : GB_NOWHERE;

    float u = is_end ? range.y : range.x;
    vec3 direction = gb_normalize(end.relative - start.relative), to_eye = gb_towards_eye(start.relative);
    vec3 normal = gb_normalize(cross(direction, cross(to_eye, direction)));
    gb_out.local_position = mix(start.local_position, end.local_position, u);
    gb_out.color = mix(start.color, end.color, u);
    gb_out.u = u;
    gb_out.v = corner.y;
    gb_out.normal = normal;
    gb_out.ids = ivec3(index, gb_ids);
}
