#include "frame/output/unpack.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/vectorised.h"
#include "frame/output/outputs.h"
#include "frame/output/packed_texel.h"
#include "gpu/readback.h"

// Pixels are worked on a run at a time, with each part in a row of its own, so that the loops vectorise in the cache.
enum { RUN = 256 };

typedef union {
    float number;
    int32_t whole;
    uint32_t bits;
} word;

typedef word part_row[RUN];

typedef struct {
    const word *texels[GB_FIRST_USER_BUFFER]; // from the run's first pixel on
    int count;
    float to_view[3][3];
} run;

GB_VECTORISED static void unpack_normals(const run *r, part_row *restrict parts) {
    const word *restrict xy = r->texels[GB_RT0];
    const run constants = *r;
    for (int i = 0; i < constants.count; i++, xy += 2) {
        uvec4 texel = {xy[0].bits, xy[1].bits};
        float x = gb_unpack_normal(texel, 0), y = gb_unpack_normal(texel, 1), z = gb_unpack_normal(texel, 2);
        float length = sqrtf(x * x + y * y + z * z), normal[3] = {x / length, y / length, z / length};
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            const float *axis = constants.to_view[k];
            float viewed = axis[0] * normal[0] + axis[1] * normal[1] + axis[2] * normal[2];
            parts[GB_PART_NORMAL + k][i].number = normal[k];
            parts[GB_PART_ENCODED_NORMAL + k][i].number = normal[k] * 0.5F + 0.5F;
            parts[GB_PART_VIEW_NORMAL + k][i].number = viewed;
            parts[GB_PART_OPENCV_NORMAL + k][i].number = k ? -viewed : viewed;
        }
    }
}

GB_VECTORISED static void unpack_material(const run *r, part_row *restrict parts) {
    const word *restrict xy = r->texels[GB_RT0], *restrict zw = r->texels[GB_RT1];
    for (int i = 0, count = r->count; i < count; i++, xy += 2, zw += 2) {
        uvec4 texel = {xy[0].bits, xy[1].bits, zw[0].bits, zw[1].bits};
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            parts[GB_PART_DIFFUSE + k][i].number = gb_unpack_diffuse(texel, k);
            parts[GB_PART_SPECULAR + k][i].number = gb_unpack_specular(texel, k);
        }
        parts[GB_PART_ROUGHNESS][i].number = gb_unpack_roughness(texel);
        parts[GB_PART_SMOOTHNESS][i].number = 1 - gb_unpack_roughness(texel);
        parts[GB_PART_STENCIL][i].bits = gb_unpack_stencil(texel);
    }
}

GB_VECTORISED static void split_channels(const run *r, gb_buffer buffer, part_row *restrict parts) {
    const uint32_t *restrict w = (const uint32_t *)r->texels[buffer];
    for (int i = 0, count = r->count; i < count; i++, w += 4)
        parts[0][i].bits = w[0], parts[1][i].bits = w[1], parts[2][i].bits = w[2], parts[3][i].bits = w[3];
}

static const struct {
    gb_buffers buffers;
    gb_part first, end;
    void (*unpack)(const run *r, part_row *parts); // NULL if the parts are the four channels of one buffer
} sources[] = {
    {GB_BIT(GB_RT0), GB_PART_NORMAL, GB_PART_DIFFUSE, unpack_normals},
    {GB_PACKED_SURFACE, GB_PART_DIFFUSE, GB_PART_ONE, unpack_material},
    {GB_BIT(GB_RT3), GB_PART_EMISSION, GB_PART_TRIANGLE},
    {GB_BIT(GB_PRIMITIVE), GB_PART_TRIANGLE, GB_PART_LOCAL},
    {GB_BIT(GB_LOCAL), GB_PART_LOCAL, GB_PART_FACE},
    {GB_BIT(GB_FACE), GB_PART_FACE, GB_PART_COUNT},
};

typedef struct {
    gb_reader *reader;
    const gb_output *outputs[GB_MAX_OUTPUTS];
    size_t output_count;
    bool uses[GB_COUNT(sources)];
    word *bands[GB_FIRST_USER_BUFFER]; // room for some rows of each buffer that is used
    const uint8_t *mask;
    run run;
    part_row parts[GB_PART_COUNT];
} sweep;

GB_INLINE void interleave(const sweep *s, const gb_output *output, size_t pixel, int channels) {
    const word *restrict xyz = s->parts[output->parts.first], *restrict w = s->parts[output->parts.fourth];
    const uint8_t *restrict mask = s->mask + pixel;
    uint32_t *restrict to = (uint32_t *)s->reader->data[output - gb_outputs] + pixel * (size_t)channels;
    word empty = {output->parts.empty};
    if (output->dtype == GB_INT32) empty.whole = (int32_t)output->parts.empty;
    for (int i = 0, count = s->run.count; i < count; i++, to += channels) {
        uint32_t keep = mask[i] ? UINT32_MAX : 0;
#pragma GCC unroll 4
        for (int c = 0; c < channels; c++)
            to[c] = ((c < 3 ? xyz[c * RUN + i] : w[i]).bits & keep) | (empty.bits & ~keep);
    }
}

GB_VECTORISED static void write_run(const sweep *s, const gb_output *output, size_t pixel) {
    if (output->dtype == GB_UINT8) {
        uint8_t *restrict to = (uint8_t *)s->reader->data[output - gb_outputs] + pixel;
        const uint8_t *mask = s->mask + pixel;
        const word *from = s->parts[output->parts.first];
        for (int i = 0, count = s->run.count; i < count; i++) to[i] = (uint8_t)(from[i].bits * mask[i]);
    } else if (output->channels == 1) {
        interleave(s, output, pixel, 1);
    } else if (output->channels == 2) {
        interleave(s, output, pixel, 2);
    } else if (output->channels == 3) {
        interleave(s, output, pixel, 3);
    } else {
        interleave(s, output, pixel, 4);
    }
}

static void sweep_band(sweep *s, gb_region rows) {
    const gb_frame *frame = s->reader->frame;
    for (gb_buffer buffer = 0; buffer < GB_FIRST_USER_BUFFER; buffer++)
        if (s->bands[buffer])
            s->run.texels[buffer] =
                gb_readback_rows(frame->images[buffer], rows.first_row, rows.rows, s->bands[buffer]);
    size_t width = (size_t)frame->view.optics.width, count = width * (size_t)rows.rows;
    for (size_t at = 0; at < count && !gb_failed(); at += RUN) {
        s->run.count = (int)GB_MIN(RUN, count - at);
        for (size_t i = 0; i < GB_COUNT(sources); i++) {
            if (!s->uses[i]) continue;
            if (sources[i].unpack)
                sources[i].unpack(&s->run, s->parts);
            else
                split_channels(&s->run, (gb_buffer)__builtin_ctzll(sources[i].buffers), s->parts + sources[i].first);
        }
        for (size_t i = 0; i < s->output_count; i++) write_run(s, s->outputs[i], (size_t)rows.first_row * width + at);
        for (gb_buffer buffer = 0; buffer < GB_FIRST_USER_BUFFER; buffer++)
            if (s->bands[buffer])
                s->run.texels[buffer] += s->run.count * gb_format_channels(frame->images[buffer]->desc.format);
    }
}

bool gb_can_unpack(const gb_frame *frame, const gb_output *output) {
    return output->parts.first >= GB_PART_TRIANGLE || (output->parts.first && frame->traits.is_packed);
}

static bool draws_on(const gb_frame *frame, const gb_output *output, size_t source) {
    gb_part first = sources[source].first, end = sources[source].end;
    if (sources[source].buffers == GB_BIT(GB_RT3) && !frame->traits.has_extras) return false;
    return (output->parts.first >= first && output->parts.first < end) ||
           (output->parts.fourth >= first && output->parts.fourth < end);
}

gb_buffers gb_unpacked_buffers(const gb_frame *frame, const gb_output *output) {
    gb_buffers buffers = GB_BIT(GB_DEPTH); // for the mask
    for (size_t i = 0; i < GB_COUNT(sources); i++)
        if (draws_on(frame, output, i)) buffers |= sources[i].buffers;
    return buffers;
}

static void use_sources(sweep *s, const gb_output *output, size_t band_pixels) {
    const gb_frame *frame = s->reader->frame;
    gb_buffers buffers = gb_unpacked_buffers(frame, output) & ~GB_BIT(GB_DEPTH);
    for (size_t i = 0; i < GB_COUNT(sources); i++) s->uses[i] |= draws_on(frame, output, i);
    for (gb_buffer buffer = 0; buffer < GB_FIRST_USER_BUFFER; buffer++) {
        if (!(buffers & GB_BIT(buffer))) continue;
        if (!frame->images[buffer])
            gb_fail(GB_ERROR_STATE, "no pass made '%s'", gb_buffer_name(frame->settings, buffer));
        if (!s->bands[buffer]) s->bands[buffer] = gb_allocate_raw(band_pixels, 4 * sizeof(word));
    }
}

static void prepare(sweep *s, size_t band_pixels) {
    gb_reader *reader = s->reader;
    for (const gb_output *output = gb_outputs; output->name; output++) {
        ptrdiff_t index = output - gb_outputs;
        if (!reader->data[index] || reader->is_read[index] || !gb_can_unpack(reader->frame, output)) continue;
        reader->is_read[index] = true;
        s->outputs[s->output_count++] = output;
        use_sources(s, output, band_pixels);
    }
    for (int i = 0; i < RUN; i++) s->parts[GB_PART_ONE][i].number = s->parts[GB_PART_OCCLUSION][i].number = 1;
    for (int k = 0; k < 3; k++) gb_store3(gb_column(&reader->frame->view.optics.pose, k), s->run.to_view[k]);
}

void gb_unpack_outputs(gb_reader *reader) {
    sweep s = {reader, .mask = gb_read_output(reader, "mask")};
    int width = reader->frame->view.optics.width, height = reader->frame->view.optics.height;
    int band = gb_readback_band(reader->frame->images[GB_DEPTH]);
    prepare(&s, (size_t)band * (size_t)width);
    for (int row = 0; row < height && !gb_failed(); row += band)
        sweep_band(&s, (gb_region){.first_row = row, .rows = GB_MIN(band, height - row)});
    for (gb_buffer buffer = 0; buffer < GB_FIRST_USER_BUFFER; buffer++) free(s.bands[buffer]);
}
