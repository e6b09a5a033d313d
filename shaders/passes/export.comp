// Writes one output in the units of its array. GB_VALUE and GB_EMPTY come from the table of outputs, and the compiler
// drops whatever they do not use.
#define GB_MAY_REPEAT_PIXELS
#include "lib/gbuffer.glsl"
#include "lib/indirect.glsl"
#include "lib/kernel.glsl"

uniform sampler2D gb_color_buffer, gb_hdr_buffer, gb_local_buffer, gb_face_buffer, gb_shadow_buffer, gb_reflection_buffer, gb_reflection_hit_buffer;
uniform isampler2D gb_object_id_buffer;
uniform usampler2D gb_primitive_buffer;
#ifndef GB_SCREEN_OCCLUSION
uniform sampler2D gb_ambient_occlusion_buffer;
#endif

#if defined(GB_SIGNED)
writeonly uniform iimage2D gb_destination;
#define widen ivec4
#elif defined(GB_UNSIGNED)
writeonly uniform uimage2D gb_destination;
#define widen uvec4
#else
writeonly uniform image2D gb_destination;
vec4 widen(float x) { return vec4(x); }
vec4 widen(vec2 v) { return vec4(v, 0.0, 1.0); }
vec4 widen(vec3 v) { return vec4(v, 1.0); }
vec4 widen(vec4 v) { return v; }
#endif

void gb_pixel(ivec2 pixel) {
    float raw_depth = gb_load_raw_depth(pixel), depth = gb_linear_depth(raw_depth);
    vec3 relative = gb_relative_position(vec2(pixel) + 0.5, depth);
    gb_Stored stored = gb_load(pixel);
    imageStore(gb_destination, pixel, raw_depth > 0.0 ? widen(GB_VALUE) : widen(GB_EMPTY));
}
