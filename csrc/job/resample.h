// A picture through a lens: each pixel is one pixel of a finer pinhole view, so labels are never blended.
#pragma once

#include "job/shot.h"

// As gb_shoot, for a shot whose camera has a lens.
gb_frame_facts gb_shoot_through_lens(const gb_shot *shot);
