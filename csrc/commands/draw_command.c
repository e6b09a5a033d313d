// Commands that draw geometry, with a material or a user's Shader.
#include "base/error.h"
#include "base/memory.h"
#include "commands/canvas.h"
#include "frame/draw/forward.h"
#include "frame/draw/targets.h"

#include <string.h>

// ---- Materials ----

// Finds again the fragments that an earlier draw of the same item left in the depth buffer.
static gb_draw_state revisiting(gb_draw_state state) {
    state.depth_test = GB_EQUAL;
    state.depth_write = false;
    state.blend = GB_BLEND_NONE;
    return state;
}

static void draw_into_gbuffer(gb_frame *frame, const gb_order *order, const gb_item *item, gb_draw_state state) {
    gb_text defines = {0};
    gb_draw_pass pass = gb_begin_gbuffer(frame, &defines);
    pass.state = state;
    pass.has_own_stencil = order->command->stencil >= 0;
    gb_draw_items(frame, &pass, &item, 1);
    gb_text_free(&defines);
}

static void draw_shaded(gb_frame *frame, const gb_order *order, const gb_item *item) {
    bool describes = gb_adds_surface(order) && gb_wants(frame, GB_SURFACE | GB_LABELS);
    gb_canvas canvas;
    gb_open_canvas(frame, order, &canvas);
    gb_draw_pass pass = {GB_FOR_SHADING, &canvas.view, .state = order->state, .has_own_stencil = true};
    if (describes) pass.state.stencil_write_mask = 0; // both draws must pass the same test
    if (item->material->unlit)
        gb_draw_items(frame, &pass, &item, 1);
    else
        gb_draw_lit(frame, pass, false, &item, 1);
    gb_close_canvas(frame, order, &canvas);
    if (describes) draw_into_gbuffer(frame, order, item, revisiting(order->state));
}

// ---- Shaders ----

// Copies each of a vertex shader's inputs from the attribute of its name or location.
static void write_vertex_inputs(const gb_ports *ports, gb_text *glsl) {
    static const char *const attributes[] = {"position", "normal", "uv", "uv2", "color", "tangent"};
    gb_text_format(glsl, "void gb_load_inputs() {\n");
    for (const gb_port *port = ports->items; port < ports->items + ports->count; port++) {
        size_t index = (size_t)port->location;
        for (size_t i = 0; i < GB_COUNT(attributes); i++)
            if (!strcmp(attributes[i], port->name)) index = i;
        if (index < GB_COUNT(attributes))
            gb_text_format(glsl, "%s = %s(gb_widen(gb_%s));\n", port->name, port->type, attributes[index]);
        else
            gb_fail(GB_ERROR_SHADER,
                    "the vertex shader's input '%s' is not one of position, normal, uv, uv2, color and tangent",
                    port->name);
    }
    gb_text_format(glsl, "}\n");
}

static void draw_with_shader(gb_frame *frame, const gb_order *order, const gb_item *item) {
    const gb_shader *shader = order->command->shader;
    gb_canvas canvas;
    gb_ports inputs = {0};
    gb_text loading = {0};
    gb_open_canvas(frame, order, &canvas);
    gb_user_stages stages = {.geometry = {.text = gb_chars(shader->geometry), .label = "the geometry shader"}};
    stages.fragment[0] = gb_without_ports(shader->fragment, "the fragment shader", "out", &(gb_ports){0});
    stages.fragment[1] = (gb_source){.text = canvas.glsl.chars, .label = "the command's targets"};
    if (shader->vertex) {
        stages.vertex[0] = gb_without_ports(shader->vertex, "the vertex shader", "in", &inputs);
        write_vertex_inputs(&inputs, &loading);
        stages.vertex[1] = (gb_source){.text = loading.chars, .label = "the vertex inputs"};
    }
    gb_draw_pass pass = {GB_FOR_GBUFFER,
                         &canvas.view,
                         GB_SURFACE | GB_LABELS,
                         {shader->vertex ? "#define GB_OWN_VERTICES" : "#define GB_HAS_HIT", canvas.defines.chars},
                         .state = order->state,
                         .has_own_stencil = true,
                         .user_stages = &stages};
    pass.state.kept_channels = canvas.kept_channels;
    gb_draw_items(frame, &pass, &item, 1);
    gb_close_canvas(frame, order, &canvas);
    free((void *)stages.vertex[0].text);
    free((void *)stages.fragment[0].text);
    gb_text_free(&loading);
}

// To the kinds of geometry a Shader is a material with hooks: they supply every attribute, and cull nothing that moves.
static gb_material stand_in_for(const gb_shader *shader) {
    return (gb_material){.alpha = 1,
                         .alpha_mode = GB_ALPHA_OPAQUE,
                         .specular.x = NAN,
                         .displacement = NAN,
                         .double_sided = true,
                         .hooks[GB_HOOK_VERTEX] = shader->vertex,
                         .uniforms = shader->uniforms,
                         .hooks_hash = shader->hash};
}

void gb_run_draw(gb_frame *frame, const void *data) {
    const gb_order *order = data;
    const gb_command *command = order->command;
    gb_material stand_in;
    gb_node node = *command->node;
    node.id = order->object_id;
    if (command->shader) {
        stand_in = stand_in_for(command->shader);
        node.material = &stand_in;
    }
    gb_item item = gb_make_item(&node, node.geometry, &node.transform);
    gb_make_missing_buffers(frame, order);
    if (command->shader)
        draw_with_shader(frame, order, &item);
    else if (gb_draws_deferred(order))
        draw_into_gbuffer(frame, order, &item, order->state);
    else
        draw_shaded(frame, order, &item);
}
