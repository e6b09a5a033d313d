// A snapshot with its settings and outputs.
#pragma once

#include "frame/output/outputs.h"
#include "scene/motion.h"

enum { GB_MAX_REQUESTS = GB_MAX_OUTPUTS + GB_BUFFER_COUNT };

// One of the table's outputs, or else a texture that a command makes.
typedef struct {
    const gb_output *output;
    gb_buffer buffer;
} gb_request;

typedef struct {
    gb_request items[GB_MAX_REQUESTS];
    size_t count;
} gb_requests;

struct gb_job {
    gb_scene *scene;
    gb_settings *settings;
    gb_snapshot snapshot;
    gb_motion motion; // empty without flow_to
    gb_requests requests;
};

// Adds a request unless it is there already. Returns its index.
size_t gb_add_request(gb_requests *requests, gb_request request);
gb_named_array gb_request_layout(gb_request request, const gb_settings *settings, const gb_optics *optics);
