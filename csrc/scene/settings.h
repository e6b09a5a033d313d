// How a frame is rendered.
#pragma once

#include "scene/camera.h"
#include "scene/effects.h"
#include "scene/scene.h"

typedef enum { GB_DEFERRED, GB_FORWARD } gb_pipeline;
typedef enum { GB_PREPASS_AUTO, GB_PREPASS_ON, GB_PREPASS_OFF } gb_prepass;
typedef enum { GB_TONEMAP_NONE, GB_TONEMAP_NEUTRAL, GB_TONEMAP_ACES } gb_tonemap;
typedef enum { GB_FORMAT_PRECISE, GB_FORMAT_UNITY, GB_FORMAT_UNITY_LDR } gb_gbuffer_format;

typedef struct {
    gb_object base;
    int pipeline, depth_prepass, tonemap, gbuffer_format; // the enums above
    int pixel_lights;                                     // -1 for all
    bool restricted;                                      // draw just the nodes in `only`
    gb_list only;
    gb_vec3 background; // x is NaN for the scene's
    gb_pixels *background_image;
    gb_ssr *ssr;
    gb_ssao *ssao;
    gb_bloom *bloom;
    bool fxaa;
    int samples;
    double exposure, time;
    gb_list commands;
    gb_camera *flow_camera;
    gb_scene *flow_scene;
    double flow_time;   // NaN for the frame's own
    gb_object *inspect; // the light or probe whose maps the outputs `shadow_maps` and `probe_faces` are
    bool profile, capture;
    bool hides_geometry;   // the scene's objects only cast shadows and show in probes; commands fill the G-buffer
    bool fast_paths;       // off, it draws the plain way, for tests that compare the two
    double picture_height; // what effects take as the picture's height in pixels, where that is not the view's; or 0
} gb_settings;

static inline double gb_picture_height(const gb_settings *settings, int view_height) {
    return settings->picture_height > 0 ? settings->picture_height : view_height;
}

extern const gb_class gb_settings_class;
