// Equirectangular images: -Z is at the centre, +X a quarter of the width to its right, and +Y on top.
#include "lib/common.glsl"

// GLSL's own may be wrong in the fourth digit, which is a pixel of a large image. This is Abramowitz and Stegun's 4.4.49.
float gb_atan(float y, float x) {
    float t = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-30), s = t * t;
    float angle = t * (1.0 + s * (-0.3333314528 + s * (0.1999355085 + s * (-0.1420889944 + s * (0.1065626393 +
                  s * (-0.0752896400 + s * (0.0429096138 + s * (-0.0161657367 + s * 0.0028662257))))))));
    angle = abs(y) > abs(x) ? 0.5 * GB_PI - angle : angle;
    angle = x < 0.0 ? GB_PI - angle : angle;
    return y < 0.0 ? -angle : angle;
}

// The radiance from a direction, averaged over about `angle` radians.
vec3 gb_sample_panorama(sampler2D image, vec3 d, float angle) {
    vec2 uv = vec2(0.5 + gb_atan(d.x, -d.z) * (0.5 / GB_PI), gb_atan(length(d.xz), d.y) * (1.0 / GB_PI));
    vec2 density = vec2(textureSize(image, 0)) * vec2(0.5 / GB_PI, 1.0 / GB_PI);
    return max(textureLod(image, uv, log2(angle * min(density.x, density.y))).rgb, 0.0);
}

// A world direction in the axes of an environment that is turned about Y by an angle with this cosine and sine.
vec3 gb_unturn(vec3 d, vec2 turn) { return vec3(turn.x * d.x - turn.y * d.z, d.y, turn.y * d.x + turn.x * d.z); }
