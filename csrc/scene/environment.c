#include "scene/environment.h"

#include "base/error.h"
#include "base/memory.h"
#include "math/harmonics.h"

static bool settle_environment(gb_object *object) {
    const gb_pixels *image = ((gb_environment *)object)->image;
    return (image && image->pixels) || gb_fail(GB_ERROR_VALUE, "an environment needs an image");
}

static bool settle_probe(gb_object *object) {
    const gb_probe *probe = (gb_probe *)object;
    gb_vec3 low = probe->bounds.low, high = probe->bounds.high;
    if (!(low.x < high.x && low.y < high.y && low.z < high.z))
        return gb_fail(GB_ERROR_VALUE, "bounds must be (low, high), with low below high on every axis");
    if (!gb_box_holds(probe->bounds, probe->position))
        return gb_fail(GB_ERROR_VALUE, "a probe's position must lie inside its bounds; to move both, use "
                                       "probe.update(position=..., bounds=...)");
    return true;
}

static const gb_field environment_fields[] = {
    {GB_FIELD(gb_environment, image, OBJECT), GB_CHOICES("pixels")},
    {GB_FIELD(gb_environment, intensity, NUMBERS), .initial = {1}, .max = GB_HUGE},
    {GB_FIELD(gb_environment, rotation_degrees, NUMBERS)},
    {GB_FIELD(gb_environment, visible, FLAG), .initial = {true}},
};

static const gb_field probe_fields[] = {
    {GB_FIELD(gb_probe, position, NUMBERS), .shape = "3"},
    {GB_FIELD(gb_probe, bounds, NUMBERS), .shape = "2,3"},
    {GB_FIELD(gb_probe, blend_distance, NUMBERS), .max = GB_HUGE},
    {GB_FIELD(gb_probe, resolution, INTEGER), .initial = {128}, .min = 8, .max = 1024},
};

const gb_class gb_environment_class = {"environment", sizeof(gb_environment), GB_FIELDS(environment_fields),
                                       .settle = settle_environment};
const gb_class gb_probe_class = {"probe", sizeof(gb_probe), GB_FIELDS(probe_fields), .settle = settle_probe};

gb_mat4 gb_environment_turn(const gb_environment *environment) {
    double angle = fmod(environment->rotation_degrees, 360) * GB_PI / 180, c = cos(angle), s = sin(angle);
    return gb_from_columns((gb_vec3){c, 0, -s}, (gb_vec3){0, 1, 0}, (gb_vec3){s, 0, c}, (gb_vec3){0});
}

// One row as linear radiance, never negative.
static void read_row(const gb_pixels *image, size_t row, double *values) {
    const gb_array *array = &image->pixels->array;
    size_t length = 4 * array->shape[1];
    double scale = array->dtype == GB_UINT8 ? 1.0 / 255 : 1;
    gb_array_read(array, row * length, length, values);
    for (size_t i = 0; i < length; i++) {
        double value = GB_MAX(values[i] * scale, 0);
        if (image->encoded && i % 4 != 3)
            value = value <= 0.04045 ? value / 12.92 : powf((float)((value + 0.055) / 1.055), 2.4F);
        values[i] = value;
    }
}

// lib/panorama.glsl maps directions the same way. The pixels of a small image are split, so that its cells stay small.
gb_vec3 *gb_project_panorama(const gb_pixels *image) {
    enum { LEAST_CELLS = 128 };
    size_t height = image->pixels->array.shape[0], width = image->pixels->array.shape[1];
    size_t down = (LEAST_CELLS + height - 1) / height, across = (LEAST_CELLS + width - 1) / width;
    size_t rows = height * down, columns = width * across;
    double tall = GB_PI / (double)rows, wide = 2 * GB_PI / (double)columns;
    gb_vec3 *sh = gb_allocate(GB_SH_COUNT, sizeof *sh), *headings = gb_allocate(columns, sizeof *headings);
    double *values = gb_allocate(4 * width, sizeof *values);
    for (size_t i = 0; headings && i < columns; i++)
        headings[i] = (gb_vec3){-sin(((double)i + 0.5) * wide), 0, cos(((double)i + 0.5) * wide)};
    for (size_t row = 0; sh && headings && values && row < rows; row++) {
        double polar = ((double)row + 0.5) * tall, sine = sin(polar), cosine = cos(polar);
        double solid_angle = 2 * sine * sin(tall / 2) * wide;
        read_row(image, row / down, values);
        for (size_t i = 0; i < columns; i++)
            gb_sh_add(sh, (gb_vec3){headings[i].x * sine, cosine, headings[i].z * sine},
                      gb_scale(gb_vec3_at(values + 4 * (i / across)), solid_angle));
    }
    free(headings);
    free(values);
    return sh;
}
