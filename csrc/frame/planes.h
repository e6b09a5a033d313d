// The near and far planes of a frame.
#pragma once

#include "math/camera.h"
#include "scene/settings.h"
#include "scene/snapshot.h"

// Fills in automatic planes. Orthographic depth is only as precise as its range is short, so those planes are fitted to
// the parts of the scene, and of what commands draw, that are inside the picture.
gb_optics gb_fit_planes(const gb_optics *optics, const gb_snapshot *snapshot, const gb_settings *settings);
