#include "scene/animation.h"

#include "base/error.h"

#include <cglm/quat.h>
#include <string.h>

static bool settle(gb_object *object) {
    const gb_track *track = (gb_track *)object;
    size_t keys = gb_rows(track->times), rows = track->interpolation == GB_CUBIC ? 3 * keys : keys;
    if (!keys || !track->animation)
        return gb_fail(GB_ERROR_VALUE, "a track needs an animation's name and at least one time");
    if (gb_rows(track->values) != rows)
        return gb_fail(GB_ERROR_VALUE, "values must have %zu rows for %zu times, not %zu", rows, keys,
                       gb_rows(track->values));
    size_t columns = track->path == GB_PATH_ROTATION ? 4 : 3;
    if (track->path != GB_PATH_WEIGHTS && track->values->array.shape[1] != columns)
        return gb_fail(GB_ERROR_VALUE, "values must have %zu columns for this path", columns);
    const double *times = track->times->array.data;
    for (size_t i = 1; i < keys; i++)
        if (times[i] < times[i - 1]) return gb_fail(GB_ERROR_VALUE, "times must not decrease, but do at key %zu", i);
    return true;
}

static const gb_field fields[] = {
    {GB_FIELD(gb_track, animation, TEXT)},
    {GB_FIELD(gb_track, path, CHOICE), GB_CHOICES("translation", "rotation", "scale", "weights")},
    {GB_FIELD(gb_track, interpolation, CHOICE), GB_CHOICES("linear", "step", "cubic")},
    {GB_FIELD(gb_track, times, ARRAY), .shape = "K", .dtype = GB_FLOAT64},
    {GB_FIELD(gb_track, values, ARRAY), .shape = "K,C", .dtype = GB_FLOAT64},
};

const gb_class gb_track_class = {"track", sizeof(gb_track), GB_FIELDS(fields), .settle = settle};

const gb_track *gb_find_track(const gb_node *node, const gb_block *animation, gb_track_path path) {
    for (size_t i = 0; animation && i < node->tracks.count; i++) {
        const gb_track *track = (gb_track *)node->tracks.items[i];
        if (track->path == (int)path && gb_content_hash(track->animation) == animation->hash) return track;
    }
    return NULL;
}

// The last key at or before a time, or the first.
static size_t key_before(const double *times, size_t count, double time) {
    size_t low = 0;
    for (size_t high = count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

// Turns the weights of a straight blend of two quaternions into those of the shorter arc.
static void along_arc(const double *from, const double *to, double *from_weight, double *to_weight) {
    double cosine = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
    double angle = acos(fmin(fabs(cosine), 1));
    if (angle > 1e-6)
        *from_weight = sin(*from_weight * angle) / sin(angle), *to_weight = sin(*to_weight * angle) / sin(angle);
    *to_weight = copysign(*to_weight, cosine);
}

void gb_sample_track(const gb_track *track, double time, double *values) {
    const double *times = track->times->array.data, *rows = track->values->array.data;
    size_t width = track->values->array.shape[1], count = gb_rows(track->times);
    size_t key = key_before(times, count, time), next = key + 1 < count ? key + 1 : key;
    double span = times[next] - times[key];
    double t = span > 0 && track->interpolation != GB_STEP ? fmax(time - times[key], 0) / span : 0, s = 1 - t;
    if (track->interpolation == GB_CUBIC) { // each key is (in-tangent, value, out-tangent)
        const double *from = rows + (3 * key + 1) * width, *to = rows + (3 * next + 1) * width, *arriving = to - width;
        for (size_t i = 0; i < width; i++)
            values[i] = s * s * ((1 + 2 * t) * from[i] + span * t * from[width + i]) +
                        t * t * ((1 + 2 * s) * to[i] - span * s * arriving[i]);
        return;
    }
    const double *from = rows + key * width, *to = rows + next * width;
    if (track->path == GB_PATH_ROTATION) along_arc(from, to, &s, &t);
    for (size_t i = 0; i < width; i++) values[i] = s * from[i] + t * to[i];
}

static void rotation_axes(const double quaternion[4], gb_vec3 axes[3]) {
    versor rotation = {(float)quaternion[0], (float)quaternion[1], (float)quaternion[2], (float)quaternion[3]};
    mat3 matrix;
    glm_quat_normalize(rotation);
    glm_quat_mat3(rotation, matrix);
    for (int i = 0; i < 3; i++) axes[i] = (gb_vec3){matrix[i][0], matrix[i][1], matrix[i][2]};
}

// Splits a matrix into unit axes and their scales. An axis scaled to nothing gets a direction all the same.
static void split_axes(const gb_mat4 *matrix, gb_vec3 axes[3], double scales[3]) {
    for (int i = 0; i < 3; i++) {
        scales[i] = gb_length(gb_column(matrix, i)) * (i == 0 && gb_determinant(matrix) < 0 ? -1 : 1);
        axes[i] = scales[i] != 0 ? gb_scale(gb_column(matrix, i), 1 / scales[i]) : gb_column(&GB_IDENTITY, i);
    }
    for (int i = 0; i < 3; i++)
        if (scales[i] == 0 && scales[(i + 1) % 3] * scales[(i + 2) % 3] != 0)
            axes[i] = gb_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
}

gb_mat4 gb_animated_transform(const gb_node *node, const gb_block *animation, double time) {
    const gb_track *moving = gb_find_track(node, animation, GB_PATH_TRANSLATION);
    const gb_track *turning = gb_find_track(node, animation, GB_PATH_ROTATION);
    const gb_track *scaling = gb_find_track(node, animation, GB_PATH_SCALE);
    if (!moving && !turning && !scaling) return node->transform;
    gb_vec3 axes[3];
    double scales[3], sample[4] = {0};
    split_axes(&node->transform, axes, scales);
    if (scaling) gb_sample_track(scaling, time, scales);
    if (turning) {
        gb_sample_track(turning, time, sample);
        rotation_axes(sample, axes);
    }
    if (moving) gb_sample_track(moving, time, sample);
    return gb_from_columns(gb_scale(axes[0], scales[0]), gb_scale(axes[1], scales[1]), gb_scale(axes[2], scales[2]),
                           moving ? gb_vec3_at(sample) : gb_column(&node->transform, 3));
}
