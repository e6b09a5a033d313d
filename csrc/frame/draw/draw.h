// Draws items of any geometry and material, for any purpose, through one surface shader.
#pragma once

#include "frame/draw/draw_list.h"
#include "gpu/draw.h"
#include "gpu/source.h"

typedef enum { GB_FOR_DEPTH, GB_FOR_SHADOW, GB_FOR_GBUFFER, GB_FOR_SHADING } gb_purpose;

// A user's whole stages, in place of the material's: each one's text, then the text that connects it.
typedef struct {
    gb_source vertex[2], geometry, fragment[2];
} gb_user_stages;

typedef struct {
    gb_purpose purpose;
    const gb_view *view;
    gb_buffers outputs; // the surface and label buffers that are attached
    const char *defines[2];
    const gb_binding *bindings;        // ends at one with no name; may be NULL
    gb_draw_state state;               // culling and the stencil's value come from each item
    bool after_prepass;                // the depth of these items is already there
    bool has_own_stencil;              // the items do not choose the stencil's value
    const gb_user_stages *user_stages; // may be NULL
} gb_draw_pass;

// Into the current targets.
void gb_draw_items(gb_frame *frame, const gb_draw_pass *pass, const gb_item *const *items, size_t count);
void gb_draw_selection(gb_frame *frame, const gb_draw_pass *pass, gb_selection selection);

// ---- What a kind of geometry provides ----

// Neighbours in a draw list with one geometry, state and material, but for its colour. Their program is in use and
// their state is set.
typedef struct {
    gb_frame *frame;
    const gb_draw_pass *pass;
    const gb_program *program;
    gb_draw_state state;
    unsigned flags; // from the kind's `variant`
    const gb_item *const *items;
    size_t count;
    gb_draw_call call; // with the instances filled in
} gb_run;

typedef struct {
    unsigned flags;          // each set bit defines one of the kind's `flag_names`
    const gb_block *glsl;    // users' text for the fragment stage
    const gb_list *uniforms; // its values
} gb_geometry_variant;

typedef struct {
    const gb_class *class;
    const char *vertex_file;   // has main, and fills the fragment file's varyings
    const char *fragment_file; // has gb_find_hit; see lib/hit.glsl
    const char *const *flag_names;
    gb_geometry_variant (*variant)(const gb_frame *frame, const gb_draw_pass *pass, const gb_item *item);
    void (*draw)(gb_run *run);
} gb_geometry_kind;

extern const gb_geometry_kind gb_mesh_kind, gb_points_kind, gb_lines_kind, gb_spheres_kind, gb_sdf_kind;

// Whether a pass needs anything of a material besides where its surface lies.
bool gb_evaluates_material(const gb_draw_pass *pass, const gb_material *material);
