#include "gpu/channel_mask.h"

#include "gpu/state.h"

void gb_keep_channels(uint32_t channels) {
    if (channels) gb_gpu.draw_state_is_known = false;
    for (GLuint target = 0; channels; target++, channels >>= 4)
        glColorMaski(target, !(channels & 1), !(channels & 2), !(channels & 4), !(channels & 8));
}
