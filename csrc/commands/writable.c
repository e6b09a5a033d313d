#include "commands/writable.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

#define AS_IS "gb_value"
#define EMISSION "vec4(gb_encode_emission(gb_value.rgb), gb_value.a)"

const gb_writable gb_user_writable = {"", GB_BUFFER_COUNT, GB_RGBA, AS_IS};

static const gb_writable writables[] = {
    {"rt0", GB_RT0, GB_RGBA, AS_IS},
    {"rt1", GB_RT1, GB_RGBA, AS_IS},
    {"rt2", GB_RT2, GB_RGBA, AS_IS},
    {"rt3", GB_RT3, GB_RGBA, EMISSION},
    {"albedo", GB_RT0, GB_RGB, AS_IS},
    {"occlusion", GB_RT0, GB_A, "gb_value.x"},
    {"specular", GB_RT1, GB_RGB, AS_IS},
    {"roughness", GB_RT1, GB_A, "1.0 - gb_value.x"},
    {"normal", GB_RT2, GB_RGB, "vec4(gb_normalize(gb_value.xyz) * 0.5 + 0.5, gb_value.a)"},
    {"emission", GB_RT3, GB_RGB, EMISSION},
    {"depth", GB_DEPTH, 0, "gb_store_depth(gb_value.x)"},
    {"raw_depth", GB_DEPTH, 0, "gb_value.x"},
    {"stencil", GB_STENCIL},
    {"object_id", GB_OBJECT_ID, GB_RGBA},
    {"shadow", GB_SHADOW, GB_RGBA, AS_IS, GB_AFTER_gbuffer},
    {"ambient_occlusion", GB_AMBIENT_OCCLUSION, GB_RGBA, AS_IS, GB_AFTER_gbuffer},
    {"hdr", GB_HDR, GB_RGB, AS_IS, GB_AFTER_lighting},
    {"alpha", GB_HDR, GB_A, "gb_value.x", GB_AFTER_lighting},
    {"reflection", GB_REFLECTION, GB_RGBA, AS_IS, GB_AFTER_reflections},
};

const gb_writable *gb_find_writable(const char *name) {
    for (size_t i = 0; i < GB_COUNT(writables); i++)
        if (!strcmp(writables[i].name, name)) return &writables[i];
    return NULL;
}

bool gb_fail_derived(const char *name) {
    static const struct {
        const char *name, *source;
    } derived[] = {
        {"color", "'hdr'"},
        {"position", "'depth'"},
        {"distance", "'depth'"},
        {"mask", "'depth'"},
        {"view_normal", "'normal'"},
        {"opencv_normal", "'normal'"},
        {"depth_normals", "'depth' and 'normal'"},
        {"indirect_specular", "'specular', 'roughness' and 'normal'"},
    };
    const char *source = "the scene's geometry";
    for (size_t i = 0; i < GB_COUNT(derived); i++)
        if (!strcmp(derived[i].name, name)) source = derived[i].source;
    return gb_fail(GB_ERROR_VALUE, "a command cannot write '%s', which is derived from %s; change that instead", name,
                   source);
}
