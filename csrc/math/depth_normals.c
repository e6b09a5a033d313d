// Unity's packed depth-normals texture: a stereographic view-space normal in RG, and depth / scale in BA.
#include "base/memory.h"
#include "base/vectorised.h"
#include "gbuffer.h"

#include <endian.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

// Sets how far past 90° from the view axis a normal can be stored.
static const float STEREO_SCALE = 1.7777F;
// Depth is two digits in base 255. The last step is the largest, since a whole 1 would wrap to 0.
enum { BASE = 255, DEPTH_STEPS = BASE * BASE };

GB_INLINE uint32_t rounded(float value, float limit) {
    value = value > 0 ? value : 0;
    return (uint32_t)(int)((value < limit ? value : limit) + 0.5F);
}

GB_VECTORISED static void encode(const float *restrict depth, const float *restrict normals, size_t count,
                                 float to_steps, unsigned char *restrict packed) {
    for (size_t i = 0; i < count; i++) {
        float nx = normals[3 * i], ny = normals[3 * i + 1], nz = normals[3 * i + 2];
        float scale = 0.5F / (STEREO_SCALE * GB_MAX(1 + nz, 1e-6F));
        uint32_t filled = (depth[i] > 0) & (depth[i] < INFINITY);
        uint32_t steps = rounded(depth[i] * to_steps, DEPTH_STEPS - 1);
        steps = GB_MAX(steps, 1U); // 0 means empty
        uint32_t x = rounded((0.5F + nx * scale) * BASE, BASE), y = rounded((0.5F + ny * scale) * BASE, BASE);
        uint32_t word = htole32((x | y << 8 | steps / BASE << 16 | steps % BASE << 24) & -filled);
        memcpy(packed + 4 * i, &word, sizeof word);
    }
}

GB_VECTORISED static void decode(const unsigned char *restrict packed, size_t count, float step, float *restrict depth,
                                 float *restrict normals) {
    for (size_t i = 0; i < count; i++) {
        float x = STEREO_SCALE * ((float)packed[4 * i] * (2.0F / BASE) - 1);
        float y = STEREO_SCALE * ((float)packed[4 * i + 1] * (2.0F / BASE) - 1);
        int steps = packed[4 * i + 2] * BASE + packed[4 * i + 3];
        float g = 2 / (1 + x * x + y * y), filled = steps ? 1.0F : 0.0F;
        depth[i] = (float)steps * step;
        normals[3 * i] = filled * g * x;
        normals[3 * i + 1] = filled * g * y;
        normals[3 * i + 2] = filled * (g - 1);
    }
}

void gb_encode_depth_normals(const float *depth, const float *view_normals, size_t count, double depth_scale,
                             unsigned char *packed) {
    encode(depth, view_normals, count, (float)(DEPTH_STEPS / depth_scale), packed);
}

void gb_decode_depth_normals(const unsigned char *packed, size_t count, double depth_scale, float *depth,
                             float *view_normals) {
    decode(packed, count, (float)(depth_scale / DEPTH_STEPS), depth, view_normals);
}
