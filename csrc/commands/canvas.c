#include "commands/canvas.h"

#include "base/error.h"
#include "base/memory.h"
#include "frame/named_textures.h"
#include "frame/draw/targets.h"

#include <string.h>

static void make_texture(gb_frame *frame, const gb_order *order, gb_buffer buffer) {
    gb_image_desc desc = gb_user_buffer_desc(frame->settings, buffer, &frame->view.optics);
    gb_targets targets = {{gb_frame_replace(frame, buffer, gb_image_borrow(desc))}};
    if (order->access.creates & ~order->access.reads & GB_BIT(buffer)) return;
    gb_draw_into(&targets);
    gb_clear_color(&targets, 0, NULL);
}

void gb_make_missing_buffers(gb_frame *frame, const gb_order *order) {
    if (order->event == GB_BEFORE_gbuffer && (order->access.reads & (GB_GBUFFER | GB_LABELS))) {
        gb_buffers wanted = frame->wanted;
        gb_text defines = {0};
        frame->wanted |= order->access.reads;
        gb_begin_gbuffer(frame, &defines);
        frame->wanted = wanted;
        gb_text_free(&defines);
    }
    for (int i = 0; i < order->destination_count && order->command->operation != GB_EDIT; i++) {
        gb_buffer buffer = order->destinations[i].buffer;
        if (buffer >= GB_FIRST_USER_BUFFER && !frame->images[buffer]) make_texture(frame, order, buffer);
    }
}

// Where an image is attached. It takes the next free location, with every channel kept, if it has none.
static int location_of(gb_canvas *canvas, const gb_image *image, bool *is_new) {
    const gb_image **colors = canvas->targets.colors;
    int location = 0;
    while (location < GB_MAX_TARGETS && colors[location] && colors[location] != image) location++;
    *is_new = location < GB_MAX_TARGETS && !colors[location];
    if (*is_new) {
        colors[location] = image;
        canvas->kept_channels |= (uint32_t)GB_RGBA << 4 * location;
    }
    if (location < GB_MAX_TARGETS) return location;
    gb_fail(GB_ERROR_VALUE, "one command can write %d images, those of ids and other labels included; split it in two",
            GB_MAX_TARGETS);
    return 0;
}

static void attach_labels(const gb_frame *frame, gb_canvas *canvas) {
    for (gb_buffer buffer = 0; buffer < GB_FIRST_USER_BUFFER; buffer++) {
        if (!gb_wants(frame, GB_LABELS & GB_BIT(buffer))) continue;
        bool is_new;
        int location = location_of(canvas, frame->images[buffer], &is_new);
        if (!is_new) continue;
        canvas->kept_channels &= ~((uint32_t)GB_RGBA << 4 * location);
        gb_text_format(&canvas->defines, "#define GB_LOCATION_%s %d\n", gb_buffer_name(frame->settings, buffer),
                       location);
    }
}

static void attach(gb_frame *frame, const gb_order *order, const gb_destination *to, gb_canvas *canvas, gb_text *body) {
    const char *variable = to->port ? to->port->name : "gb_copied";
    if (to->buffer == GB_STENCIL) return;
    gb_text_format(body, "gb_value = gb_widen(%s);\n", variable);
    if (to->buffer == GB_DEPTH) {
        gb_text_format(body, "gl_FragDepth = %s;\n", to->how->stored);
        return;
    }
    bool is_new;
    int location = location_of(canvas, frame->images[to->buffer], &is_new);
    if (is_new)
        gb_text_format(&canvas->glsl, "layout(location = %d) out %s gb_target_%d;\n", location,
                       to->buffer == GB_OBJECT_ID ? "int" : "vec4", location);
    // Geometry covers what it is drawn on; a full-screen pass leaves coverage as it was.
    unsigned channels = to->how->channels | (to->buffer == GB_HDR && order->command->operation == GB_DRAW ? GB_A : 0);
    canvas->kept_channels &= ~(channels << 4 * location);
    if (to->buffer == GB_OBJECT_ID)
        gb_text_format(body, "gb_target_%d = int(%s);\n", location, variable);
    else
        gb_text_format(body, "gb_target_%d%s = %s;\n", location, channels == GB_A ? ".a" : "", to->how->stored);
}

static gb_view resized_view(const gb_frame *frame, int width, int height) {
    gb_optics optics = frame->view.optics;
    if (optics.width == width && optics.height == height) return frame->view;
    double across = (double)width / optics.width, down = (double)height / optics.height;
    optics.fx *= across, optics.skew *= across, optics.fy *= down;
    optics.cx = (optics.cx + 0.5) * across - 0.5, optics.cy = (optics.cy + 0.5) * down - 0.5;
    optics.width = width, optics.height = height;
    gb_view view = gb_make_view(&optics);
    gb_upload_view(&view);
    return view;
}

void gb_open_canvas(gb_frame *frame, const gb_order *order, gb_canvas *canvas) {
    *canvas = (gb_canvas){.view = resized_view(frame, order->width, order->height)};
    gb_text body = {0};
    // Those that have only a fourth channel come last, since the others set it too.
    for (int last = 0; last < 2; last++)
        for (int i = 0; i < order->destination_count; i++)
            if ((order->destinations[i].how->channels == GB_A) == last)
                attach(frame, order, &order->destinations[i], canvas, &body);
    gb_text_format(&canvas->glsl, "void gb_store_outputs() {\nvec4 gb_value;\n%s}\n", gb_text_chars(&body));
    gb_text_free(&body);
    if (order->command->shader && gb_adds_surface(order)) attach_labels(frame, canvas);
    if (order->uses_frame_depth) canvas->targets.depth = frame->images[GB_DEPTH];
    if (order->has_own_depth)
        canvas->targets.depth =
            gb_keep_for_step(frame, gb_image_borrow((gb_image_desc){GB_DEPTH32F, order->width, order->height}));
    gb_draw_into(&canvas->targets);
    if (order->has_own_depth) gb_clear_depth(&canvas->targets);
}

void gb_close_canvas(gb_frame *frame, const gb_order *order, gb_canvas *canvas) {
    for (int i = 0; i < order->destination_count; i++)
        if (order->destinations[i].buffer >= GB_FIRST_USER_BUFFER)
            gb_image_mipmap(frame->images[order->destinations[i].buffer]);
    gb_text_free(&canvas->glsl);
    gb_text_free(&canvas->defines);
    gb_bind_block(GB_BLOCK_VIEW, frame->view.block);
}

gb_source gb_without_ports(const gb_block *glsl, const char *label, const char *keyword, gb_ports *ports) {
    gb_text plain = {0};
    if (glsl) gb_text_format(&plain, "%s\n", gb_chars(glsl));
    if (plain.chars) gb_glsl_ports(gb_chars(glsl), keyword, ports, plain.chars);
    return (gb_source){.text = plain.chars, .label = label, .as_written = gb_chars(glsl)};
}
