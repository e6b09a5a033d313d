// Values for the uniforms of users' GLSL.
#pragma once

#include "scene/glsl_scan.h"
#include "scene/texture.h"

typedef struct {
    gb_object base;
    gb_block *name;
    gb_block *value; // the GLSL type decides whether it is numbers or a sampler's image
    gb_texture *texture;
} gb_uniform;

extern const gb_class gb_uniform_class;

// Searches a list of gb_uniform.
const gb_uniform *gb_find_uniform(const gb_list *uniforms, const char *name);
// The name of a uniform in the list that none of the sources declares, or NULL.
const char *gb_stray_uniform(const gb_list *uniforms, gb_block *const *sources, size_t source_count);
// Always returns false.
bool gb_fail_stray_uniform(const char *name);
