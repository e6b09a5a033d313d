// Rasterising: targets, fixed-function state and draw calls.
#pragma once

#include "gpu/buffer.h"
#include "gpu/image.h"

#include <stdint.h>

enum { GB_MAX_TARGETS = 8 };

typedef struct {
    const gb_image *colors[GB_MAX_TARGETS]; // by the shader's output location; all images have one size
    const gb_image *depth;
    int layer;
    int width, height; // to draw into a corner only; 0 is all
} gb_targets;

// Depth is reversed, so nearer is greater.
typedef enum {
    GB_ALWAYS,
    GB_NEVER,
    GB_LESS,
    GB_EQUAL,
    GB_LESS_EQUAL,
    GB_GREATER,
    GB_NOT_EQUAL,
    GB_GREATER_EQUAL
} gb_compare;
typedef enum { GB_CULL_NONE, GB_CULL_BACK, GB_CULL_FRONT } gb_cull;
typedef enum { GB_BLEND_NONE, GB_BLEND_PREMULTIPLIED, GB_BLEND_ALPHA, GB_BLEND_ADD, GB_BLEND_MULTIPLY } gb_blend;

// All zeros draws everything, over everything, and writes no depth or stencil.
typedef struct {
    gb_compare depth_test;
    gb_cull cull;
    gb_blend blend;
    gb_compare stencil_test; // of the reference against the stored value, both under `stencil_read_mask`
    int stencil_reference, stencil_read_mask, stencil_write_mask;
    float slope_bias;       // pushes depth away by this many pixels' worth of its slope
    uint32_t kept_channels; // these are not written: four bits for each target, red lowest
    bool depth_write;
    bool depth_clamp; // keeps what is in front of the near plane
    bool mirrored;    // front faces are clockwise
} gb_draw_state;

// The vertex shaders repeat these locations. Those from GB_ATTRIBUTE_COUNT on are a gb_instance's.
typedef enum {
    GB_ATTRIBUTE_POSITION,
    GB_ATTRIBUTE_NORMAL,
    GB_ATTRIBUTE_UV,
    GB_ATTRIBUTE_UV2,
    GB_ATTRIBUTE_COLOR,
    GB_ATTRIBUTE_TANGENT,
    GB_ATTRIBUTE_FACE, // a float normal's bits, and the face's index
    GB_ATTRIBUTE_COUNT,
} gb_attribute;

// How many 32-bit values a vertex has of each.
extern const int gb_attribute_sizes[GB_ATTRIBUTE_COUNT];

typedef struct {
    float model[3][4]; // rows of the matrix from the geometry's pivot to the eye, in world axes
    float tint[3];
    float normal_scale; // brings the model's axes near unit length, with the sign of its determinant
    float pivot[4];
    int object_id, item, unused[2];
} gb_instance;

typedef struct {
    gb_span attributes[GB_ATTRIBUTE_COUNT]; // those that the shader reads
    gb_span instances;                      // gb_instance
    gb_span indices;                        // 32-bit; without them, vertices count up from `first`
    size_t first, count;
    size_t first_instance, instance_count; // a count of 0 is 1
} gb_draw_call;

void gb_draw_into(const gb_targets *targets);
// These clear the current targets. The value has the target's type; NULL is zeros.
void gb_clear_color(const gb_targets *targets, int location, const void *value);
void gb_clear_depth(const gb_targets *targets);

void gb_set_draw_state(const gb_draw_state *state);
// Draws triangles with the program in use.
void gb_draw(const gb_draw_call *call);
