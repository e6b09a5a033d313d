// Draws an item with its lights ranked: a base pass, and an additive pass for each further per-pixel light.
#pragma once

#include "frame/draw/draw.h"

// The pass is complete but for its first defines, which are the lights'.
void gb_draw_tiers(gb_frame *frame, const gb_draw_pass *pass, const gb_item *item);
