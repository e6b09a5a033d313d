#include "gpu/audit.h"

#include "base/error.h"
#include "base/memory.h"
#include "gpu/state.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_BYTES = 128, PORTABLE_BLOCK_BYTES = 64 << 10, PORTABLE_IMAGE_UNITS = 8 };

bool gb_audit_is_on(void) {
    const char *setting = getenv("GBUFFER_DEBUG");
    return setting && !strcmp(setting, "1");
}

// Compiler errors and failed allocations have their own, better reports.
static void GLAD_API_PTR listen(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                                const GLchar *message, const void *user) {
    (void)id, (void)severity, (void)length, (void)user;
    if (source == GL_DEBUG_SOURCE_SHADER_COMPILER || strstr(message, "OUT_OF_MEMORY")) return;
    if (type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR || type == GL_DEBUG_TYPE_PORTABILITY ||
        type == GL_DEBUG_TYPE_DEPRECATED_BEHAVIOR)
        gb_fail(GB_ERROR_DEVICE, "the driver's debug output says: %s", message);
}

void gb_audit_listen(void) {
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(listen, NULL);
}

static GLint state(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

static GLuint resource_count(GLuint program, GLenum interface) {
    GLint count = 0;
    glGetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
    return (GLuint)count;
}

static GLint property(GLuint program, GLenum interface, GLuint index, GLenum name) {
    GLint value = 0;
    glGetProgramResourceiv(program, interface, index, 1, &name, 1, NULL, &value);
    return value;
}

static void complain(GLuint program, GLenum interface, GLuint index, const char *fault) {
    char name[NAME_BYTES] = "";
    glGetProgramResourceName(program, interface, index, sizeof name, NULL, name);
    gb_fail(GB_ERROR_DEVICE, "GBUFFER_DEBUG: '%s' %s", name, fault);
}

// OpenGL 4.5, 7.6.3.
static void check_blocks(GLuint program) {
    for (GLuint i = 0, count = resource_count(program, GL_UNIFORM_BLOCK); i < count; i++) {
        GLint needed = property(program, GL_UNIFORM_BLOCK, i, GL_BUFFER_DATA_SIZE), buffer = 0;
        GLuint binding = (GLuint)property(program, GL_UNIFORM_BLOCK, i, GL_BUFFER_BINDING);
        GLint64 bound = 0;
        glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, binding, &buffer);
        glGetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, binding, &bound);
        if (!buffer || bound < needed) complain(program, GL_UNIFORM_BLOCK, i, "is larger than the range bound to it");
        if (needed > PORTABLE_BLOCK_BYTES) complain(program, GL_UNIFORM_BLOCK, i, "is larger than GPUs allow");
    }
}

// The texture in the unit that a 2-D sampler or image uses; 0 if there is none.
static GLuint texture_of(GLuint program, GLuint index, bool is_image) {
    GLint unit = 0, texture = 0;
    glGetUniformiv(program, property(program, GL_UNIFORM, index, GL_LOCATION), &unit);
    glGetIntegeri_v(is_image ? GL_IMAGE_BINDING_NAME : GL_TEXTURE_BINDING_2D, (GLuint)unit, &texture);
    return (GLuint)texture;
}

// GL_FLOAT, GL_INT or GL_UNSIGNED_INT.
static GLint texel_type(GLuint texture) {
    GLint type = 0, mode = 0;
    glGetTextureLevelParameteriv(texture, 0, GL_TEXTURE_RED_TYPE, &type);
    glGetTextureParameteriv(texture, GL_DEPTH_STENCIL_TEXTURE_MODE, &mode);
    if (mode == GL_STENCIL_INDEX) return GL_UNSIGNED_INT;
    return type == GL_INT || type == GL_UNSIGNED_INT ? type : GL_FLOAT;
}

static bool is_attached_at(GLenum attachment, GLuint texture) {
    GLint attached = 0;
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &attached);
    return (GLuint)attached == texture;
}

static bool is_drawn_into(GLuint texture) {
    for (GLuint i = 0; i < GB_MAX_TARGETS; i++)
        if (is_attached_at(GL_COLOR_ATTACHMENT0 + i, texture)) return true;
    return state(GL_DEPTH_WRITEMASK) && is_attached_at(GL_DEPTH_ATTACHMENT, texture);
}

// OpenGL 4.5, 8.26, 9.3.1 and 11.1.3.5: the types must agree, and a draw must not read what it writes.
static void check_texture(GLuint program, GLuint index, GLint type, bool draws) {
    static const struct {
        GLint sampler, image, texel;
    } kinds[] = {{GL_SAMPLER_2D, GL_IMAGE_2D, GL_FLOAT},
                 {GL_INT_SAMPLER_2D, GL_INT_IMAGE_2D, GL_INT},
                 {GL_UNSIGNED_INT_SAMPLER_2D, GL_UNSIGNED_INT_IMAGE_2D, GL_UNSIGNED_INT}};
    for (size_t i = 0; i < GB_COUNT(kinds); i++) {
        if (type != kinds[i].sampler && type != kinds[i].image) continue;
        GLuint texture = texture_of(program, index, type == kinds[i].image);
        if (!texture) return;
        if (texel_type(texture) != kinds[i].texel) complain(program, GL_UNIFORM, index, "has texels of another type");
        if (draws && is_drawn_into(texture)) complain(program, GL_UNIFORM, index, "is also being drawn into");
    }
}

static void check_textures(GLuint program, bool draws) {
    int images = 0;
    for (GLuint i = 0, count = resource_count(program, GL_UNIFORM); i < count; i++) {
        GLint type = property(program, GL_UNIFORM, i, GL_TYPE);
        check_texture(program, i, type, draws);
        images += type >= GL_IMAGE_1D && type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY;
        if (images > PORTABLE_IMAGE_UNITS) complain(program, GL_UNIFORM, i, "needs more image units than GPUs have");
    }
}

// OpenGL 4.5, 15.2.3: a draw buffer for which the shader has no output gets undefined values.
static void check_outputs(GLuint program) {
    unsigned written = 0;
    for (GLuint i = 0, count = resource_count(program, GL_PROGRAM_OUTPUT); i < count; i++) {
        GLint location = property(program, GL_PROGRAM_OUTPUT, i, GL_LOCATION);
        if (location >= 0) written |= ((1U << property(program, GL_PROGRAM_OUTPUT, i, GL_ARRAY_SIZE)) - 1) << location;
    }
    for (GLuint i = 0; i < GB_MAX_TARGETS; i++) {
        GLboolean mask[4];
        glGetBooleani_v(GL_COLOR_WRITEMASK, i, mask);
        if (state(GL_DRAW_BUFFER0 + i) != GL_NONE && mask[0] && !(written >> i & 1))
            gb_fail(GB_ERROR_DEVICE, "GBUFFER_DEBUG: draw buffer %u is on, but the shader has no output for it", i);
    }
}

static void check(bool draws) {
    GLuint program = (GLuint)state(GL_CURRENT_PROGRAM);
    check_blocks(program);
    check_textures(program, draws);
    if (draws) check_outputs(program);
}

static PFNGLDISPATCHCOMPUTEPROC dispatch;
static PFNGLDRAWARRAYSINSTANCEDBASEINSTANCEPROC draw_arrays;
static PFNGLDRAWELEMENTSINSTANCEDBASEINSTANCEPROC draw_elements;

static void GLAD_API_PTR checked_dispatch(GLuint x, GLuint y, GLuint z) {
    check(false);
    dispatch(x, y, z);
}

static void GLAD_API_PTR checked_draw_arrays(GLenum mode, GLint first, GLsizei count, GLsizei instances, GLuint base) {
    check(true);
    draw_arrays(mode, first, count, instances, base);
}

static void GLAD_API_PTR checked_draw_elements(GLenum mode, GLsizei count, GLenum type, const void *indices,
                                               GLsizei instances, GLuint base) {
    check(true);
    draw_elements(mode, count, type, indices, instances, base);
}

void gb_audit_wrap_calls(void) {
    dispatch = glDispatchCompute;
    draw_arrays = glDrawArraysInstancedBaseInstance;
    draw_elements = glDrawElementsInstancedBaseInstance;
    glDispatchCompute = checked_dispatch;
    glDrawArraysInstancedBaseInstance = checked_draw_arrays;
    glDrawElementsInstancedBaseInstance = checked_draw_elements;
}
