// What becomes of a snapshot's items in the scene and at the time that `flow_to` names.
#pragma once

#include "scene/settings.h"
#include "scene/snapshot.h"

typedef struct gb_motion {
    gb_snapshot later;
    const gb_item **successors; // for each item, or NULL where its node is gone; NULL itself if nothing moves
} gb_motion;

// Needs gb_motion_free even after a failure.
bool gb_motion_find(gb_motion *motion, const gb_snapshot *now, const gb_settings *settings);
void gb_motion_free(gb_motion *motion);
