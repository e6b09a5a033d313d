#include "scene/settings.h"

#include "base/error.h"
#include "scene/maxima.h"

static bool settle(gb_object *object) {
    const gb_settings *settings = (gb_settings *)object;
    if (settings->pixel_lights >= 0 && settings->pipeline != GB_FORWARD)
        return gb_fail(GB_ERROR_VALUE, "pixel_lights ranks lights in the forward pipeline; add pipeline=\"forward\"");
    return true;
}

static const gb_field fields[] = {
    {GB_FIELD(gb_settings, pipeline, CHOICE), GB_CHOICES("deferred", "forward")},
    {GB_FIELD(gb_settings, depth_prepass, CHOICE), GB_CHOICES("auto", "True", "False")},
    {GB_FIELD(gb_settings, tonemap, CHOICE), GB_CHOICES("", "neutral", "aces"), .optional = true},
    {GB_FIELD(gb_settings, gbuffer_format, CHOICE), GB_CHOICES("precise", "unity", "unity_ldr")},
    {GB_FIELD(gb_settings, pixel_lights, INTEGER), .optional = true, .initial = {-1}, .max = GB_MAX_LIGHTS},
    {GB_FIELD(gb_settings, restricted, FLAG)},
    {GB_FIELD(gb_settings, only, LIST), GB_CHOICES("node")},
    {GB_FIELD(gb_settings, background, NUMBERS), .shape = "3", .optional = true, .initial = {NAN}, .max = GB_HUGE},
    {GB_FIELD(gb_settings, background_image, OBJECT), GB_CHOICES("pixels"), .optional = true},
    {GB_FIELD(gb_settings, ssr, OBJECT), GB_CHOICES("ssr"), .optional = true},
    {GB_FIELD(gb_settings, ssao, OBJECT), GB_CHOICES("ssao"), .optional = true},
    {GB_FIELD(gb_settings, bloom, OBJECT), GB_CHOICES("bloom"), .optional = true},
    {GB_FIELD(gb_settings, fxaa, FLAG)},
    {"antialias", offsetof(gb_settings, samples), .type = GB_FIELD_INTEGER, .initial = {1}, .min = 1,
     .max = GB_MAX_SAMPLES},
    {GB_FIELD(gb_settings, exposure, NUMBERS), .initial = {1}, .max = GB_HUGE},
    {GB_FIELD(gb_settings, time, NUMBERS)},
    {GB_FIELD(gb_settings, commands, LIST), GB_CHOICES("command_buffer")},
    {GB_FIELD(gb_settings, flow_camera, OBJECT), GB_CHOICES("camera"), .optional = true},
    {GB_FIELD(gb_settings, flow_scene, OBJECT), GB_CHOICES("scene"), .optional = true},
    {GB_FIELD(gb_settings, flow_time, NUMBERS), .optional = true, .initial = {NAN}},
    {GB_FIELD(gb_settings, inspect, OBJECT), GB_CHOICES("directional_light", "point_light", "spot_light", "probe"),
     .optional = true},
    {GB_FIELD(gb_settings, profile, FLAG)},
    {GB_FIELD(gb_settings, capture, FLAG)},
    {GB_FIELD(gb_settings, hides_geometry, FLAG)},
    {GB_FIELD(gb_settings, fast_paths, FLAG), .initial = {true}},
};

const gb_class gb_settings_class = {"settings", sizeof(gb_settings), GB_FIELDS(fields), .settle = settle};
