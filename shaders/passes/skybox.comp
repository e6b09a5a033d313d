#define GB_MAY_REPEAT_PIXELS
#include "lib/kernel.glsl"
#include "lib/panorama.glsl"
#include "lib/view.glsl"

uniform sampler2D gb_panorama, gb_raw_depth_buffer;
uniform vec3 gb_environment; // the cosine and sine of its rotation, and its intensity
writeonly uniform image2D gb_hdr_buffer;

void gb_pixel(ivec2 pixel) {
    vec3 direction = mix(gb_pixel_ray(vec2(pixel) + 0.5), gb_camera_forward, bvec3(gb_orthographic > 0.0));
    float angle = mix(gb_pixel_size / dot(direction, direction), 1e-6, gb_orthographic > 0.0);
    vec3 radiance = gb_sample_panorama(gb_panorama, gb_unturn(direction, gb_environment.xy), angle);
    radiance *= gb_environment.z;
    if (texelFetch(gb_raw_depth_buffer, pixel, 0).x == 0.0) imageStore(gb_hdr_buffer, pixel, vec4(radiance, 0.0));
}
