#include "frame/output/unpack.h"

#include "base/memory.h"
#include "base/vectorised.h"
#include "frame/output/outputs.h"
#include "frame/output/packed_texel.h"
#include "frame/output/sweep.h"

#include <string.h>

// Pixels are worked on a run at a time, with each part in a row of its own, so that the loops vectorise in the cache.
enum { RUN = 256 };

typedef union {
    float number;
    int32_t whole;
    uint32_t bits;
} word;

typedef word part_row[RUN];

typedef struct {
    const gb_stretch *stretch;
    float to_view[3][3];
    size_t first; // among the stretch's pixels
    int count;
} run;

GB_INLINE const word *texels_of(const run *r, gb_buffer buffer, size_t channels) {
    return (const word *)r->stretch->texels[buffer] + channels * r->first;
}

GB_VECTORISED static void unpack_normals(const run *r, part_row *restrict parts) {
    const word *restrict xy = texels_of(r, GB_RT0, 2);
    float to_view[3][3];
    memcpy(to_view, r->to_view, sizeof to_view);
    for (int i = 0, count = r->count; i < count; i++, xy += 2) {
        uvec4 texel = {xy[0].bits, xy[1].bits};
        float x = gb_unpack_normal(texel, 0), y = gb_unpack_normal(texel, 1), z = gb_unpack_normal(texel, 2);
        float length = sqrtf(x * x + y * y + z * z), normal[3] = {x / length, y / length, z / length};
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            const float *axis = to_view[k];
            float viewed = axis[0] * normal[0] + axis[1] * normal[1] + axis[2] * normal[2];
            parts[GB_PART_NORMAL + k][i].number = normal[k];
            parts[GB_PART_ENCODED_NORMAL + k][i].number = normal[k] * 0.5F + 0.5F;
            parts[GB_PART_VIEW_NORMAL + k][i].number = viewed;
            parts[GB_PART_OPENCV_NORMAL + k][i].number = k ? -viewed : viewed;
        }
    }
}

GB_VECTORISED static void unpack_material(const run *r, part_row *restrict parts) {
    const word *restrict xy = texels_of(r, GB_RT0, 2), *restrict zw = texels_of(r, GB_RT1, 2);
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
    const uint32_t *restrict w = (const uint32_t *)texels_of(r, buffer, 4);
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
    const uint8_t *mask;
} unpacking;

GB_INLINE void interleave(const gb_output *output, part_row *parts, const uint8_t *restrict mask, int count,
                          uint32_t *restrict to, int channels) {
    const word *restrict xyz = parts[output->parts.first], *restrict w = parts[output->parts.fourth];
    word empty = {output->parts.empty};
    if (output->dtype == GB_INT32) empty.whole = (int32_t)output->parts.empty;
    // With dozens of arrays written in turns, the CPU does not see which memory is next.
    gb_prefetch(to + (ptrdiff_t)count * channels, sizeof(part_row) * (size_t)channels);
    for (int i = 0; i < count; i++, to += channels) {
        uint32_t keep = mask[i] ? UINT32_MAX : 0;
#pragma GCC unroll 4
        for (int c = 0; c < channels; c++)
            to[c] = ((c < 3 ? xyz[c * RUN + i] : w[i]).bits & keep) | (empty.bits & ~keep);
    }
}

GB_VECTORISED static void write_run(const unpacking *s, const run *r, part_row *parts, const gb_output *output) {
    size_t pixel = r->stretch->first + r->first;
    const uint8_t *mask = s->mask + pixel;
    void *array = s->reader->data[output - gb_outputs];
    if (output->dtype == GB_UINT8) {
        uint8_t *restrict to = (uint8_t *)array + pixel;
        const word *from = parts[output->parts.first];
        for (int i = 0, count = r->count; i < count; i++) to[i] = (uint8_t)(from[i].bits * mask[i]);
        return;
    }
    uint32_t *to = (uint32_t *)array + pixel * (size_t)output->channels;
    if (output->channels == 1)
        interleave(output, parts, mask, r->count, to, 1);
    else if (output->channels == 2)
        interleave(output, parts, mask, r->count, to, 2);
    else if (output->channels == 3)
        interleave(output, parts, mask, r->count, to, 3);
    else
        interleave(output, parts, mask, r->count, to, 4);
}

static void unpack_stretch(const void *context, const gb_stretch *stretch) {
    const unpacking *s = context;
    part_row parts[GB_PART_COUNT];
    for (int i = 0; i < RUN; i++) parts[GB_PART_ONE][i].number = parts[GB_PART_OCCLUSION][i].number = 1;
    memset(parts + GB_PART_EMISSION, 0, 3 * sizeof *parts);
    run r = {stretch};
    for (int k = 0; k < 3; k++) gb_store3(gb_column(&s->reader->frame->view.optics.pose, k), r.to_view[k]);
    for (; r.first < stretch->count; r.first += RUN) {
        r.count = (int)GB_MIN(RUN, stretch->count - r.first);
        for (size_t i = 0; i < GB_COUNT(sources); i++) {
            if (!s->uses[i]) continue;
            if (sources[i].unpack)
                sources[i].unpack(&r, parts);
            else
                split_channels(&r, (gb_buffer)__builtin_ctzll(sources[i].buffers), parts + sources[i].first);
        }
        for (size_t i = 0; i < s->output_count; i++) write_run(s, &r, parts, s->outputs[i]);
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

void gb_unpack_outputs(gb_reader *reader) {
    enum { RUNS_WRITTEN_IN_A_PIECE = 128 };
    unpacking s = {reader, .mask = gb_read_output(reader, "mask")};
    gb_buffers buffers = 0;
    for (const gb_output *output = gb_outputs; output->name; output++) {
        ptrdiff_t index = output - gb_outputs;
        if (!reader->data[index] || reader->is_read[index] || !gb_can_unpack(reader->frame, output)) continue;
        reader->is_read[index] = true;
        s.outputs[s.output_count++] = output;
        buffers |= gb_unpacked_buffers(reader->frame, output);
        for (size_t i = 0; i < GB_COUNT(sources); i++) s.uses[i] |= draws_on(reader->frame, output, i);
    }
    size_t piece = RUN * (RUNS_WRITTEN_IN_A_PIECE / (1 + s.output_count));
    gb_run_sweep(reader->frame, (gb_sweep){buffers & ~GB_BIT(GB_DEPTH), piece, unpack_stretch, &s});
}
