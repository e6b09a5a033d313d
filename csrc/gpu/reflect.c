#include "gpu/reflect.h"

#include "base/block.h"
#include "base/error.h"
#include "base/memory.h"
#include "gpu/state.h"

#include <math.h>
#include <string.h>

typedef enum { FLOAT, INT, UINT, MATRIX } number_type;

static const struct {
    GLenum gl_type;
    number_type type;
    int size; // of a matrix: its side
} number_types[] = {
    {GL_FLOAT, FLOAT, 1},
    {GL_FLOAT_VEC2, FLOAT, 2},
    {GL_FLOAT_VEC3, FLOAT, 3},
    {GL_FLOAT_VEC4, FLOAT, 4},
    {GL_BOOL, FLOAT, 1},
    {GL_BOOL_VEC2, FLOAT, 2},
    {GL_BOOL_VEC3, FLOAT, 3},
    {GL_BOOL_VEC4, FLOAT, 4},
    {GL_INT, INT, 1},
    {GL_INT_VEC2, INT, 2},
    {GL_INT_VEC3, INT, 3},
    {GL_INT_VEC4, INT, 4},
    {GL_UNSIGNED_INT, UINT, 1},
    {GL_UNSIGNED_INT_VEC2, UINT, 2},
    {GL_UNSIGNED_INT_VEC3, UINT, 3},
    {GL_UNSIGNED_INT_VEC4, UINT, 4},
    {GL_FLOAT_MAT2, MATRIX, 2},
    {GL_FLOAT_MAT3, MATRIX, 3},
    {GL_FLOAT_MAT4, MATRIX, 4},
};

static const struct {
    GLenum gl_type;
    gb_image_type image_type;
    bool is_integer;
} sampler_types[] = {
    {GL_SAMPLER_2D, GB_2D},
    {GL_INT_SAMPLER_2D, GB_2D, true},
    {GL_UNSIGNED_INT_SAMPLER_2D, GB_2D, true},
    {GL_SAMPLER_2D_ARRAY, GB_2D_ARRAY},
    {GL_SAMPLER_2D_ARRAY_SHADOW, GB_2D_ARRAY},
    {GL_SAMPLER_3D, GB_3D},
    {GL_SAMPLER_CUBE, GB_CUBE},
    {GL_SAMPLER_BUFFER, GB_TEXELS},
    {GL_INT_SAMPLER_BUFFER, GB_TEXELS, true},
    {GL_UNSIGNED_INT_SAMPLER_BUFFER, GB_TEXELS, true},
};

static int number_type_index(GLenum gl_type) {
    for (size_t i = 0; i < GB_COUNT(number_types); i++)
        if (number_types[i].gl_type == gl_type) return (int)i;
    return -1;
}

static bool classify(gb_slot *slot) {
    if (number_type_index(slot->gl_type) >= 0) return true;
    slot->kind = GB_SLOT_IMAGE;
    if (slot->gl_type >= GL_IMAGE_1D && slot->gl_type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY)
        return slot->length == 1;
    slot->kind = GB_SLOT_SAMPLER;
    for (size_t i = 0; i < GB_COUNT(sampler_types); i++) {
        if (sampler_types[i].gl_type != slot->gl_type) continue;
        slot->image_type = sampler_types[i].image_type;
        slot->is_integer = sampler_types[i].is_integer;
        return slot->length == 1;
    }
    return false;
}

bool gb_is_unsigned_sampler(const gb_slot *slot) {
    return slot->gl_type == GL_UNSIGNED_INT_SAMPLER_2D;
}

static void add_slot(gb_program *program, GLuint index, int units[]) {
    gb_slot slot = {0};
    glGetActiveUniform(program->id, index, sizeof slot.name, NULL, &slot.length, &slot.gl_type, slot.name);
    slot.location = glGetUniformLocation(program->id, slot.name);
    if (slot.location < 0) return; // a member of a block
    size_t length = strlen(slot.name);
    slot.is_array = length > 3 && !strcmp(slot.name + length - 3, "[0]");
    if (slot.is_array) slot.name[length - 3] = 0;
    if (!classify(&slot))
        gb_fail(GB_ERROR_SHADER,
                "the uniform '%s' has a type that cannot be set; use scalars, vectors, square matrices, "
                "arrays of those, sampler2D or sampler3D",
                slot.name);
    if (program->slot_count == GB_MAX_UNIFORMS || units[slot.kind] == gb_gpu.max_texture_units)
        gb_fail(GB_ERROR_SHADER, "a shader may use %d uniforms, of which %d textures, shadow maps included",
                GB_MAX_UNIFORMS, gb_gpu.max_texture_units);
    if (gb_failed()) return;
    if (slot.kind != GB_SLOT_NUMBERS) glProgramUniform1i(program->id, slot.location, slot.unit = units[slot.kind]++);
    program->slots[program->slot_count++] = slot;
}

void gb_reflect(gb_program *program) {
    GLint uniform_count = 0, block_count = 0;
    int units[GB_SLOT_IMAGE + 1] = {0};
    glGetProgramiv(program->id, GL_ACTIVE_UNIFORMS, &uniform_count);
    program->slots = gb_allocate((size_t)GB_MIN(uniform_count, GB_MAX_UNIFORMS), sizeof *program->slots);
    for (GLint i = 0; i < uniform_count && !gb_failed(); i++) add_slot(program, (GLuint)i, units);
    glGetProgramiv(program->id, GL_ACTIVE_UNIFORM_BLOCKS, &block_count);
    for (GLint i = 0; i < block_count; i++) {
        GLint binding = 0;
        glGetActiveUniformBlockiv(program->id, (GLuint)i, GL_UNIFORM_BLOCK_BINDING, &binding);
        program->blocks |= 1U << (binding & 31);
    }
}

typedef union {
    GLfloat real;
    GLint integer;
} word;

static void upload(const gb_slot *slot, number_type type, int size, const word *words) {
    const PFNGLUNIFORM1FVPROC floats[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
    const PFNGLUNIFORM1IVPROC ints[] = {glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv};
    const PFNGLUNIFORM1UIVPROC uints[] = {glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv};
    const PFNGLUNIFORMMATRIX2FVPROC matrices[] = {NULL, glUniformMatrix2fv, glUniformMatrix3fv, glUniformMatrix4fv};
    if (type == FLOAT) floats[size - 1](slot->location, slot->length, &words->real);
    if (type == INT) ints[size - 1](slot->location, slot->length, &words->integer);
    if (type == UINT) uints[size - 1](slot->location, slot->length, (const GLuint *)&words->integer);
    if (type == MATRIX) matrices[size - 1](slot->location, slot->length, GL_TRUE, &words->real);
}

static void set_numbers(const gb_slot *slot, const gb_binding *binding) {
    int index = number_type_index(slot->gl_type), size = number_types[index].size;
    number_type type = number_types[index].type;
    size_t each = (size_t)(type == MATRIX ? size * size : size), count = each * (size_t)slot->length;
    gb_array array =
        binding->array.data ? binding->array : (gb_array){GB_FLOAT64, 1, {GB_MIN(each, 4)}, (void *)binding->numbers};
    // The compiler may have trimmed an array to the elements that it saw in use.
    size_t given = gb_array_length(&array);
    if (given < count || given % each || (!slot->is_array && given != each)) {
        gb_fail(GB_ERROR_VALUE, "the uniform '%s' takes %zu number%s, not %zu", slot->name, count,
                count == 1 ? "" : "s", given);
        return;
    }
    word *words = gb_allocate(count, sizeof *words);
    for (size_t i = 0; words && i < count; i++) {
        double value;
        gb_array_read(&array, i, 1, &value);
        if (type == FLOAT || type == MATRIX)
            words[i].real = (float)value;
        else if (value == floor(value) && fabs(value) <= UINT32_MAX)
            words[i].integer = (GLint)(int64_t)value;
        else
            gb_fail(GB_ERROR_VALUE, "the uniform '%s' takes whole numbers, not %g", slot->name, value);
    }
    if (!gb_failed()) upload(slot, type, size, words);
    free(words);
}

void gb_program_bind(const gb_slot *slot, const gb_binding *binding) {
    if (slot->kind == GB_SLOT_SAMPLER)
        gb_bind_texture(slot->unit, binding->image, binding->sampling);
    else if (slot->kind == GB_SLOT_IMAGE)
        gb_bind_image(slot->unit, binding->image, binding->level);
    else
        set_numbers(slot, binding);
}
