// Shader programs: compiled on first use, cached, and fed by uniform name.
#pragma once

#include "gpu/buffer.h"
#include "gpu/image.h"
#include "gpu/source.h"

#include <stdint.h>

typedef enum {
    GB_VERTEX_STAGE,
    GB_GEOMETRY_STAGE,
    GB_FRAGMENT_STAGE,
    GB_COMPUTE_STAGE,
    GB_STAGE_COUNT
} gb_shader_stage;

enum { GB_MAX_PIECES = 6, GB_MAX_UNIFORMS = 128 };

typedef struct {
    const char *defines[6];                          // GLSL that precedes every stage; any may be NULL
    gb_source stages[GB_STAGE_COUNT][GB_MAX_PIECES]; // a stage with no pieces is left out
    // Uniforms keep their values in a program, so users that set different ones need different programs.
    uint64_t uniform_set;
} gb_program_desc;

typedef enum { GB_SLOT_NUMBERS, GB_SLOT_SAMPLER, GB_SLOT_IMAGE } gb_slot_kind;

// A uniform that the program really uses.
typedef struct {
    char name[128];
    gb_slot_kind kind;
    gb_image_type image_type; // samplers
    bool is_integer;          // samplers
    bool is_array;
    int location, unit, length;
    unsigned gl_type;
} gb_slot;

typedef struct {
    unsigned id;
    gb_slot *slots;
    int slot_count;
    unsigned blocks; // a bit for each gb_block_binding that it reads
    int group_size[3];
} gb_program;

// A value for a uniform.
typedef struct {
    const char *name;
    const gb_image *image;
    gb_sampling sampling; // for a sampler
    int level;            // for an image uniform
    double numbers[4];    // for a scalar or vector...
    gb_array array;       // ...unless this has data. Matrices are row-major.
} gb_binding;

// Valid until the render ends.
const gb_program *gb_program_get(const gb_program_desc *desc);
void gb_program_use(const gb_program *program);
// Feeds a uniform of the program in use.
void gb_program_bind(const gb_slot *slot, const gb_binding *binding);
// Runs the compute program in use over at least this many invocations. What it writes is then visible to everything.
void gb_dispatch(const gb_program *program, int width, int height, int depth);
