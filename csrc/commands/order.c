#include "commands/order.h"

#include "base/error.h"
#include "base/memory.h"
#include "frame/draw/forward.h"
#include "frame/named_textures.h"
#include "frame/output/outputs.h"
#include "scene/maxima.h"
#include "scene/mesh.h"

#include <stdio.h>
#include <string.h>

// ---- Where it writes ----

static bool add_destination(const gb_frame *frame, gb_order *order, const char *name, const gb_port *port) {
    const gb_settings *settings = frame->settings;
    const gb_output *output = gb_find_output(name);
    const gb_writable *how = output ? gb_find_writable(name) : &gb_user_writable;
    if (!how) return gb_fail_derived(name);
    if (!gb_name_reads(settings, name)) return gb_require_named_texture(frame, name);
    if (order->event < how->first_event)
        return gb_fail(GB_ERROR_VALUE, "'%s' does not exist yet at %s; commands can write it from %s on", name,
                       gb_event_names[order->event], gb_event_names[how->first_event]);
    if (how->buffer == GB_STENCIL && order->command->operation != GB_EDIT)
        return gb_fail(GB_ERROR_VALUE, "the stencil is not a target; write it with an argument such as stencil=128");
    if (how->channels == GB_A && order->command->blend)
        return gb_fail(GB_ERROR_VALUE, "'%s' cannot be blended; write it in a command of its own", name);
    order->destinations[order->destination_count++] =
        (gb_destination){how, output ? how->buffer : gb_find_user_buffer(settings, name), name, port};
    return true;
}

static int index_of(const gb_names *names, const char *name) {
    for (int i = 0; i < names->count; i++)
        if (!strcmp(names->items[i], name)) return i;
    return -1;
}

// Gives each named target a variable: the one of its name, else the one with its location, else the next.
static void match_ports(const gb_names *targets, const gb_ports *ports, const char *target_of[GB_MAX_PORTS]) {
    bool taken[GB_MAX_PORTS] = {0};
    for (int rule = 0; rule < 3; rule++) {
        for (int i = 0; i < ports->count; i++) {
            int target = rule == 0 ? index_of(targets, ports->items[i].name) : rule == 1 ? ports->items[i].location : 0;
            while (rule == 2 && target < targets->count && taken[target]) target++;
            if (target_of[i] || target < 0 || target >= targets->count || taken[target]) continue;
            target_of[i] = targets->items[target];
            taken[target] = true;
        }
    }
    for (int i = 0; i < targets->count; i++)
        if (!taken[i])
            gb_fail(GB_ERROR_SHADER, "the shader has no output for the target '%s'; add \"out vec4 %s_value;\"",
                    targets->items[i], targets->items[i]);
}

// "color" is just what many people call their shader's one output.
static bool names_a_buffer(const gb_settings *settings, const char *name) {
    return gb_find_output(name) ? strcmp(name, "color") != 0 : gb_find_user_buffer(settings, name) != GB_BUFFER_COUNT;
}

static void add_shader_destinations(const gb_frame *frame, gb_order *order) {
    const gb_command *command = order->command;
    const gb_ports *ports = &command->shader->outputs;
    const char *target_of[GB_MAX_PORTS] = {0};
    match_ports(&command->targets, ports, target_of);
    for (int i = 0; i < ports->count && !gb_failed(); i++) {
        const char *name = ports->items[i].name;
        if (target_of[i])
            name = target_of[i];
        else if (!names_a_buffer(frame->settings, name) && ports->count == 1 && order->event >= GB_AFTER_lighting)
            name = "hdr";
        else if (!names_a_buffer(frame->settings, name))
            gb_fail(GB_ERROR_SHADER,
                    "the shader's output '%s' has no target; name it after a buffer such as rt0 or albedo, or name a "
                    "target in the command",
                    name);
        if (!gb_failed()) add_destination(frame, order, name, &ports->items[i]);
    }
}

static void add_material_destinations(const gb_frame *frame, gb_order *order) {
    const gb_names *targets = &order->command->targets;
    const gb_material *material = order->command->node->material;
    if (material->transmission > 0) {
        gb_fail(GB_ERROR_VALUE, "a command cannot draw a material with transmission; add it to the scene");
    } else if (targets->count || order->event >= GB_AFTER_lighting) {
        bool added = add_destination(frame, order, targets->count ? targets->items[0] : "hdr", NULL);
        gb_buffer buffer = order->destinations[0].buffer;
        if (added && (targets->count > 1 || (buffer != GB_HDR && buffer < GB_FIRST_USER_BUFFER)))
            gb_fail(GB_ERROR_VALUE, "a material is drawn into 'hdr' or one texture of your own; leave out targets for "
                                    "the G-buffer, or use a gb.Shader");
    } else if (gb_material_is_transparent(material) || gb_material_is_forward(material) || order->command->blend) {
        gb_fail(GB_ERROR_VALUE,
                "at %s a material goes into the G-buffer, which cannot hold one that is blended or "
                "forward-shaded; draw it at after_opaque or later",
                gb_event_names[order->event]);
    }
}

static void add_destinations(const gb_frame *frame, gb_order *order) {
    const gb_command *command = order->command;
    if (command->shader)
        add_shader_destinations(frame, order);
    else if (command->operation == GB_DRAW)
        add_material_destinations(frame, order);
    else
        for (int i = 0; i < command->targets.count; i++) add_destination(frame, order, command->targets.items[i], NULL);
}

static gb_buffers written_buffers(const gb_order *order) {
    gb_buffers buffers = 0;
    for (int i = 0; i < order->destination_count; i++) buffers |= GB_BIT(order->destinations[i].buffer);
    return buffers;
}

static void find_size(const gb_frame *frame, gb_order *order) {
    const gb_optics *optics = &frame->view.optics;
    double scale = order->command->scale;
    order->width = optics->width, order->height = optics->height;
    for (int i = 0; i < order->destination_count && order->command->operation != GB_EDIT; i++) {
        const gb_destination *to = &order->destinations[i];
        gb_image_desc desc = to->buffer < GB_FIRST_USER_BUFFER
                                 ? (gb_image_desc){0, optics->width, optics->height}
                                 : gb_user_buffer_desc(frame->settings, to->buffer, optics);
        if (scale != 1 && fabs(desc.width - scale * optics->width) > 1)
            gb_fail(GB_ERROR_VALUE, "'%s' already has another size, so scale=%g needs a new name", to->name, scale);
        if (i && (desc.width != order->width || desc.height != order->height))
            gb_fail(GB_ERROR_VALUE, "'%s' and '%s' differ in size, so one command cannot write both",
                    order->destinations[0].name, to->name);
        if (GB_MAX(desc.width, desc.height) > GB_MAX_IMAGE_SIDE ||
            (double)desc.width * desc.height > GB_MAX_IMAGE_PIXELS)
            gb_fail(GB_ERROR_VALUE, "'%s' would be %d by %d pixels, which is too large; lower its scale", to->name,
                    desc.width, desc.height);
        order->width = desc.width, order->height = desc.height;
    }
}

// ---- With what state ----

static void choose_depth(const gb_order *order, gb_draw_state *state) {
    const gb_command *command = order->command;
    gb_buffers written = written_buffers(order);
    bool is_private = written && !(written & GB_BUILT_IN);
    if (command->depth_write >= 0)
        state->depth_write = command->depth_write;
    else if (command->operation == GB_DRAW)
        state->depth_write = !state->blend && (order->has_own_depth || !is_private);
    else
        state->depth_write = command->shader && command->shader->sets_depth;
    state->depth_write |= (written & GB_BIT(GB_DEPTH)) != 0;
}

// A surface that a Shader adds to the G-buffer is lit unless the command says otherwise.
static void choose_stencil(const gb_order *order, gb_draw_state *state) {
    const gb_command *command = order->command;
    if (command->stencil >= 0) {
        state->stencil_reference = command->stencil;
        state->stencil_write_mask = command->stencil_write_mask >= 0 ? command->stencil_write_mask
                                    : command->stencil_test          ? 0
                                                                     : UINT8_MAX;
    } else if (command->operation != GB_EDIT && state->depth_write && (written_buffers(order) & GB_SURFACE)) {
        state->stencil_reference = GB_STENCIL_LIT;
        state->stencil_write_mask = UINT8_MAX;
    }
}

static void choose_state(const gb_frame *frame, gb_order *order) {
    const gb_command *command = order->command;
    gb_draw_state *state = &order->state;
    bool is_draw = command->operation == GB_DRAW;
    bool is_scaled = order->width != frame->view.optics.width || order->height != frame->view.optics.height;
    *state = (gb_draw_state){(gb_compare)command->depth_test, (gb_cull)command->cull, (gb_blend)command->blend,
                             (gb_compare)command->stencil_test, .stencil_read_mask = command->stencil_read_mask};
    if (is_draw && !command->shader && !state->blend && gb_material_is_transparent(command->node->material))
        state->blend = GB_BLEND_PREMULTIPLIED;
    order->has_own_depth = is_draw && (command->own_depth || is_scaled);
    choose_depth(order, state);
    choose_stencil(order, state);
    order->uses_frame_depth =
        !order->has_own_depth && !is_scaled && (state->depth_test || state->depth_write || command->stencil >= 0);
    if (!order->uses_frame_depth && (command->stencil >= 0 || (!is_draw && state->depth_test)))
        gb_fail(GB_ERROR_VALUE, "the frame's depth and stencil cannot be used with a scaled texture or own_depth");
    if (order->has_own_depth && (written_buffers(order) & GB_BIT(GB_DEPTH)))
        gb_fail(GB_ERROR_VALUE, "a command with own_depth cannot write the frame's depth; use gl_FragDepth");
    if (command->own_depth && gb_draws_deferred(order))
        gb_fail(GB_ERROR_VALUE, "own_depth is for drawing into textures; name one in targets");
    if (is_draw && !command->shader && is_scaled && !command->node->material->unlit)
        gb_fail(GB_ERROR_VALUE, "only a gb.Shader or an unlit material can be drawn into a scaled texture");
}

// ---- What it needs ----

static gb_buffers sampled_buffers(const gb_frame *frame, const gb_order *order) {
    const gb_command *command = order->command;
    const gb_settings *settings = frame->settings;
    gb_buffers reads = 0;
    for (int i = 0; i < command->sources.count; i++) {
        gb_buffers behind = gb_name_reads(settings, command->sources.items[i]);
        if (!behind) gb_require_named_texture(frame, command->sources.items[i]);
        reads |= behind;
    }
    const gb_shader *shader = command->shader;
    if (shader)
        return reads | gb_glsl_reads(settings, gb_chars(shader->vertex), &shader->uniforms) |
               gb_glsl_reads(settings, gb_chars(shader->geometry), &shader->uniforms) |
               gb_glsl_reads(settings, gb_chars(shader->fragment), &shader->uniforms);
    if (command->operation != GB_DRAW) return reads;
    bool is_lit = !gb_draws_deferred(order) && !command->node->material->unlit;
    if (is_lit && order->event == GB_BEFORE_gbuffer)
        gb_fail(GB_ERROR_VALUE, "there are no lights yet at before_gbuffer; draw into textures from after_gbuffer on");
    return gb_material_reads(settings, command->node->material) | (is_lit ? gb_forward_reads(frame, false) : 0);
}

static bool covers_every_pixel(const gb_order *order) {
    const gb_command *command = order->command;
    return command->operation == GB_BLUR ||
           (command->operation == GB_BLIT && !command->blend && !command->stencil_test && !command->depth_test &&
            !(command->shader && command->shader->discards));
}

static void find_access(const gb_frame *frame, gb_order *order) {
    const gb_command *command = order->command;
    gb_buffers written = written_buffers(order), built_in = written & GB_BUILT_IN;
    gb_access *access = &order->access;
    *access = (gb_access){sampled_buffers(frame, order) | built_in, written,
                          covers_every_pixel(order) ? written & ~built_in : 0, command->operation == GB_EDIT};
    for (int i = 0; command->operation == GB_EDIT && i < order->destination_count; i++)
        access->reads |= gb_name_reads(frame->settings, order->destinations[i].name);
    if (order->uses_frame_depth) access->reads |= GB_BIT(GB_DEPTH) | (command->stencil_test ? GB_SURFACE : 0);
    if (order->uses_frame_depth && order->state.depth_write) access->writes |= GB_BIT(GB_DEPTH);
    if (order->uses_frame_depth && order->state.stencil_write_mask) access->writes |= GB_BIT(GB_STENCIL);
    if (gb_adds_surface(order)) access->writes |= GB_LABELS;
    if (gb_draws_deferred(order) || (gb_adds_surface(order) && !command->shader)) {
        access->reads |= GB_BIT(GB_DEPTH);
        access->writes |= GB_SURFACE | GB_LABELS;
    }
}

static void check_shader(const gb_command *command) {
    const gb_shader *shader = command->shader;
    if (shader->stray_uniform) gb_fail_stray_uniform(shader->stray_uniform);
    if (!shader->is_shadertoy && !gb_glsl_mentions(gb_chars(shader->fragment), "main"))
        gb_fail(GB_ERROR_SHADER, "the fragment shader needs \"void main()\", or Shadertoy's mainImage");
    if (shader->is_shadertoy && command->operation == GB_DRAW)
        gb_fail(GB_ERROR_VALUE, "a shader with mainImage fills the screen; use it with blit");
    if (shader->vertex && (command->operation != GB_DRAW || command->node->geometry->base.class != &gb_mesh_class))
        gb_fail(GB_ERROR_VALUE, "a Shader with a vertex stage needs vertices; use it to draw a gb.Mesh");
}

static void name_order(gb_order *order) {
    static const char *const verbs[] = {"draw", "blit", "blur", "edit"};
    gb_text targets = {0};
    for (int i = 0; i < order->destination_count; i++) gb_text_join(&targets, ", ", order->destinations[i].name);
    snprintf(order->name, sizeof order->name, "%s: %s%s%s", gb_event_names[order->event],
             verbs[order->command->operation], targets.length ? " " : "", gb_text_chars(&targets));
    gb_text_free(&targets);
}

bool gb_resolve_order(const gb_frame *frame, gb_order *order) {
    static void (*const runs[])(gb_frame *, const void *) = {gb_run_draw, gb_run_blit, gb_run_blur, gb_run_edit};
    if (order->command->shader) check_shader(order->command);
    add_destinations(frame, order);
    if (gb_failed()) return false;
    find_size(frame, order);
    choose_state(frame, order);
    find_access(frame, order);
    name_order(order);
    order->pass.name = order->name;
    order->pass.stage = (gb_stage)(GB_STAGE_GBUFFER + order->event / 2);
    order->pass.run = runs[order->command->operation];
    return !gb_failed();
}
