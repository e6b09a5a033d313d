// Finds a value for each uniform of a program, by name.
#pragma once

#include "frame/frame.h"

// Searched in this order, then the frame's published bindings, its buffers, and its named textures.
typedef struct {
    const gb_binding *bindings;  // ends at one with no name; may be NULL
    const gb_material *material; // its textures; may be NULL
    const gb_list *uniforms[2];  // of gb_uniform; may be NULL
    bool is_early; // the material is shaded in a later pass, so a named texture that is not there yet reads as black
} gb_scope;

// Finds one uniform's value. It may run a kernel.
bool gb_resolve_uniform(gb_frame *frame, const gb_scope *scope, const gb_slot *slot, gb_binding *found);
// Makes the program current with all its uniforms fed. It may run kernels, which bind the frame's own blocks.
void gb_use_program(gb_frame *frame, const gb_program *program, const gb_scope *scope);
// Feeds some more uniforms of the program in use. The list ends at a binding with no name.
void gb_feed(const gb_program *program, const gb_binding *bindings);
// For gb_program_desc's `uniform_set`.
uint64_t gb_uniform_names_hash(const gb_list *uniforms);
