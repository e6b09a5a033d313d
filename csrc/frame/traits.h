// The choices that shape a frame. They follow from the scene and the settings, and never from the outputs, so that a
// buffer's bits do not depend on what else was asked for.
#pragma once

#include "frame/buffers.h"
#include "scene/settings.h"
#include "scene/snapshot.h"

typedef struct {
    bool is_forward;
    bool is_packed; // the G-buffer is two integer targets; otherwise four and a real stencil
    bool is_fused;  // nothing lies between lighting and tone mapping, so one kernel does both
    bool has_prepass;
    bool has_extras;     // some surface has emission or occlusion
    bool has_unshadowed; // some node receives no shadows
    bool has_forward_opaque, has_transparent, has_transmission, has_late_geometry;
    bool shows_sky;
    gb_buffers opaque_reads, transparent_reads; // what users' GLSL samples by name
} gb_traits;

gb_traits gb_find_traits(const gb_snapshot *snapshot, const gb_settings *settings);

// Whether a transparent item writes depth and labels, after it has been blended.
static inline bool gb_writes_late_geometry(const gb_item *item) {
    return item->is_transparent &&
           (item->material->write_geometry || gb_material_alpha_mode(item->material) < GB_ALPHA_BLEND);
}
