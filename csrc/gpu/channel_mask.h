// Write masks for each target on its own.
#pragma once

#include <stdint.h>

// Leaves alone the channels whose bits are set: four for each target, red lowest. It lasts until the next draw state.
void gb_keep_channels(uint32_t channels);
