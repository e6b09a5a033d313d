// Full-screen commands: copies, users' shaders and blurs.
#include "base/error.h"
#include "base/memory.h"
#include "commands/canvas.h"
#include "frame/filter/blur.h"
#include "frame/kernel.h"
#include "frame/named_textures.h"
#include "frame/scope.h"

#include <stdio.h>
#include <string.h>

static const gb_program *program_of(const gb_frame *frame, const gb_canvas *canvas, const char *defines,
                                    const char *form, gb_source fragment, const gb_list *uniforms) {
    return gb_program_get(&(gb_program_desc){
        .defines = {frame->defines.chars, defines},
        .stages[GB_VERTEX_STAGE] = {{"commands/screen.vert"}},
        .stages[GB_FRAGMENT_STAGE] = {{"commands/shader.frag"},
                                      {form},
                                      fragment,
                                      {.text = canvas->glsl.chars, .label = "the command's targets"}},
        .uniform_set = gb_uniform_names_hash(uniforms),
    });
}

static void fill(gb_frame *frame, const gb_order *order, const gb_canvas *canvas, const gb_program *program,
                 const gb_scope *scope) {
    gb_use_program(frame, program, scope);
    gb_bind_block(GB_BLOCK_VIEW, canvas->view.block);
    gb_draw_state state = order->state;
    state.kept_channels = canvas->kept_channels;
    gb_set_draw_state(&state);
    gb_draw(&(gb_draw_call){.count = 3});
}

void gb_copy_image(gb_frame *frame, const gb_order *order, const gb_image *source, const gb_image *changed) {
    if (gb_failed()) return;
    const gb_image_desc *desc = &source->desc;
    bool resizes = desc->width != order->width || desc->height != order->height;
    gb_text defines = {0};
    gb_text_format(&defines, "#define GB_CHANNELS %d\n%s%s%s", gb_format_channels(desc->format),
                   desc->format == GB_R32I ? "#define GB_INTEGERS\n" : "", resizes ? "#define GB_RESIZES\n" : "",
                   changed ? "#define GB_SOME_PIXELS\n" : "");
    gb_canvas canvas;
    gb_open_canvas(frame, order, &canvas);
    const gb_binding bindings[] = {
        {"gb_source", source, {.linear = resizes}}, {"gb_integers", source}, {"gb_changed", changed}, {0}};
    fill(frame, order, &canvas, program_of(frame, &canvas, defines.chars, "commands/copy.frag", (gb_source){0}, NULL),
         &(gb_scope){bindings});
    gb_close_canvas(frame, order, &canvas);
    gb_text_free(&defines);
}

static bool bind_by_name(gb_frame *frame, gb_slot slot, const char *name, gb_binding *binding) {
    snprintf(slot.name, sizeof slot.name, "%s", name);
    return gb_bind_named_texture(frame, &slot, binding);
}

static const gb_image *source_of(gb_frame *frame, const gb_order *order) {
    gb_binding binding = {0};
    gb_make_missing_buffers(frame, order);
    bind_by_name(frame, (gb_slot){.kind = GB_SLOT_SAMPLER}, order->command->sources.items[0], &binding);
    return binding.image;
}

static void turn_over(gb_frame *frame, gb_binding *binding) {
    if (!binding->image) return;
    gb_image_desc desc = binding->image->desc;
    desc.format = GB_RGBA32F;
    gb_image *turned = gb_keep_for_step(frame, gb_image_borrow(desc));
    gb_run_kernel(NULL, &(gb_kernel){"commands/turn_over.comp", .width = desc.width, .height = desc.height,
                                     .bindings = {{"gb_source", binding->image}, {"gb_destination", turned}}});
    gb_image_mipmap(turned);
    binding->image = turned;
}

// Which of the command's sources a sampler stands for, or -1.
static int source_index(const gb_command *command, const char *sampler) {
    if (gb_find_uniform(&command->shader->uniforms, sampler)) return -1;
    if (command->sources.count && (!strcmp(sampler, "source") || !strcmp(sampler, "gb_source"))) return 0;
    return gb_channel_number(sampler);
}

// Finds the samplers that a name alone does not settle: the sources, and all that the mainImage form sees upside down.
static void bind_samplers(gb_frame *frame, const gb_command *command, const gb_program *program, gb_binding *binding) {
    const gb_shader *shader = command->shader;
    for (const gb_slot *slot = program->slots; slot < program->slots + program->slot_count; slot++) {
        if (slot->kind != GB_SLOT_SAMPLER) continue;
        int source = source_index(command, slot->name);
        bool turns = shader->is_shadertoy && slot->image_type == GB_2D && !slot->is_integer;
        if (source < 0 && !turns) continue;
        if (source < 0)
            gb_resolve_uniform(frame, &(gb_scope){.uniforms = {&shader->uniforms}}, slot, binding);
        else if (source < command->sources.count)
            bind_by_name(frame, *slot, command->sources.items[source], binding);
        if (turns) turn_over(frame, binding);
        binding++->name = slot->name;
    }
}

static void run_shader(gb_frame *frame, const gb_order *order) {
    const gb_shader *shader = order->command->shader;
    gb_canvas canvas;
    gb_make_missing_buffers(frame, order);
    gb_open_canvas(frame, order, &canvas);
    if (shader->is_shadertoy) gb_text_format(&canvas.glsl, "GB_CALL_MAIN_IMAGE\n");
    gb_source fragment = gb_without_ports(shader->fragment, "the fragment shader", "out", &(gb_ports){0});
    const gb_program *program = program_of(
        frame, &canvas, NULL, shader->is_shadertoy ? "commands/shadertoy.frag" : NULL, fragment, &shader->uniforms);
    gb_binding *bindings = program ? gb_allocate((size_t)program->slot_count + 1, sizeof *bindings) : NULL;
    if (bindings) {
        bind_samplers(frame, order->command, program, bindings);
        fill(frame, order, &canvas, program, &(gb_scope){bindings, .uniforms = {&shader->uniforms}});
    }
    free(bindings);
    free((void *)fragment.text);
    gb_close_canvas(frame, order, &canvas);
}

// The destination, if it is a command's own texture that the image can simply replace.
static gb_image *texture_of_same_size(const gb_frame *frame, const gb_order *order, const gb_image *image) {
    gb_buffer buffer = order->destinations[0].buffer;
    if (gb_failed() || !(order->access.creates & GB_BIT(buffer)) || order->uses_frame_depth) return NULL;
    bool matches =
        image->desc.format == GB_RGBA32F && image->desc.width == order->width && image->desc.height == order->height;
    return matches ? frame->images[buffer] : NULL;
}

static void run_copy(gb_frame *frame, const gb_order *order) {
    const gb_image *source = source_of(frame, order);
    gb_image *texture = texture_of_same_size(frame, order, source);
    if (texture) {
        gb_image_copy(source, 0, texture, 0);
        gb_image_mipmap(texture);
    } else {
        gb_copy_image(frame, order, source, NULL);
    }
}

void gb_run_blit(gb_frame *frame, const void *data) {
    const gb_order *order = data;
    (order->command->shader ? run_shader : run_copy)(frame, order);
}

void gb_run_blur(gb_frame *frame, const void *data) {
    const gb_order *order = data;
    const gb_image *source = source_of(frame, order);
    if (gb_failed()) return;
    gb_blur_method method = (gb_blur_method)order->command->method;
    gb_image *texture = texture_of_same_size(frame, order, source);
    if (texture) {
        gb_blur_into(texture, source, order->command->sigma, method);
        gb_image_mipmap(texture);
    } else {
        gb_copy_image(frame, order, gb_keep_for_step(frame, gb_blur(source, order->command->sigma, method)), NULL);
    }
}
