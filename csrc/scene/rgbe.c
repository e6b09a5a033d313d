// The scanlines of a Radiance .hdr file.
#include "base/error.h"
#include "base/memory.h"
#include "gbuffer.h"
#include "scene/maxima.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const uint8_t *at, *end;
    bool ran_out;
} stream;

static const uint8_t *take(stream *in, size_t count) {
    in->ran_out |= (size_t)(in->end - in->at) < count;
    return in->ran_out ? NULL : (in->at += count) - count;
}

// One channel of a scanline: a count above 128 repeats a byte, and any other is followed by that many.
static bool read_channel(stream *in, size_t columns, uint8_t *channel) {
    for (size_t column = 0; column < columns;) {
        const uint8_t *code = take(in, 1);
        if (!code) return false;
        bool repeats = *code > 128;
        size_t count = repeats ? *code - 128U : *code;
        const uint8_t *values = count && count <= columns - column ? take(in, repeats ? 1 : count) : NULL;
        if (!values) return false;
        for (size_t i = 0; i < count; i++) channel[4 * column++] = values[repeats ? 0 : i];
    }
    return true;
}

// Whole pixels. (1, 1, 1, n) repeats the one before, and each further marker holds the count's next byte.
static bool read_pixels(stream *in, size_t columns, uint8_t *line) {
    for (size_t column = 0, shift = 0; column < columns;) {
        const uint8_t *pixel = take(in, 4);
        if (!pixel) return false;
        bool repeats = column && pixel[0] == 1 && pixel[1] == 1 && pixel[2] == 1;
        size_t count = repeats ? (size_t)pixel[3] << shift : 1;
        if (count > columns - column || (repeats && shift > 16)) return false;
        for (; count; count--, column++) memcpy(line + 4 * column, repeats ? line + 4 * (column - 1) : pixel, 4);
        shift = repeats ? shift + 8 : 0;
    }
    return true;
}

static bool read_scanline(stream *in, size_t columns, uint8_t *line) {
    const uint8_t *start = in->at;
    if (columns < 8 || in->end - start < 4 || start[0] != 2 || start[1] != 2 || start[2] > 127)
        return read_pixels(in, columns, line);
    in->at += 4;
    bool ok = ((size_t)start[2] << 8 | start[3]) == columns;
    for (int channel = 0; ok && channel < 4; channel++) ok = read_channel(in, columns, line + channel);
    return ok;
}

bool gb_rgbe_layout(ptrdiff_t rows, ptrdiff_t columns, gb_array *image) {
    if (rows < 1 || columns < 1 || rows > GB_MAX_IMAGE_SIDE || columns > GB_MAX_IMAGE_SIDE ||
        rows * columns > GB_MAX_IMAGE_PIXELS)
        return gb_fail(GB_ERROR_VALUE, "it has %td by %td pixels; the limits are 1 to %d a side and %d in all", columns,
                       rows, GB_MAX_IMAGE_SIDE, GB_MAX_IMAGE_PIXELS);
    *image = (gb_array){GB_FLOAT32, 3, {(size_t)rows, (size_t)columns, 4}};
    return true;
}

bool gb_decode_rgbe(const uint8_t *bytes, size_t size, size_t rows, size_t columns, float *rgba) {
    float scales[256] = {0};
    for (int exponent = 1; exponent < 256; exponent++) scales[exponent] = ldexpf(1, exponent - 136);
    stream in = {bytes, bytes + size};
    uint8_t *line = gb_allocate(columns, 4);
    for (size_t row = 0; line && row < rows; row++) {
        if (!read_scanline(&in, columns, line)) {
            gb_fail(GB_ERROR_VALUE, "%s scanline %zu of %zu", in.ran_out ? "it is cut short in" : "it is damaged in",
                    row + 1, rows);
            break;
        }
        for (const uint8_t *pixel = line; pixel < line + 4 * columns; pixel += 4) {
            for (int i = 0; i < 3; i++) *rgba++ = (float)pixel[i] * scales[pixel[3]];
            *rgba++ = 1;
        }
    }
    free(line);
    return !gb_failed();
}
