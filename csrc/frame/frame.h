// One view of a snapshot, while it is being drawn.
#pragma once

#include "frame/buffers.h"
#include "frame/renderer.h"
#include "frame/traits.h"
#include "frame/view.h"
#include "gpu/gpu.h"
#include "gpu/program.h"

enum { GB_MAX_PUBLISHED = 48, GB_STUDIO_LIGHTS = 2 };

typedef struct gb_frame {
    gb_renderer *renderer;
    const gb_snapshot *snapshot;
    const gb_settings *settings;
    const gb_host *host; // NULL in frames that only serve another
    gb_view view;
    gb_traits traits;
    const gb_mat4 *studio_pose; // what the studio follows, if not the view: the camera that this frame is one face of

    const gb_placed_light *lights; // the snapshot's, or the studio's
    size_t light_count, tiled_light_count;
    gb_placed_light studio_lights[GB_STUDIO_LIGHTS];

    struct gb_plan *plan;
    gb_buffers wanted;                 // what later steps and the outputs need, as seen from the running step
    gb_image *images[GB_BUFFER_COUNT]; // NULL until a step makes them
    gb_span blocks[GB_BLOCK_TIERS];    // bound at the start of every step
    gb_binding published[GB_MAX_PUBLISHED];
    int published_count;
    struct gb_named_texture *named_textures;
    const struct gb_shadow_ranges *shadow_ranges; // the main light's, once its maps are drawn, if it has any
    struct gb_depth_tile *depth_tiles;
    float *depth_output; // where the caller wants `depth`, if it does; finding the tiles may fill it on the way
    size_t unflushed_indices, flush_count;
    uint64_t constants_hash; // of what lib/frame.glsl gives to users' GLSL

    gb_text defines;          // for every shader; they follow from the traits
    gb_text light_defines;    // for lib/lights.glsl, once GB_LIGHTS is written
    gb_text indirect_defines; // for lib/indirect.glsl, once GB_INDIRECT is written
} gb_frame;

// Fill in the first four fields and zero the rest, then begin. gb_frame_end must follow whatever happens.
bool gb_frame_begin(gb_frame *frame, const gb_optics *optics);
// Plans and runs the steps that these buffers need.
bool gb_frame_run(gb_frame *frame, gb_buffers needed);
void gb_frame_end(gb_frame *frame);

// Binds the frame's blocks again, after something else has been bound.
void gb_frame_activate(const gb_frame *frame);
// Streams and binds a block that stays for the rest of the frame.
void gb_frame_set_block(gb_frame *frame, gb_block_binding binding, const void *data, size_t size);
// Feeds the uniform of that name in all later shaders. The name and any array must outlive the frame.
void gb_frame_publish(gb_frame *frame, gb_binding binding);

// Borrows an image of the frame's size.
gb_image *gb_frame_borrow(const gb_frame *frame, gb_format format);
// Makes a borrowed image a buffer's, and returns its old one to the pool.
gb_image *gb_frame_replace(gb_frame *frame, gb_buffer buffer, gb_image *image);
// A buffer's image; a new one, with undefined contents, if it has none.
gb_image *gb_frame_image(gb_frame *frame, gb_buffer buffer, gb_format format);

const char *gb_buffer_name(const gb_settings *settings, gb_buffer buffer);

// Whether work that a GPU does best is to be done on the CPU, or spared. Without fast paths, any device is driven as a
// GPU is.
static inline bool gb_takes_cpu_paths(const gb_frame *frame) {
    return gb_gpu_is_software() && frame->settings->fast_paths;
}

static inline bool gb_wants(const gb_frame *frame, gb_buffers buffers) {
    return frame->wanted & buffers;
}
