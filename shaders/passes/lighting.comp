#define GB_MAY_REPEAT_PIXELS
#include "lib/gbuffer.glsl"
#include "lib/indirect.glsl"
#include "lib/kernel.glsl"
#include "lib/lights.glsl"
#include "lib/tonemap.glsl"

writeonly uniform image2D gb_hdr_buffer, gb_color_buffer;

vec4 radiance_at(ivec2 pixel) {
    vec4 background = vec4(gb_background(pixel), 0.0);
#ifdef GB_ONLY_BACKGROUND
    return background;
#else
    float raw_depth = gb_load_raw_depth(pixel);
    gb_Stored stored = gb_load(pixel);
    gb_Point p = gb_stored_point(stored, pixel, gb_relative_position(vec2(pixel) + 0.5, gb_linear_depth(raw_depth)));
    vec3 light = gb_direct_light(p) + gb_indirect_diffuse(p) + gb_indirect_specular(p);
    vec3 radiance = stored.emission + mix(vec3(0.0), light, bvec3((stored.stencil & GB_STENCIL_LIT) != 0u));
    return mix(background, vec4(radiance, 1.0), bvec4(raw_depth > 0.0));
#endif
}

void gb_pixel(ivec2 pixel) {
    vec4 hdr = radiance_at(pixel);
#ifdef GB_WRITES_HDR
    imageStore(gb_hdr_buffer, pixel, hdr);
#endif
#ifdef GB_WRITES_COLOR
    imageStore(gb_color_buffer, pixel, gb_display(hdr, pixel));
#endif
}
