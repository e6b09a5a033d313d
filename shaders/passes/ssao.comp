#define GB_MAY_REPEAT_PIXELS
#define GB_ONE_CHANNEL
#include "lib/gbuffer.glsl"
#include "lib/kernel.glsl"
#include "lib/lattice.glsl"

uniform float gb_intensity;
writeonly uniform image2D gb_ambient_occlusion_buffer;

void gb_pixel(ivec2 pixel) {
    float raw = gb_load_raw_depth(pixel), depth = gb_linear_depth(raw);
    vec3 relative = gb_relative_position(vec2(pixel) + 0.5, depth);
    float hidden = gb_upsample(pixel, relative, vec4(gb_load(pixel).normal, depth)).x;
    float open = min(pow(max(1.0 - hidden, 1e-6), gb_intensity), 1.0);
    imageStore(gb_ambient_occlusion_buffer, pixel, vec4(raw > 0.0 && hidden > 0.0 ? open : 1.0));
}
