#include "scene/shader.h"

#include "base/error.h"
#include "base/map.h"
#include "base/memory.h"

#include <string.h>

int gb_channel_number(const char *uniform) {
    size_t length = strlen("iChannel");
    bool matches = !strncmp(uniform, "iChannel", length) && strspn(uniform + length, "0123") == 1;
    return matches && !uniform[length + 1] ? uniform[length] - '0' : -1;
}

// The mainImage form has some uniforms without declaring them.
static const char *find_stray(const gb_shader *shader, bool is_shadertoy) {
    gb_block *const sources[] = {shader->vertex, shader->geometry, shader->fragment};
    for (size_t i = 0; i < shader->uniforms.count; i++) {
        const char *stray = gb_stray_uniform(&(gb_list){shader->uniforms.items + i, 1}, sources, GB_COUNT(sources));
        if (stray && !(is_shadertoy && (gb_channel_number(stray) >= 0 || !strcmp(stray, "iMouse")))) return stray;
    }
    return NULL;
}

static bool settle_shader(gb_object *object) {
    gb_shader *shader = (gb_shader *)object;
    const char *fragment = gb_chars(shader->fragment);
    if (!fragment) return gb_fail(GB_ERROR_VALUE, "a shader needs a fragment stage");
    if (shader->geometry && !shader->vertex)
        return gb_fail(GB_ERROR_VALUE, "a Shader with a geometry stage needs a vertex stage to feed it");
    uint64_t hash =
        gb_hash(gb_hash(shader->fragment->hash, gb_content_hash(shader->vertex)), gb_content_hash(shader->geometry));
    bool is_shadertoy = gb_glsl_mentions(fragment, "mainImage") && !gb_glsl_mentions(fragment, "main");
    // New code may be assigned before the uniforms that go with it, so that mismatch waits for the render.
    bool code_changed = shader->hash && shader->hash != hash;
    const char *stray = find_stray(shader, is_shadertoy);
    if (stray && !code_changed && stray != shader->stray_uniform) return gb_fail_stray_uniform(stray);
    gb_ports outputs = {{{"vec4", "gb_image", -1}}, 1};
    if (!is_shadertoy && !gb_glsl_ports(fragment, "out", &outputs, NULL)) return false;
    shader->hash = hash;
    shader->outputs = outputs;
    shader->stray_uniform = stray;
    shader->is_shadertoy = is_shadertoy;
    shader->discards = gb_glsl_mentions(fragment, "discard");
    shader->sets_depth = gb_glsl_mentions(fragment, "gl_FragDepth");
    return true;
}

static const gb_field shader_fields[] = {
    {GB_FIELD(gb_shader, fragment, TEXT)},
    {GB_FIELD(gb_shader, vertex, TEXT), .optional = true},
    {GB_FIELD(gb_shader, geometry, TEXT), .optional = true},
    {GB_FIELD(gb_shader, uniforms, LIST), GB_CHOICES("uniform")},
};

const gb_class gb_shader_class = {"shader", sizeof(gb_shader), GB_FIELDS(shader_fields), .settle = settle_shader};
