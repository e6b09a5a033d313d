// How lights reach lib/lights.glsl. A few are unrolled into the shader; the rest are looked up by screen tile.
#pragma once

#include "frame/frame.h"
#include "scene/maxima.h"

enum { GB_FEW_LIGHTS = 8, GB_MAX_UNROLLED_LIGHTS = GB_MAX_SHADOWED_LIGHTS + GB_FEW_LIGHTS };

typedef struct {
    float position[3], is_local; // or the direction towards a directional light
    float radiance[3], inverse_range_squared;
    float cone_axis[3], cone_offset;
} gb_packed_light;

gb_packed_light gb_pack_light(const gb_placed_light *light, gb_vec3 eye);
// How many of the frame's lights, from the first on, are unrolled.
size_t gb_unrolled_light_count(const gb_frame *frame);
// Streams the block of at most GB_MAX_UNROLLED_LIGHTS lights, and writes the define that unrolls them.
gb_span gb_stream_lights(const gb_frame *frame, const gb_placed_light *lights, size_t count, gb_text *defines);
