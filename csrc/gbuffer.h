// The C API of gbuffer.
//
// A scene is a graph of reference-counted objects whose fields are set by name; the kinds and fields are those of the
// Python classes. A job is a snapshot of a scene with settings and a list of outputs. A renderer draws a job from a
// camera into memory that the caller owns.
//
// A function that fails returns false or NULL and leaves an error for gb_take_error on the calling thread. Calls that
// edit objects, or take a snapshot of them, must not overlap. gb_render may overlap with anything.
#ifndef GBUFFER_H
#define GBUFFER_H

#include <stdbool.h>
#include <stddef.h>

// ---- Errors ----

typedef enum {
    GB_OK,
    GB_ERROR_VALUE,
    GB_ERROR_TYPE,
    GB_ERROR_MEMORY,
    GB_ERROR_DEVICE,
    GB_ERROR_SHADER,
    GB_ERROR_STATE, // a renderer that is closed or already rendering on this thread
    GB_ERROR_HOST,  // the host's callback returned false, or it gave up
} gb_status;

// Returns and clears this thread's error. The message lasts until the thread's next call.
gb_status gb_take_error(const char **message);

// ---- Arrays and values ----

typedef enum { GB_FLOAT32, GB_FLOAT64, GB_INT32, GB_INT64, GB_UINT8, GB_BOOL } gb_dtype;

enum { GB_MAX_DIMENSIONS = 4 };

// A view of C-contiguous memory. It owns nothing.
typedef struct {
    gb_dtype dtype;
    int ndim;
    size_t shape[GB_MAX_DIMENSIONS];
    void *data;
} gb_array;

size_t gb_array_length(const gb_array *array);
size_t gb_array_bytes(const gb_array *array);

typedef struct gb_object gb_object;

typedef enum { GB_NONE, GB_FLAG, GB_INTEGER, GB_NUMBER, GB_TEXT, GB_ARRAY, GB_OBJECT, GB_LIST } gb_value_type;

typedef struct {
    gb_value_type type;
    double number; // GB_FLAG, GB_INTEGER and GB_NUMBER
    const char *text;
    gb_array array;
    gb_object *object; // GB_OBJECT; from gb_get also whatever owns `array`, if it can outlive the next edit
    gb_object *const *items;
    size_t count;
} gb_value;

typedef struct {
    const char *field;
    gb_value value;
} gb_assignment;

// ---- Objects ----

// Makes an object of a kind ("mesh", "material", "node", "scene", "camera", "settings", ...) with default fields.
gb_object *gb_create(const char *kind);
// Makes an object with the same field values.
gb_object *gb_clone(const gb_object *object);
gb_object *gb_retain(const gb_object *object);
void gb_release(const gb_object *object);

// Copies values into fields: all of them, or none if one is bad or they disagree with each other.
bool gb_set(gb_object *object, const gb_assignment *assignments, size_t count);
bool gb_get(const gb_object *object, const char *field, gb_value *value);
// Adds to the end of a list field.
bool gb_append(gb_object *object, const char *field, gb_object *item);
// The name of an object's index-th field, or NULL past the last.
const char *gb_field_name(const gb_object *object, size_t index);

// ---- Scenes ----

// Writes a row-major 4×4 matrix.
bool gb_node_world_transform(const gb_object *node, double matrix[16]);
// Writes the lowest and highest corner of everything visible; zeros if there is nothing.
bool gb_scene_bounds(gb_object *scene, double time, double corners[6]);
// Tells how each light that is on is shared among the forward tiers of a node, with its index among the scene's lights.
// `tell` returns false to stop.
bool gb_light_tiers(gb_object *scene, gb_object *node, int pixel_lights, double time,
                    bool (*tell)(void *user, size_t index, double pixel, double vertex, double harmonics), void *user);

// The (rows, columns, 4) floats of a Radiance .hdr picture, with no data. It fails if the picture is too large.
bool gb_rgbe_layout(ptrdiff_t rows, ptrdiff_t columns, gb_array *image);
// Decodes its flat or run-length scanlines, with an alpha of 1.
bool gb_decode_rgbe(const unsigned char *bytes, size_t size, size_t rows, size_t columns, float *rgba);

// ---- Cameras and depth; none of these needs a driver ----

// Writes the camera-to-world matrix of an eye that looks at a target.
bool gb_look_at(const double eye[3], const double target[3], const double up[3], double pose[16]);
// Writes the reversed-Z projection matrix.
bool gb_camera_projection(const gb_object *camera, double matrix[16]);
// World points to (column, row, depth).
bool gb_project(const gb_object *camera, const double *points, size_t count, double *projected);

// Each of these takes images of the camera's size.
bool gb_unproject(const gb_object *camera, const float *depth, float *positions);
bool gb_normals_from_depth(const gb_object *camera, const float *depth, float *normals);

bool gb_linearize_depth(const gb_object *camera, const float *raw_depth, size_t count, float *depth);
void gb_encode_depth_normals(const float *depth, const float *view_normals, size_t count, double depth_scale,
                             unsigned char *packed);
void gb_decode_depth_normals(const unsigned char *packed, size_t count, double depth_scale, float *depth,
                             float *view_normals);

// ---- Devices ----

enum { GB_MAX_DEVICES = 64 };

typedef struct {
    int index;
    int cuda_index; // -1 if CUDA does not know the device
    bool is_software;
    char name[128];
    char version[128];
    char problem[256]; // empty if the device works
} gb_device;

// How many devices EGL lists, working or not; -1 if EGL itself is missing.
int gb_device_count(void);
// What EGL says of a device without starting its driver: `is_software` and, if asked for, `cuda_index`.
bool gb_device_peek(int index, bool ask_cuda, gb_device *device);

// ---- Rendering ----

typedef struct gb_renderer gb_renderer;
typedef struct gb_job gb_job;

// Opens a device and fills in `device`, with its `problem` on failure.
gb_renderer *gb_renderer_open(int index, gb_device *device);
// Waits for a render in progress, then frees the device. Later renders fail.
bool gb_renderer_close(gb_renderer *renderer);
void gb_renderer_destroy(gb_renderer *renderer);
// For the end of the process: waits for the renders that are running and the renderers that are closing, and lets no
// other start. The driver's exit handlers would otherwise pull its state from under them.
void gb_halt_renderers(void);

// Takes the snapshot. `outputs` NULL asks for every buffer that the settings produce.
gb_job *gb_job_create(gb_object *scene, gb_object *settings, const char *const *outputs, size_t output_count);
void gb_job_destroy(gb_job *job);

typedef struct {
    const char *name;
    gb_array array;
} gb_named_array;

size_t gb_job_output_count(const gb_job *job);
// The name, type and shape of an output as a camera would see it, with no data.
bool gb_job_output(const gb_job *job, const gb_object *camera, size_t index, gb_named_array *output);

// How a frame calls back. All run on the thread that called gb_render, and any may be NULL.
typedef struct {
    void *user;
    // Shows buffers mid-frame to the function that `token` stands for, which may change them in place.
    bool (*visit)(void *user, int token, const char *step, const gb_named_array *arrays, size_t count);
    // With the `profile` setting, reports each step. Buffer names are separated by spaces.
    bool (*timed)(void *user, const char *step, double milliseconds, const char *reads, const char *writes);
    // Asked ten times a second while the frame goes on. True makes it fail after its current step.
    bool (*gives_up)(void *user);
} gb_host;

typedef struct {
    double near, far;   // the planes that were used
    double depth_scale; // what `depth_normals` divides depth by
} gb_frame_facts;

// Draws one frame. `destinations` has one pointer for each output. The camera must not be edited meanwhile.
bool gb_render(gb_renderer *renderer, const gb_job *job, const gb_object *camera, void *const *destinations,
               const gb_host *host, gb_frame_facts *facts);

enum { GB_MAX_VIEWS_AT_ONCE = 32 };

typedef struct {
    const gb_object *camera;
    void *const *destinations;
    gb_frame_facts facts; // filled in
} gb_view_order;

// Draws the first few views, overlapping their work, with the same results as gb_render. It starts none after about a
// tenth of a second, so that the caller stays responsive. Returns how many it drew; 0 on failure.
size_t gb_render_some(gb_renderer *renderer, const gb_job *job, gb_view_order *views, size_t count,
                      const gb_host *host);

// Blurs an (H, W) or (H, W, 1 to 4) array of float32 or uint8 into `result`, which has the same layout. `sigma` is in
// pixels, and `method` is "gaussian", "box", "mip" or "kawase".
bool gb_blur_array(gb_renderer *renderer, const gb_array *image, double sigma, const char *method, void *result);

#endif
