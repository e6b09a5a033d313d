// Shots that take turns, so that the device and the host always both have work.
#pragma once

#include "job/shot.h"

// Whether a shot is one frame, and shows the host nothing until it is done.
bool gb_can_relay(const gb_shot *shot);
// Takes such shots from the first on, for about a tenth of a second. Returns how many it took: at least one.
size_t gb_relay(const gb_shot *shots, size_t count);
