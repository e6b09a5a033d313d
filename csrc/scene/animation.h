// Keyframe tracks, interpolated as glTF 2.0 specifies.
#pragma once

#include "scene/node.h"

typedef enum { GB_PATH_TRANSLATION, GB_PATH_ROTATION, GB_PATH_SCALE, GB_PATH_WEIGHTS } gb_track_path;
typedef enum { GB_LINEAR, GB_STEP, GB_CUBIC } gb_interpolation;

typedef struct {
    gb_object base;
    gb_block *animation;
    int path, interpolation; // the enums above
    gb_block *times, *values;
} gb_track;

extern const gb_class gb_track_class;

// `animation` is a name, or NULL.
const gb_track *gb_find_track(const gb_node *node, const gb_block *animation, gb_track_path path);
// Writes one row of values. Times outside the keys are clamped.
void gb_sample_track(const gb_track *track, double time, double *values);
// The node's transform, with the parts that have a track replaced.
gb_mat4 gb_animated_transform(const gb_node *node, const gb_block *animation, double time);
