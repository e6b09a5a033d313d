// One invocation for each tile: it tests every light's sphere against the tile's four sides and its box in view space.
#define GB_GROUP_SIZE local_size_x = 8, local_size_y = 4
#include "lib/gbuffer.glsl"
#include "lib/kernel.glsl"

uniform samplerBuffer gb_lights_buffer;
uniform ivec3 gb_tiling;
writeonly uniform iimageBuffer gb_lists;

// The nearest and farthest depth; the wrong way round if the tile is empty.
vec2 depth_range(ivec2 first, ivec2 end) {
#ifdef GB_NARROW_TO_DEPTH
    // Large tiles are rare, and would use up llvmpipe's budget of loop iterations.
    if (gb_tiling.x > 6) return vec2(gb_planes.x, min(gb_planes.y, 1e15));
    float nearest = 0.0, farthest = 2.0;
    vec2 per_pixel = 1.0 / gb_resolution;
    for (int y = first.y; y < end.y; y += 2) {
        for (int x = first.x; x < end.x; x += 2) {
            vec4 raw = textureGather(gb_raw_depth_buffer, vec2(x + 1, y + 1) * per_pixel);
            vec4 filled = mix(vec4(2.0), raw, greaterThan(raw, vec4(0.0)));
            nearest = max(nearest, max(gb_largest(raw.xyz), raw.w));
            farthest = min(farthest, min(min(filled.x, filled.y), min(filled.z, filled.w)));
        }
    }
    return nearest > 0.0 ? vec2(gb_linear_depth(nearest), gb_linear_depth(farthest)) : vec2(1e30, -1e30);
#else
    return vec2(gb_planes.x, min(gb_planes.y, 1e15));
#endif
}

vec3 view_point(vec2 pixel, float depth) { return mat3(gb_view) * gb_relative_position(pixel, depth); }

// The side through two pixels, with its normal into the tile when they run clockwise.
vec4 side_plane(vec2 from, vec2 to) {
    vec3 start = view_point(from, 0.0), along = view_point(from, 1.0);
    vec3 normal = normalize(cross(along - start, view_point(to, 1.0) - along));
    return vec4(normal, -dot(normal, start));
}

void gb_pixel(ivec2 tile) {
    ivec2 first = tile << gb_tiling.x, end = min((tile + 1) << gb_tiling.x, ivec2(gb_resolution));
    vec2 range = depth_range(first, end);
    vec2 corners[4] = {vec2(first), vec2(end.x, first.y), vec2(end), vec2(first.x, end.y)};
    mat4 sides;
    vec3 low = vec3(1e30), high = vec3(-1e30);
    for (int i = 0; i < 4; i++) {
        sides[i] = side_plane(corners[i], corners[(i + 1) % 4]);
        vec3 near = view_point(corners[i], range.x), far = view_point(corners[i], range.y);
        low = min(low, min(near, far));
        high = max(high, max(near, far));
    }
    int start = (tile.y * gb_tiling.y + tile.x) * gb_tiling.z, count = 0;
    for (int light = 0; light < (range.x <= range.y ? gb_tiling.z - 1 : 0); light++) {
        vec4 sphere = texelFetch(gb_lights_buffer, 4 * light + 3);
        vec3 outside = sphere.xyz - clamp(sphere.xyz, low, high);
        if (dot(outside, outside) <= sphere.w * sphere.w && all(greaterThanEqual(vec4(sphere.xyz, 1.0) * sides, vec4(-sphere.w))))
            imageStore(gb_lists, start + ++count, ivec4(light));
    }
    imageStore(gb_lists, start, ivec4(count));
}
