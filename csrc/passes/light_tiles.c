// Lists, for each tile of the screen, the lights that reach it. Deferred lighting's lists are narrowed to the tile's
// range of depths; those for forward shading hold at any depth.
#include "frame/kernel.h"
#include "frame/light/light_set.h"
#include "passes/passes.h"

enum { SMALLEST_TILE = 16, MAX_ENTRIES = 1 << 24 };

static gb_access access_of(const gb_frame *frame, gb_buffers reads, gb_buffer lists) {
    if (gb_unrolled_light_count(frame) == frame->light_count) return (gb_access){0};
    return (gb_access){reads | GB_BIT(GB_LIGHTS), GB_BIT(lists)};
}

static void list_lights(gb_frame *frame, gb_buffer lists, const char *define) {
    // Each list has room for every light, after its length. Tiles grow until that fits.
    int stride = (int)frame->tiled_light_count + 1, tile = SMALLEST_TILE / 2, across, down, room = 1 << 12;
    do {
        tile *= 2;
        across = (frame->view.optics.width + tile - 1) / tile, down = (frame->view.optics.height + tile - 1) / tile;
    } while ((double)across * down * stride > MAX_ENTRIES);
    while (room < across * down * stride) room *= 2;
    gb_image *image =
        gb_frame_replace(frame, lists, gb_image_borrow((gb_image_desc){GB_R32I, room, .type = GB_TEXELS}));
    gb_frame_publish(frame, (gb_binding){"gb_tiling", .numbers = {log2(tile), across, stride}});
    gb_run_kernel(frame,
                  &(gb_kernel){"passes/light_tiles.comp", {define}, across, down, .bindings = {{"gb_lists", image}}});
}

static gb_access deferred_access(const gb_frame *frame, GB_NO_DATA) {
    return access_of(frame, GB_BIT(GB_DEPTH), GB_LIGHT_TILES);
}

static void run_deferred(gb_frame *frame, GB_NO_DATA) {
    list_lights(frame, GB_LIGHT_TILES, "#define GB_NARROW_TO_DEPTH");
}

static gb_access forward_access(const gb_frame *frame, GB_NO_DATA) {
    return access_of(frame, 0, GB_FORWARD_TILES);
}

static void run_forward(gb_frame *frame, GB_NO_DATA) {
    list_lights(frame, GB_FORWARD_TILES, NULL);
}

const gb_pass gb_light_tiles_pass = {"light_tiles", GB_STAGE_LIGHTING, deferred_access, run_deferred};
const gb_pass gb_forward_tiles_pass = {"forward_tiles", GB_STAGE_LIGHTING, forward_access, run_forward};
