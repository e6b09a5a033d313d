#include "scene/uniform.h"

#include "base/error.h"

#include <string.h>

static bool settle(gb_object *object) {
    const gb_uniform *uniform = (gb_uniform *)object;
    return (uniform->name && (uniform->value || uniform->texture)) ||
           gb_fail(GB_ERROR_VALUE, "a uniform needs a name and a value");
}

static const gb_field fields[] = {
    {GB_FIELD(gb_uniform, name, TEXT)},
    {GB_FIELD(gb_uniform, value, ARRAY), .optional = true, .keeps = 1U << GB_UINT8 | 1U << GB_INT32,
     .allows_nan = true},
    {GB_FIELD(gb_uniform, texture, OBJECT), GB_CHOICES("texture"), .optional = true},
};

const gb_class gb_uniform_class = {"uniform", sizeof(gb_uniform), GB_FIELDS(fields), .settle = settle};

const gb_uniform *gb_find_uniform(const gb_list *uniforms, const char *name) {
    for (size_t i = 0; i < uniforms->count; i++) {
        const gb_uniform *uniform = (gb_uniform *)uniforms->items[i];
        if (uniform->name && !strcmp(gb_chars(uniform->name), name)) return uniform;
    }
    return NULL;
}

static bool declares(const char *source, const char *name) {
    for (gb_glsl_scan scan = {.cursor = source}; gb_glsl_next_uniform(&scan);)
        if (!strcmp(scan.name, name)) return true;
    return false;
}

const char *gb_stray_uniform(const gb_list *uniforms, gb_block *const *sources, size_t source_count) {
    for (size_t i = 0; i < uniforms->count; i++) {
        const char *name = gb_chars(((gb_uniform *)uniforms->items[i])->name);
        bool declared = !name;
        for (size_t k = 0; k < source_count && !declared; k++) declared = declares(gb_chars(sources[k]), name);
        if (!declared) return name;
    }
    return NULL;
}

bool gb_fail_stray_uniform(const char *name) {
    return gb_fail(GB_ERROR_VALUE,
                   "uniforms has '%s', which the GLSL does not declare; add a line such as "
                   "\"uniform float %s;\" or remove the entry",
                   name, name);
}
