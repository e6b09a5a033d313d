// Captures reflection probes, or finds them in the cache, and hands them to lib/indirect.glsl.
#include "gpu/readback.h"
#include "base/memory.h"
#include "frame/light/probe_capture.h"
#include "frame/light/radiance_map.h"
#include "passes/passes.h"
#include "scene/maxima.h"

typedef struct {
    float position[3], margin, low[3], fade, high[4];
} packed_probe;

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    bool is_on = frame->snapshot->scene->probes.count && !frame->settings->inspect;
    return (gb_access){.writes = is_on ? GB_BIT(GB_INDIRECT) : 0};
}

// The cube holds the world with Z mirrored, so that pictures go into it as they are.
static void copy_into_cube(gb_image *hdr, int face, void *cube) {
    gb_image_copy(hdr, 0, cube, face < 4 ? face : face ^ 1);
}

static uint64_t key_of(const gb_frame *frame, const gb_probe *probe) {
    const gb_snapshot *snapshot = frame->snapshot;
    uint64_t key = gb_hash(gb_hash_text(snapshot->scene->base.serial, "probe"), probe->base.serial);
    for (size_t i = 0; i < snapshot->item_count; i++)
        if (gb_probe_sees(frame, probe, &snapshot->items[i])) key = gb_hash(key, snapshot->items[i].node->base.serial);
    return gb_hash_bytes(gb_hash(key, frame->settings->fast_paths), &snapshot->time, sizeof snapshot->time);
}

static const gb_image *map_of(const gb_frame *frame, const gb_probe *probe) {
    uint64_t key = key_of(frame, probe);
    const gb_image *cached = gb_cache_get(&frame->renderer->cache, key);
    if (cached) return cached;
    gb_image *cube = gb_create_radiance_cube(probe->resolution);
    gb_capture_probe(frame, probe, false, copy_into_cube, cube);
    gb_image *map = gb_prefilter(cube);
    gb_image_destroy(cube);
    return gb_cache_put(&frame->renderer->cache, key,
                        (gb_cached){map, gb_image_destroy, .cost = map ? gb_image_bytes(map) : 0});
}

// The margin keeps the walls of a room inside a box that is just as large.
static packed_probe pack(const gb_probe *probe, gb_vec3 eye) {
    double margin = 1e-3 * gb_length(gb_box_half_size(probe->bounds));
    packed_probe packed = {.margin = (float)margin, .fade = (float)(1 / fmax(probe->blend_distance, 0.01 * margin))};
    gb_store3(gb_sub(probe->position, eye), packed.position);
    gb_store3(gb_sub(probe->bounds.low, eye), packed.low);
    gb_store3(gb_sub(probe->bounds.high, eye), packed.high);
    return packed;
}

#define ORDER_KEYS(p)                                                                                        \
    {                                                                                                        \
        -gb_box_volume((p)->bounds), (p)->position.x, (p)->position.y, (p)->position.z, (p)->blend_distance, \
            (p)->resolution                                                                                  \
    }

// Smaller probes lie over larger ones, whatever the order of adding.
static int compare(const void *a, const void *b) {
    const gb_probe *first = *(const gb_probe *const *)a, *second = *(const gb_probe *const *)b;
    const double left[] = ORDER_KEYS(first), right[] = ORDER_KEYS(second);
    for (size_t i = 0; i < GB_COUNT(left); i++)
        if (left[i] != right[i]) return left[i] < right[i] ? -1 : 1;
    return 0;
}

static void run(gb_frame *frame, GB_NO_DATA) {
    static const char *const names[GB_MAX_PROBES] = {"gb_probe_map_0", "gb_probe_map_1", "gb_probe_map_2",
                                                     "gb_probe_map_3", "gb_probe_map_4", "gb_probe_map_5",
                                                     "gb_probe_map_6", "gb_probe_map_7"};
    const gb_list *list = &frame->snapshot->scene->probes;
    const gb_probe *probes[GB_MAX_PROBES];
    packed_probe block[GB_MAX_PROBES];
    for (size_t i = 0; i < list->count; i++) probes[i] = (gb_probe *)list->items[i];
    qsort(probes, list->count, sizeof(gb_probe *), compare);
    gb_text_format(&frame->indirect_defines, "#define GB_PROBE_COUNT %zu\n#define GB_EACH_PROBE(X)", list->count);
    for (size_t i = 0; i < list->count; i++) {
        block[i] = pack(probes[i], frame->view.eye);
        gb_frame_publish(frame, (gb_binding){names[i], map_of(frame, probes[i]), {.linear = true}});
        gb_text_format(&frame->indirect_defines, " X(%zu)", i);
    }
    gb_text_format(&frame->indirect_defines, "\n");
    gb_frame_set_block(frame, GB_BLOCK_INDIRECT, block, list->count * sizeof *block);
}

const gb_pass gb_probes_pass = {"probes", GB_STAGE_SETUP, access, run};

gb_array gb_probe_faces_layout(const gb_settings *settings) {
    size_t size = (size_t)((const gb_probe *)settings->inspect)->resolution;
    return (gb_array){GB_FLOAT32, 4, {GB_CUBE_FACES, size, size, 3}};
}

static void read_face(gb_image *hdr, int face, void *destination) {
    size_t size = (size_t)hdr->desc.width;
    gb_image_read_channels(hdr, 0, 3, (float *)destination + (size_t)face * size * size * 3);
}

void gb_read_probe_faces(gb_reader *reader, void *destination) {
    gb_capture_probe(reader->frame, (const gb_probe *)reader->frame->settings->inspect, true, read_face, destination);
}
