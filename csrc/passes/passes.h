// The built-in passes, in the order in which they run. Each is the file of its name.
#pragma once

#include "frame/output/outputs.h"
#include "frame/plan.h"

// clang-format off
#define GB_PASSES(X) \
    X(environment) X(probes) X(prepass) X(gbuffer) X(shadow_maps) X(shadow) X(ssao) X(lights) \
    X(light_tiles) X(lighting) X(background) X(forward_tiles) X(opaque) X(skybox) X(ssr) X(grab) \
    X(transparent) X(late_geometry) X(bloom) X(tonemap) X(fxaa)
// clang-format on

#define GB_DECLARE_PASS(name) extern const gb_pass gb_##name##_pass;
GB_PASSES(GB_DECLARE_PASS)

// The outputs that show a pass's own maps.
gb_array gb_shadow_maps_layout(const gb_settings *settings);
void gb_read_shadow_maps(gb_reader *reader, void *destination);
gb_array gb_probe_faces_layout(const gb_settings *settings);
void gb_read_probe_faces(gb_reader *reader, void *destination);

// Marks the `data` parameter, which only commands have a use for.
#define GB_NO_DATA const void *data __attribute__((unused))
