#define GB_MAY_REPEAT_PIXELS
#include "lib/gbuffer.glsl"
#include "lib/indirect.glsl"
#include "lib/kernel.glsl"
#include "lib/lights.glsl"
#include "lib/tonemap.glsl"

writeonly uniform image2D gb_hdr_buffer, gb_color_buffer;

#ifdef GB_ONLY_BACKGROUND
void find_radiance(ivec2 pixels[GB_ROWS], out vec4 hdr[GB_ROWS]) { GB_EACH_ROW(hdr[i] = vec4(gb_background(pixels[i]), 0.0)) }
#else
vec4 radiance_of(gb_Point p, gb_Stored stored, float raw_depth, vec3 direct) {
    vec3 light = direct + gb_indirect_diffuse(p) + gb_indirect_specular(p);
    vec3 radiance = stored.emission + mix(vec3(0.0), light, bvec3((stored.stencil & GB_STENCIL_LIT) != 0u));
    return mix(vec4(gb_background(p.pixel), 0.0), vec4(radiance, 1.0), bvec4(raw_depth > 0.0));
}

gb_Point point_at(ivec2 pixel, gb_Stored stored, float raw_depth) {
    return gb_stored_point(stored, pixel, gb_relative_position(vec2(pixel) + 0.5, gb_linear_depth(raw_depth)));
}

void find_radiance(ivec2 pixels[GB_ROWS], out vec4 hdr[GB_ROWS]) {
    float raw_depths[GB_ROWS];
    gb_Stored stored[GB_ROWS];
    gb_Point points[GB_ROWS];
    GB_EACH_ROW(raw_depths[i] = gb_load_raw_depth(pixels[i]))
    GB_EACH_ROW(stored[i] = gb_load(pixels[i]))
    GB_EACH_ROW(points[i] = point_at(pixels[i], stored[i], raw_depths[i]))
    vec3 direct[GB_ROWS] = gb_direct_light(points);
    GB_EACH_ROW(hdr[i] = radiance_of(points[i], stored[i], raw_depths[i], direct[i]))
}
#endif

void gb_pixel(ivec2 first) {
    ivec2 pixels[GB_ROWS];
    vec4 hdr[GB_ROWS], colors[GB_ROWS];
    GB_EACH_ROW(pixels[i] = ivec2(first.x, min(first.y + i, gb_grid.y - 1)))
    find_radiance(pixels, hdr);
    GB_EACH_ROW(colors[i] = gb_display(hdr[i], pixels[i]))
#ifdef GB_WRITES_HDR
    GB_EACH_ROW(imageStore(gb_hdr_buffer, pixels[i], hdr[i]))
#endif
#ifdef GB_WRITES_COLOR
    GB_EACH_ROW(imageStore(gb_color_buffer, pixels[i], colors[i]))
#endif
}
