#define GB_MAY_REPEAT_PIXELS
#include "lib/gbuffer.glsl"
#include "lib/indirect.glsl"
#include "lib/kernel.glsl"
#include "lib/lights.glsl"
#include "lib/tonemap.glsl"

writeonly uniform image2D gb_hdr_buffer, gb_color_buffer;

vec4 radiance_at(ivec2 pixel, float raw_depth, gb_Stored stored) {
    vec4 background = vec4(gb_background(pixel), 0.0);
#ifdef GB_ONLY_BACKGROUND
    return background;
#else
    gb_Point p = gb_stored_point(stored, pixel, gb_relative_position(vec2(pixel) + 0.5, gb_linear_depth(raw_depth)));
    vec3 light = gb_direct_light(p) + gb_indirect_diffuse(p) + gb_indirect_specular(p);
    vec3 radiance = stored.emission + mix(vec3(0.0), light, bvec3((stored.stencil & GB_STENCIL_LIT) != 0u));
    return mix(background, vec4(radiance, 1.0), bvec4(raw_depth > 0.0));
#endif
}

void gb_pixel(ivec2 first) {
    ivec2 pixels[GB_ROWS];
    float raw_depths[GB_ROWS];
    gb_Stored stored[GB_ROWS];
    vec4 hdr[GB_ROWS], colors[GB_ROWS];
    GB_EACH_ROW(pixels[i] = ivec2(first.x, min(first.y + i, gb_grid.y - 1)))
    GB_EACH_ROW(raw_depths[i] = gb_load_raw_depth(pixels[i]))
    GB_EACH_ROW(stored[i] = gb_load(pixels[i]))
    GB_EACH_ROW(hdr[i] = radiance_at(pixels[i], raw_depths[i], stored[i]))
    GB_EACH_ROW(colors[i] = gb_display(hdr[i], pixels[i]))
#ifdef GB_WRITES_HDR
    GB_EACH_ROW(imageStore(gb_hdr_buffer, pixels[i], hdr[i]))
#endif
#ifdef GB_WRITES_COLOR
    GB_EACH_ROW(imageStore(gb_color_buffer, pixels[i], colors[i]))
#endif
}
