#include "frame/scope.h"

#include "base/error.h"
#include "base/memory.h"
#include "frame/draw/material_inputs.h"
#include "frame/named_textures.h"
#include "frame/textures.h"

#include <string.h>

static bool from_bindings(const gb_binding *bindings, int count, const char *name, gb_binding *found) {
    for (int i = 0; bindings && i < count && bindings[i].name; i++) {
        if (strcmp(bindings[i].name, name) != 0) continue;
        *found = bindings[i];
        return true;
    }
    return false;
}

static bool from_uniforms(gb_frame *frame, const gb_list *uniforms, const gb_slot *slot, gb_binding *found) {
    const gb_uniform *uniform = uniforms ? gb_find_uniform(uniforms, slot->name) : NULL;
    if (!uniform) return false;
    if (slot->kind == GB_SLOT_SAMPLER && uniform->value)
        *found = gb_array_binding(frame->renderer, uniform->value, slot);
    else if (slot->kind == GB_SLOT_SAMPLER && slot->image_type == GB_2D && !slot->is_integer)
        *found = gb_texture_binding(frame->renderer, uniform->texture, false);
    else if (slot->kind == GB_SLOT_NUMBERS && uniform->value)
        found->array = uniform->value->array;
    else
        gb_fail(GB_ERROR_TYPE, "the uniform '%s' was given a texture, so it must be a sampler2D", slot->name);
    return true;
}

static bool from_buffers(const gb_frame *frame, const char *name, gb_binding *found) {
    const char *stem = name + strlen("gb_"), *suffix = strstr(stem, "_buffer");
    for (gb_buffer buffer = 0; suffix && buffer < GB_FIRST_USER_BUFFER; buffer++) {
        const char *candidate = gb_buffer_name(frame->settings, buffer);
        if (strlen(candidate) != (size_t)(suffix - stem) || strncmp(candidate, stem, strlen(candidate)) != 0) continue;
        *found = (gb_binding){.image = frame->images[buffer == GB_STENCIL ? GB_DEPTH : buffer],
                              .sampling.stencil = buffer == GB_STENCIL};
        return true;
    }
    return false;
}

bool gb_resolve_uniform(gb_frame *frame, const gb_scope *scope, const gb_slot *slot, gb_binding *found) {
    *found = (gb_binding){0};
    if (from_bindings(scope->bindings, GB_MAX_UNIFORMS, slot->name, found)) return true;
    if (!strncmp(slot->name, "gb_", strlen("gb_")))
        return (scope->material && gb_material_texture(frame->renderer, scope->material, slot->name, found)) ||
               from_bindings(frame->published, frame->published_count, slot->name, found) ||
               from_buffers(frame, slot->name, found);
    if (from_uniforms(frame, scope->uniforms[0], slot, found) || from_uniforms(frame, scope->uniforms[1], slot, found))
        return true;
    if (slot->kind == GB_SLOT_IMAGE)
        return gb_fail(GB_ERROR_SHADER, "the uniform '%s' is an image; use a sampler", slot->name);
    if (slot->kind != GB_SLOT_SAMPLER) return false;
    if ((scope->is_early || !frame->host) && !gb_has_named_texture(frame, slot->name)) return false;
    return gb_bind_named_texture(frame, slot, found);
}

// Everything is found before anything is bound, since finding a texture may run another program.
void gb_use_program(gb_frame *frame, const gb_program *program, const gb_scope *scope) {
    gb_binding values[GB_MAX_UNIFORMS];
    bool found[GB_MAX_UNIFORMS];
    int count = program ? program->slot_count : 0;
    for (int i = 0; i < count; i++) found[i] = gb_resolve_uniform(frame, scope, &program->slots[i], &values[i]);
    if (!program || gb_failed()) return;
    gb_program_use(program);
    for (int i = 0; i < count; i++)
        if (found[i] || program->slots[i].kind == GB_SLOT_SAMPLER) gb_program_bind(&program->slots[i], &values[i]);
}

void gb_feed(const gb_program *program, const gb_binding *bindings) {
    gb_binding value;
    for (int i = 0; !gb_failed() && i < program->slot_count; i++)
        if (from_bindings(bindings, GB_MAX_UNIFORMS, program->slots[i].name, &value))
            gb_program_bind(&program->slots[i], &value);
}

uint64_t gb_uniform_names_hash(const gb_list *uniforms) {
    uint64_t sum = 0;
    for (size_t i = 0; uniforms && i < uniforms->count; i++)
        sum += gb_content_hash(((gb_uniform *)uniforms->items[i])->name);
    return sum;
}
