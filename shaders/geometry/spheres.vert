// One right triangle for each sphere, whose sides touch its outline. It costs less to set up than a quad.
#include "geometry/sphere_varyings.glsl"
#include "geometry/splats.glsl"

#ifndef GB_SPLATTED
out GB_SPHERE_VARYINGS gb_out;

// A linear function over the sphere is w + dot(xyz, p), for p in the unit ball. This is one row of the projection.
vec4 gb_over_sphere(int row, gb_Anchor sphere) {
    vec4 f = transpose(gb_relative_to_clip)[row];
    return vec4((f.x * gb_model_x.xyz + f.y * gb_model_y.xyz + f.z * gb_model_z.xyz) * sphere.radius, dot(f.xyz, sphere.relative) + f.w);
}

bool gb_is_ever_positive(vec4 f) { return f.w >= 0.0 || f.w * f.w <= 1.001 * dot(f.xyz, f.xyz); }

// The least and greatest value of x / w: where the plane x - value × w = 0 touches the sphere.
vec2 gb_extent(vec4 x, vec4 w) {
    float center = x.w / w.w;
    vec3 spread = (x.xyz - center * w.xyz) / w.w, growth = w.xyz / w.w;
    float a = 1.0 - dot(growth, growth), b = dot(spread, growth);
    float reach = 1.001 * sqrt(b * b + a * dot(spread, spread));
    return w.w > 0.0 && a > 1e-3 ? center + (vec2(-reach, reach) - b) / a : vec2(-1e9, 1e9);
}

// The first and last pixel within an extent and the picture. Pixel centres are whole numbers here.
vec2 gb_covered(vec2 extent, float last) {
    const float rounding = 1.0 / 128.0;
    return vec2(ceil(max(extent.x - rounding, 0.0)), floor(min(extent.y + rounding, last)));
}

void main() {
    int index = gl_VertexID / 3, corner = gl_VertexID % 3;
    gb_Anchor sphere = gb_read_anchor(index);
    vec4 x = gb_over_sphere(0, sphere), y = gb_over_sphere(1, sphere), w = gb_over_sphere(3, sphere);
    bool is_seen = sphere.radius > 0.0 && gb_is_ever_positive(w) && gb_is_ever_positive(w - x) && gb_is_ever_positive(w + x) &&
                   gb_is_ever_positive(w - y) && gb_is_ever_positive(w + y);

    vec2 last = gb_resolution - 1.0;
    vec4 column = 0.5 * (last.x * w + gb_resolution.x * x), row = 0.5 * (last.y * w - gb_resolution.y * y);
    vec2 columns = gb_covered(gb_extent(column, w), last.x), rows = gb_covered(gb_extent(row, w), last.y);
    float diagonal = gb_covered(gb_extent(column + row, w), columns.y + rows.y).y - columns.x - rows.x;
    is_seen = is_seen && columns.x <= columns.y && rows.x <= rows.y && diagonal >= 0.0;
    vec2 pixel = vec2(columns.x, rows.x) + 0.25 + vec2(corner & 1, corner >> 1) * (diagonal + 0.75);
    gl_Position = is_seen ? vec4(gb_pixel_to_ndc(pixel), 0.5, 1.0) : GB_NOWHERE;

    gb_out.sphere = vec4(sphere.relative, sphere.radius);
    gb_out.local_center = sphere.local_position;
    gb_out.color = sphere.color;
    gb_out.ids = ivec3(index, gb_ids);
}
#endif
