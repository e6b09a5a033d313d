#define GB_MAY_REPEAT_PIXELS
#include "lib/gbuffer.glsl"
#include "lib/kernel.glsl"
#include "lib/shadows.glsl"

writeonly uniform image2D gb_shadow_buffer;

float shadow_at(ivec2 pixel) {
    float raw_depth = gb_load_raw_depth(pixel);
    bool receives = raw_depth > 0.0;
#ifdef GB_SOME_UNSHADOWED
    receives = receives && (gb_load(pixel).stencil & GB_STENCIL_UNSHADOWED) == 0u;
#endif
    float shadow = GB_MAPPED_SHADOW(0, GB_LOOKUP, gb_relative_position(vec2(pixel) + 0.5, gb_linear_depth(raw_depth)));
    return mix(1.0, shadow, receives);
}

void gb_pixel(ivec2 pixel) { imageStore(gb_shadow_buffer, pixel, vec4(shadow_at(pixel))); }
