// Users' own work inside a frame.
#pragma once

#include "scene/blur_method.h"
#include "scene/node.h"
#include "scene/shader.h"

typedef enum { GB_DRAW, GB_BLIT, GB_BLUR, GB_EDIT } gb_operation;

typedef struct {
    char items[GB_MAX_PORTS][GB_MAX_PORT_NAME];
    int count;
} gb_names;

typedef struct {
    gb_object base;
    int operation;                       // gb_operation
    gb_block *source_text, *target_text; // names, separated by spaces
    gb_node *node;
    gb_shader *shader;
    int id; // -1 for one that the scene does not use
    double scale, sigma;
    int method; // gb_blur_method
    bool mipmaps, own_depth;
    int depth_test, stencil_test, cull, blend;    // as in gb_draw_state
    int depth_write, stencil, stencil_write_mask; // -1 where the command's kind decides
    int stencil_read_mask;

    gb_names sources, targets;
} gb_command;

#define GB_EVENT_STAGES(X) X(gbuffer) X(lighting) X(opaque) X(skybox) X(reflections) X(transparent) X(effects)
#define GB_EVENT_PAIR(stage) GB_BEFORE_##stage, GB_AFTER_##stage,
typedef enum { GB_EVENT_STAGES(GB_EVENT_PAIR) GB_EVENT_COUNT } gb_event;

extern const char *const gb_event_names[];

typedef struct {
    gb_object base;
    int event; // gb_event
    gb_list commands;
} gb_command_buffer;

extern const gb_class gb_command_class, gb_command_buffer_class;
