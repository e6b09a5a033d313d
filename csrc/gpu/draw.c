#include "gpu/draw.h"

#include "base/error.h"
#include "base/memory.h"
#include "gpu/state.h"

#include <string.h>

enum { INSTANCE_BINDING = GB_ATTRIBUTE_COUNT, INSTANCE_ATTRIBUTES = sizeof(gb_instance) / 16 };

const int gb_attribute_sizes[GB_ATTRIBUTE_COUNT] = {3, 3, 2, 2, 4, 4, 4};

// One vertex array serves every draw: each attribute has a fixed format.
static void describe_attributes(void) {
    for (GLuint i = 0; i < GB_ATTRIBUTE_COUNT; i++) {
        if (i == GB_ATTRIBUTE_FACE)
            glVertexAttribIFormat(i, 4, GL_INT, 0);
        else
            glVertexAttribFormat(i, gb_attribute_sizes[i], GL_FLOAT, GL_FALSE, 0);
    }
    for (GLuint i = 0; i < INSTANCE_ATTRIBUTES; i++) {
        if (16 * (size_t)i == offsetof(gb_instance, object_id))
            glVertexAttribIFormat(GB_ATTRIBUTE_COUNT + i, 4, GL_INT, 16 * i);
        else
            glVertexAttribFormat(GB_ATTRIBUTE_COUNT + i, 4, GL_FLOAT, GL_FALSE, 16 * i);
        glVertexAttribBinding(GB_ATTRIBUTE_COUNT + i, INSTANCE_BINDING);
    }
    glVertexBindingDivisor(INSTANCE_BINDING, 1);
}

void gb_drawing_start(void) {
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_DITHER);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    glCreateFramebuffers(1, &gb_gpu.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, gb_gpu.framebuffer);
    glReadBuffer(GL_NONE);
    glCreateVertexArrays(1, &gb_gpu.vertex_array);
    glBindVertexArray(gb_gpu.vertex_array);
    describe_attributes();
}

static void attach(GLenum attachment, const gb_image *image, int layer) {
    if (image && image->desc.type != GB_2D)
        glFramebufferTextureLayer(GL_FRAMEBUFFER, attachment, image->id, 0, layer);
    else
        glFramebufferTexture(GL_FRAMEBUFFER, attachment, image ? image->id : 0, 0);
}

static bool has_stencil(const gb_targets *targets) {
    return targets->depth && targets->depth->desc.format == GB_DEPTH32F_STENCIL8;
}

void gb_draw_into(const gb_targets *targets) {
    if (gb_failed()) return;
    const gb_image *any = targets->depth;
    GLenum buffers[GB_MAX_TARGETS];
    for (GLenum i = 0; i < GB_MAX_TARGETS; i++) {
        attach(GL_COLOR_ATTACHMENT0 + i, targets->colors[i], targets->layer);
        buffers[i] = targets->colors[i] ? GL_COLOR_ATTACHMENT0 + i : GL_NONE;
        if (targets->colors[i]) any = targets->colors[i];
    }
    if (!has_stencil(targets)) attach(GL_STENCIL_ATTACHMENT, NULL, 0);
    attach(has_stencil(targets) ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT, targets->depth, targets->layer);
    glDrawBuffers(GB_MAX_TARGETS, buffers);
    if (targets->width)
        glViewport(0, 0, targets->width, targets->height);
    else if (any)
        glViewport(0, 0, any->desc.width, any->desc.height);
}

// Clearing obeys the write masks.
static void unmask(void) {
    gb_set_draw_state(&(gb_draw_state){.depth_write = true, .stencil_write_mask = 0xFF});
}

void gb_clear_color(const gb_targets *targets, int location, const void *value) {
    static const GLuint zeros[4];
    if (gb_failed()) return;
    unmask();
    gb_format format = targets->colors[location]->desc.format;
    if (!value) value = zeros;
    if (format == GB_R32I)
        glClearBufferiv(GL_COLOR, location, value);
    else if (gb_format_is_unsigned(format))
        glClearBufferuiv(GL_COLOR, location, value);
    else
        glClearBufferfv(GL_COLOR, location, value);
}

void gb_clear_depth(const gb_targets *targets) {
    if (gb_failed()) return;
    unmask();
    if (has_stencil(targets))
        glClearBufferfi(GL_DEPTH_STENCIL, 0, 0, 0);
    else
        glClearBufferfv(GL_DEPTH, 0, &(GLfloat){0});
}

static void toggle(GLenum capability, bool on) {
    if (on)
        glEnable(capability);
    else
        glDisable(capability);
}

static GLenum comparison(gb_compare compare) {
    return compare == GB_ALWAYS ? GL_ALWAYS : GL_NEVER + (compare - GB_NEVER);
}

static void set_blend(gb_blend blend) {
    static const GLenum factors[][4] = {
        [GB_BLEND_NONE] = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO},
        [GB_BLEND_PREMULTIPLIED] = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [GB_BLEND_ALPHA] = {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [GB_BLEND_ADD] = {GL_ONE, GL_ONE, GL_ZERO, GL_ONE},
        [GB_BLEND_MULTIPLY] = {GL_DST_COLOR, GL_ZERO, GL_ZERO, GL_ONE},
    };
    toggle(GL_BLEND, blend != GB_BLEND_NONE);
    glBlendFuncSeparate(factors[blend][0], factors[blend][1], factors[blend][2], factors[blend][3]);
}

static void keep_channels(uint32_t channels) {
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    for (GLuint target = 0; channels; target++, channels >>= 4)
        glColorMaski(target, !(channels & 1), !(channels & 2), !(channels & 4), !(channels & 8));
}

void gb_set_draw_state(const gb_draw_state *state) {
    // Equal states whose bytes differ, as in their padding, only cost a needless update.
    if (gb_gpu.draw_state_is_known && !memcmp(state, &gb_gpu.draw_state, sizeof *state)) return; // NOLINT
    gb_gpu.draw_state = *state;
    gb_gpu.draw_state_is_known = true;
    glDepthFunc(comparison(state->depth_test));
    glDepthMask(state->depth_write);
    toggle(GL_DEPTH_CLAMP, state->depth_clamp);
    toggle(GL_POLYGON_OFFSET_FILL, state->slope_bias != 0);
    glPolygonOffset(-state->slope_bias, 0);
    toggle(GL_CULL_FACE, state->cull != GB_CULL_NONE);
    glCullFace(state->cull == GB_CULL_FRONT ? GL_FRONT : GL_BACK);
    glFrontFace(state->mirrored ? GL_CW : GL_CCW);
    toggle(GL_STENCIL_TEST, state->stencil_write_mask || state->stencil_test != GB_ALWAYS);
    glStencilFunc(comparison(state->stencil_test), state->stencil_reference, (GLuint)state->stencil_read_mask);
    glStencilMask((GLuint)state->stencil_write_mask);
    keep_channels(state->kept_channels);
    set_blend(state->blend);
}

static void bind_vertices(const gb_draw_call *call) {
    unsigned enabled = call->instances.buffer ? ((1U << INSTANCE_ATTRIBUTES) - 1) << GB_ATTRIBUTE_COUNT : 0;
    for (GLuint i = 0; i < GB_ATTRIBUTE_COUNT; i++) {
        const gb_span *span = &call->attributes[i];
        if (!span->buffer) continue;
        enabled |= 1U << i;
        glBindVertexBuffer(i, span->buffer, (GLintptr)span->offset, 4 * gb_attribute_sizes[i]);
    }
    glBindVertexBuffer(INSTANCE_BINDING, call->instances.buffer, (GLintptr)call->instances.offset, sizeof(gb_instance));
    for (GLuint i = 0, changed = enabled ^ gb_gpu.enabled_attributes; changed >> i; i++)
        if (changed >> i & 1) (enabled >> i & 1 ? glEnableVertexAttribArray : glDisableVertexAttribArray)(i);
    gb_gpu.enabled_attributes = enabled;
}

void gb_draw(const gb_draw_call *call) {
    if (gb_failed() || !call->count) return;
    bind_vertices(call);
    GLsizei instances = (GLsizei)GB_MAX(call->instance_count, 1);
    if (!call->indices.buffer) {
        glDrawArraysInstancedBaseInstance(GL_TRIANGLES, (GLint)call->first, (GLsizei)call->count, instances,
                                          (GLuint)call->first_instance);
        return;
    }
    const void *offset = (const void *)(call->indices.offset + 4 * call->first); // NOLINT(performance-no-int-to-ptr)
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, call->indices.buffer);
    glDrawElementsInstancedBaseInstance(GL_TRIANGLES, (GLsizei)call->count, GL_UNSIGNED_INT, offset, instances,
                                        (GLuint)call->first_instance);
}
