#include "frame/output/sweep.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/share.h"
#include "gpu/readback.h"

// Enough work to start threads for, and little enough to stay in the cache. A GPU is read in one round trip.
enum { BAND_PIXELS = 1 << 16 };

typedef struct {
    gb_sweep sweep;
    gb_stretch whole;
    size_t texel_bytes[GB_FIRST_USER_BUFFER];
} band;

static void run_piece(const void *context, size_t first, size_t end) {
    const band *b = context;
    gb_stretch piece = {b->whole.first + first, end - first};
    for (gb_buffer buffer = 0; buffer < GB_FIRST_USER_BUFFER; buffer++)
        if (b->whole.texels[buffer])
            piece.texels[buffer] = (const char *)b->whole.texels[buffer] + first * b->texel_bytes[buffer];
    b->sweep.task(b->sweep.context, &piece);
}

static void run_band(const gb_frame *frame, gb_sweep sweep, int first_row, int rows) {
    size_t width = (size_t)frame->view.optics.width;
    band b = {sweep, {(size_t)first_row * width, (size_t)rows * width}};
    for (gb_buffer buffer = 0; buffer < GB_FIRST_USER_BUFFER; buffer++) {
        if (!(sweep.buffers & GB_BIT(buffer))) continue;
        if (!frame->images[buffer]) {
            gb_fail(GB_ERROR_STATE, "no pass made '%s'", gb_buffer_name(frame->settings, buffer));
            return;
        }
        b.texel_bytes[buffer] = gb_readback_texel_bytes(frame->images[buffer]);
        b.whole.texels[buffer] = gb_readback_view(frame->images[buffer], first_row, rows);
    }
    if (!gb_failed()) gb_share(b.whole.count, sweep.piece, run_piece, &b);
}

void gb_run_sweep(const gb_frame *frame, gb_sweep sweep) {
    int bands = gb_gpu_is_software() ? (int)GB_MAX(gb_pixel_count(&frame->view.optics) / BAND_PIXELS, 1) : 1;
    int height = frame->view.optics.height, rows = (height + bands - 1) / bands;
    for (int row = 0; row < height && !gb_failed(); row += rows)
        run_band(frame, sweep, row, GB_MIN(rows, height - row));
}
