// Renders a triangle through the C API alone, and checks its depth. `make example` builds and runs it.
#include "gbuffer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 480 }; // a new camera's size; it looks down -Z from the origin

static void check(bool ok) {
    const char *message;
    if (ok) return;
    gb_take_error(&message);
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static gb_object *make(const char *kind, const gb_assignment *fields, size_t count) {
    gb_object *object = gb_create(kind);
    check(object && gb_set(object, fields, count));
    return object;
}

static gb_object *make_scene(void) {
    float vertices[3][3] = {{-1, -1, -3}, {1, -1, -3}, {0, 1, -3}};
    int faces[1][3] = {{0, 1, 2}};
    gb_object *mesh = make("mesh",
                           (gb_assignment[]){{"vertices", {GB_ARRAY, .array = {GB_FLOAT32, 2, {3, 3}, vertices}}},
                                             {"faces", {GB_ARRAY, .array = {GB_INT32, 2, {1, 3}, faces}}}},
                           2);
    gb_object *material = make("material", (gb_assignment[]){{"roughness", {GB_NUMBER, .number = 0.3}}}, 1);
    gb_object *node = make(
        "node",
        (gb_assignment[]){{"geometry", {GB_OBJECT, .object = mesh}}, {"material", {GB_OBJECT, .object = material}}}, 2);
    gb_object *scene = make("scene", (gb_assignment[]){{"nodes", {GB_LIST, .items = &node, .count = 1}}}, 1);
    gb_release(mesh);
    gb_release(material);
    gb_release(node);
    return scene;
}

static gb_renderer *open_any_device(gb_device *device) {
    gb_renderer *renderer = NULL;
    for (int i = 0, count = gb_device_count(); i < count && !renderer; i++) {
        gb_take_error(NULL); // of the device before
        renderer = gb_renderer_open(i, device);
    }
    check(renderer);
    return renderer;
}

int main(void) {
    static unsigned char color[HEIGHT][WIDTH][3];
    static float depth[HEIGHT][WIDTH];
    gb_device device;
    gb_renderer *renderer = open_any_device(&device);
    gb_object *scene = make_scene(), *camera = make("camera", NULL, 0), *settings = make("settings", NULL, 0);
    gb_job *job = gb_job_create(scene, settings, (const char *[]){"color", "depth"}, 2);
    check(job && gb_render(renderer, job, camera, (void *[]){color, depth}, NULL, NULL));
    gb_job_destroy(job);
    gb_release(scene);
    gb_release(camera);
    gb_release(settings);
    gb_renderer_destroy(renderer);

    float middle = depth[HEIGHT / 2][WIDTH / 2];
    printf("%s: depth %g and red %d in the middle\n", device.name, middle, color[HEIGHT / 2][WIDTH / 2][0]);
    return fabsf(middle - 3) < 1e-4F && color[HEIGHT / 2][WIDTH / 2][0] > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
