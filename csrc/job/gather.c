#include "job/gather.h"

#include "base/memory.h"
#include "base/vectorised.h"

#include <string.h>

GB_INLINE void copy_taps(const gb_facet *facet, const char *from, char *to, size_t size) {
    for (const gb_tap *tap = facet->taps, *end = tap + facet->tap_count; tap < end; tap++)
        memcpy(to + tap->to * size, from + tap->from * size, size);
}

// Constant sizes let the compiler turn each copy into a move or two.
void gb_gather_nearest(const gb_facet *facet, const void *from, void *to, size_t size) {
    if (size == 3)
        copy_taps(facet, from, to, 3);
    else if (size == 4)
        copy_taps(facet, from, to, 4);
    else if (size == 12)
        copy_taps(facet, from, to, 12);
    else
        copy_taps(facet, from, to, size);
}

// The nearest pixel, its neighbour across, its neighbour up or down, and the fourth of their square.
typedef struct {
    size_t pixels[4];
    float across, down;
} square;

static square square_of(const gb_tap *tap, int width) {
    size_t beside = tap->from + (size_t)((tap->right > 0) - (tap->right < 0));
    size_t rows = (size_t)((ptrdiff_t)width * ((tap->down > 0) - (tap->down < 0)));
    return (square){{tap->from, beside, tap->from + rows, beside + rows},
                    fabsf((float)tap->right) / GB_TAP_STEPS,
                    fabsf((float)tap->down) / GB_TAP_STEPS};
}

// Equal values come back exactly.
static float between(float a, float b, float share) {
    return a == b ? a : a * (1 - share) + b * share;
}

static float blend(const square *s, const float v[4]) {
    return between(between(v[0], v[1], s->across), between(v[2], v[3], s->across), s->down);
}

static float blend_floats(const square *s, const float *from, size_t stride) {
    float values[4];
    for (int i = 0; i < 4; i++) values[i] = from[s->pixels[i] * stride];
    return blend(s, values);
}

// Squares stand in for the sRGB curve: between neighbours of a smoothed picture the difference is slight.
static uint8_t blend_bytes(const square *s, const uint8_t *from, size_t stride) {
    float values[4];
    for (int i = 0; i < 4; i++) values[i] = (float)(from[s->pixels[i] * stride] * from[s->pixels[i] * stride]);
    return (uint8_t)lrintf(sqrtf(blend(s, values)));
}

void gb_gather_smooth(const gb_facet *facet, const void *from, const float *alpha, const gb_array *to) {
    size_t channels = to->ndim > 2 ? to->shape[2] : 1;
    for (const gb_tap *tap = facet->taps; tap < facet->taps + facet->tap_count; tap++) {
        square s = square_of(tap, facet->optics.width);
        if (alpha && blend_floats(&s, alpha, 1) == 0) continue;
        for (size_t c = 0; c < channels; c++) {
            if (to->dtype == GB_UINT8)
                ((uint8_t *)to->data)[tap->to * channels + c] = blend_bytes(&s, (const uint8_t *)from + c, channels);
            else
                ((float *)to->data)[tap->to * channels + c] = blend_floats(&s, (const float *)from + c, channels);
        }
    }
}
