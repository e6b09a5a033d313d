// Shows the host buffers in the middle of a frame: for it to edit, or for the frame debugger.
#include "base/block.h"
#include "base/error.h"
#include "base/memory.h"
#include "commands/canvas.h"
#include "frame/named_textures.h"
#include "frame/output/outputs.h"

#include <string.h>

enum { CAPTURE_TOKEN = -1 };

typedef struct {
    const gb_host *host;
    int token;
    const char *step;
    gb_named_array arrays[GB_MAX_OUTPUTS + GB_BUFFER_COUNT];
    size_t count;
} visit;

static void *copy_of(const void *data, size_t size) {
    void *copy = data ? gb_allocate_raw(size, 1) : NULL;
    return copy ? memcpy(copy, data, size) : NULL;
}

static void add_array(visit *v, gb_reader *reader, const char *name) {
    gb_frame *frame = reader->frame;
    const gb_output *output = gb_find_output(name);
    if (gb_failed() || !gb_require_named_texture(frame, name)) return;
    gb_array array;
    if (output) {
        array = gb_output_layout(output, frame->settings, &frame->view.optics);
        array.data = copy_of(gb_read_output(reader, name), gb_array_bytes(&array));
    } else {
        gb_buffer buffer = gb_find_user_buffer(frame->settings, name);
        array = gb_user_buffer_layout(frame->settings, buffer, &frame->view.optics);
        array.data = gb_allocate_raw(gb_array_bytes(&array), 1);
        if (!frame->images[buffer]) gb_fail(GB_ERROR_VALUE, "'%s' is edited before the command that makes it", name);
        gb_image_read(frame->images[buffer], (gb_region){0}, GB_FLOAT32, 4, array.data);
    }
    v->arrays[v->count++] = (gb_named_array){name, array};
}

static void call_host(void *argument) {
    const visit *v = argument;
    if (!v->host->visit(v->host->user, v->token, v->step, v->arrays, v->count))
        gb_fail(GB_ERROR_HOST, "the function that was shown the buffers failed");
}

static void free_arrays(visit *v) {
    for (size_t i = 0; i < v->count; i++) free(v->arrays[i].array.data);
}

static bool comes_after_the_frame(const gb_output *output) {
    return !strcmp(output->name, "flow");
}

void gb_capture_step(gb_frame *frame, const char *step, gb_buffers changed) {
    visit v = {frame->host, CAPTURE_TOKEN, step};
    gb_reader reader = {frame};
    for (const gb_output *output = gb_outputs; output->name; output++)
        if ((output->needs & changed) && gb_has_named_texture(frame, output->name) && !comes_after_the_frame(output) &&
            (!output->is_of_interest || output->is_of_interest(frame->snapshot)))
            add_array(&v, &reader, output->name);
    for (gb_buffer buffer = GB_FIRST_USER_BUFFER; buffer < GB_BUFFER_COUNT; buffer++)
        if (changed & GB_BIT(buffer)) add_array(&v, &reader, gb_user_buffer_name(frame->settings, buffer));
    gb_reader_free(&reader);
    gb_worker_call_back(frame->renderer->worker, call_host, &v);
    free_arrays(&v);
}

// Marks the pixels that differ from `before` and, unless `bit` is 0, have it in their first byte. NULL if there are
// none.
static gb_image *changed_pixels(const gb_array *array, const void *before, unsigned bit) {
    size_t count = array->shape[0] * array->shape[1], size = gb_array_bytes(array) / count;
    const uint8_t *now = array->data, *then = before;
    uint8_t *marks = gb_allocate_raw(count, 1), any = 0;
    for (size_t i = 0; marks && i < count; i++)
        any |= marks[i] = memcmp(now + i * size, then + i * size, size) != 0 && (!bit || (now[i * size] & bit));
    gb_image *image =
        any ? gb_image_of_array(&(gb_array){GB_UINT8, 2, {array->shape[0], array->shape[1]}, marks}) : NULL;
    free(marks);
    return image;
}

// GL lets a shader choose the pixels but not the stencil's value. So they are cleared, then set a bit at a time.
static void write_stencil(gb_frame *frame, gb_order *order, const gb_array *array, const void *before) {
    for (unsigned bit = 0; bit <= UINT8_MAX; bit = bit ? 2 * bit : 1) {
        gb_image *changed = changed_pixels(array, before, bit);
        order->state = (gb_draw_state){.stencil_reference = (int)bit, .stencil_write_mask = bit ? (int)bit : UINT8_MAX};
        if (changed) gb_copy_image(frame, order, changed, changed);
        gb_image_return(changed);
    }
}

// Only what changed is written, so the rest keeps its bits, and `albedo` and `rt0` can be edited together.
static void write_back(gb_frame *frame, const gb_order *edit, int index, const gb_array *array, const void *before) {
    if (gb_failed() || !memcmp(array->data, before, gb_array_bytes(array))) return;
    gb_buffer buffer = edit->destinations[index].buffer;
    gb_order order = {.command = edit->command,
                      .destinations = {edit->destinations[index]},
                      .destination_count = 1,
                      .width = (int)array->shape[1],
                      .height = (int)array->shape[0],
                      .state.depth_write = buffer == GB_DEPTH,
                      .uses_frame_depth = buffer == GB_DEPTH || buffer == GB_STENCIL};
    if (buffer == GB_STENCIL) {
        write_stencil(frame, &order, array, before);
        return;
    }
    gb_copy_image(frame, &order, gb_keep_for_step(frame, gb_image_of_array(array)),
                  gb_keep_for_step(frame, changed_pixels(array, before, 0)));
}

void gb_run_edit(gb_frame *frame, const void *data) {
    const gb_order *order = data;
    if (!frame->host || !frame->host->visit) return;
    gb_make_missing_buffers(frame, order);
    visit v = {frame->host, order->token, order->name};
    gb_reader reader = {frame};
    void *before[GB_MAX_PORTS] = {0};
    for (int i = 0; i < order->destination_count; i++) {
        add_array(&v, &reader, order->destinations[i].name);
        before[i] = copy_of(v.arrays[i].array.data, gb_array_bytes(&v.arrays[i].array));
    }
    for (int i = 0; i < order->command->sources.count; i++) add_array(&v, &reader, order->command->sources.items[i]);
    gb_reader_free(&reader);
    gb_worker_call_back(frame->renderer->worker, call_host, &v);
    for (int i = 0; i < order->destination_count; i++) {
        if (before[i]) write_back(frame, order, i, &v.arrays[i].array, before[i]);
        free(before[i]);
    }
    free_arrays(&v);
}
