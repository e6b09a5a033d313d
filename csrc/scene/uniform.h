// Values for the uniforms of users' GLSL, and what that GLSL declares.
#pragma once

#include "scene/texture.h"

typedef struct {
    gb_object base;
    gb_block *name;
    gb_block *value; // the GLSL type decides whether it is numbers or a sampler's image
    gb_texture *texture;
} gb_uniform;

extern const gb_class gb_uniform_class;

enum { GB_MAX_NAME = 128 };

typedef struct {
    char type[GB_MAX_NAME], name[GB_MAX_NAME];
    const char *cursor; // start with the source here; it may be NULL
    bool in_declaration;
} gb_glsl_scan;

// Moves to the next uniform that the source declares. The driver cannot tell us: it drops the unused ones.
bool gb_glsl_next_uniform(gb_glsl_scan *scan);
// Whether the source has this identifier outside comments. It may be NULL.
bool gb_glsl_mentions(const char *source, const char *word);

// Searches a list of gb_uniform.
const gb_uniform *gb_find_uniform(const gb_list *uniforms, const char *name);
// The name of a uniform in the list that none of the sources declares, or NULL.
const char *gb_stray_uniform(const gb_list *uniforms, gb_block *const *sources, size_t source_count);
// Always returns false.
bool gb_fail_stray_uniform(const char *name);
