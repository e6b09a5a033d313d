// Images that are borrowed for one render. Allocating them anew would cost more than many passes do.
#include "base/error.h"
#include "gpu/readback.h"
#include "gpu/state.h"

#include <string.h>

enum { BORROWED = -1, MAX_IDLE_RENDERS = 8 };
static const size_t MAX_POOL_BYTES = (size_t)1 << 30;

gb_image *gb_image_borrow(gb_image_desc desc) {
    if (gb_failed()) return NULL;
    desc = gb_image_desc_complete(desc);
    // The most recently used of the matches, so that the spares fall idle.
    gb_image *best = NULL;
    for (gb_image *image = gb_gpu.pool; image; image = image->next_in_pool)
        if (image->idle_renders != BORROWED && !memcmp(&image->desc, &desc, sizeof desc) &&
            (!best || image->idle_renders <= best->idle_renders))
            best = image;
    if (best) gb_readback_forget(best), gb_image_spoil(best);
    if (!best && (best = gb_image_create(desc))) {
        best->next_in_pool = gb_gpu.pool;
        gb_gpu.pool = best;
    }
    if (best) best->idle_renders = BORROWED;
    return best;
}

void gb_image_return(gb_image *image) {
    if (image) image->idle_renders = 0;
}

void gb_pool_recycle(bool everything) {
    size_t kept_bytes = 0;
    for (gb_image **link = &gb_gpu.pool; *link;) {
        gb_image *image = *link;
        size_t bytes = gb_image_bytes(image) + image->staging.size + image->viewed_bytes;
        if (everything || ++image->idle_renders > MAX_IDLE_RENDERS || kept_bytes + bytes > MAX_POOL_BYTES) {
            *link = image->next_in_pool;
            gb_image_destroy(image);
        } else {
            kept_bytes += bytes;
            link = &image->next_in_pool;
        }
    }
}
