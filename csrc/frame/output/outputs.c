#include "frame/output/outputs.h"

#include "base/memory.h"
#include "frame/output/derived.h"
#include "frame/output/surface_points.h"
#include "passes/passes.h"
#include "scene/sdf.h"

#include <string.h>

static const char *lacks_deferred(const gb_settings *settings) {
    return settings->pipeline == GB_DEFERRED ? NULL : "pipeline=\"deferred\"";
}

static const char *lacks_ssr(const gb_settings *settings) {
    return settings->ssr ? NULL : "ssr=True";
}

static const char *lacks_ssao(const gb_settings *settings) {
    return settings->ssao ? NULL : "ssao=True";
}

static const char *lacks_flow(const gb_settings *settings) {
    return settings->flow_camera ? NULL : "flow_to=, a camera or (scene, camera)";
}

static const char *lacks_light(const gb_settings *settings) {
    return settings->inspect && settings->inspect->class != &gb_probe_class ? NULL
                                                                            : "a light: call renderer.shadow_maps";
}

static const char *lacks_probe(const gb_settings *settings) {
    return settings->inspect && settings->inspect->class == &gb_probe_class ? NULL
                                                                            : "a probe: call renderer.probe_faces";
}

static bool has_sdf(const gb_snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->item_count; i++)
        if (snapshot->items[i].geometry->base.class == &gb_sdf_class) return true;
    return false;
}

#define DEPTH GB_BIT(GB_DEPTH)
#define LABEL(buffer) (DEPTH | GB_BIT(GB_##buffer))
// The value is the same whether the pixel is covered or not.
#define EVERYWHERE(expression) .glsl = (expression), .empty = (expression)
#define STORED(buffer, channel, expression) \
    GB_BIT(GB_##buffer), EVERYWHERE(expression), .stored = {true, GB_##buffer, channel}
#define FETCH(name) "texelFetch(gb_" #name "_buffer, pixel, 0)"

const gb_output gb_outputs[] = {
    {"color", GB_UINT8, 3, STORED(COLOR, 0, FETCH(color))},
    {"hdr", GB_FLOAT32, 3, STORED(HDR, 0, FETCH(hdr))},
    {"alpha", GB_FLOAT32, 1, STORED(HDR, 3, FETCH(hdr) ".a")},
    {"depth", GB_FLOAT32, 1, DEPTH, "depth", .read = gb_read_depth},
    {"distance", GB_FLOAT32, 1, DEPTH, "gb_ray_distance(relative, depth)", .read = gb_read_distance},
    {"mask", GB_BOOL, 1, DEPTH, "1", .read = gb_read_mask},
    {"position", GB_FLOAT32, 3, DEPTH, "relative + gb_camera_position", "GB_NAN", .read = gb_read_position},
    {"local_position", GB_FLOAT32, 3, LABEL(LOCAL), FETCH(local) ".xyz", "GB_NAN",
     .parts = {GB_PART_LOCAL, .empty = NAN}},
    {"normal", GB_FLOAT32, 3, GB_GBUFFER, "stored.normal", .parts = {GB_PART_NORMAL}},
    {"view_normal", GB_FLOAT32, 3, GB_GBUFFER, "mat3(gb_view) * stored.normal", .parts = {GB_PART_VIEW_NORMAL}},
    {"opencv_normal", GB_FLOAT32, 3, GB_GBUFFER, "mat3(gb_view) * stored.normal * vec3(1, -1, -1)",
     .parts = {GB_PART_OPENCV_NORMAL}},
    {"face_normal", GB_FLOAT32, 3, LABEL(FACE), FETCH(face) ".xyz", .parts = {GB_PART_FACE}},
    {"albedo", GB_FLOAT32, 3, GB_GBUFFER, "stored.diffuse", .parts = {GB_PART_DIFFUSE}},
    {"specular", GB_FLOAT32, 3, GB_GBUFFER, "stored.specular", .parts = {GB_PART_SPECULAR}},
    {"emission", GB_FLOAT32, 3, GB_GBUFFER, "stored.emission", .parts = {GB_PART_EMISSION}},
    {"roughness", GB_FLOAT32, 1, GB_GBUFFER, "stored.roughness", .parts = {GB_PART_ROUGHNESS}},
    {"occlusion", GB_FLOAT32, 1, GB_GBUFFER, "stored.occlusion", .parts = {GB_PART_OCCLUSION}},
    {"object_id", GB_INT32, 1, STORED(OBJECT_ID, 0, FETCH(object_id) ".x")},
    {"triangle_id", GB_INT32, 1, LABEL(PRIMITIVE), "int(" FETCH(primitive) ".x)", "-1",
     .parts = {GB_PART_TRIANGLE, .empty = -1}},
    {"barycentric", GB_FLOAT32, 3, LABEL(PRIMITIVE), .read = gb_read_barycentric},
    {"flow", GB_FLOAT32, 2, LABEL(PRIMITIVE), .read = gb_read_flow, .lacks = lacks_flow},
    {"uv", GB_FLOAT32, 2, LABEL(PRIMITIVE), "uintBitsToFloat(" FETCH(primitive) ".zw)", .parts = {GB_PART_UV}},
    {"march_steps", GB_INT32, 1, LABEL(LOCAL), FETCH(local) ".w", .is_of_interest = has_sdf},
    {"rt0", GB_FLOAT32, 4, GB_GBUFFER, "vec4(stored.diffuse, stored.occlusion)", .lacks = lacks_deferred,
     .parts = {GB_PART_DIFFUSE, GB_PART_OCCLUSION}},
    {"rt1", GB_FLOAT32, 4, GB_GBUFFER, "vec4(stored.specular, 1 - stored.roughness)", .lacks = lacks_deferred,
     .parts = {GB_PART_SPECULAR, GB_PART_SMOOTHNESS}},
    {"rt2", GB_FLOAT32, 4, GB_GBUFFER, "vec4(stored.encoded_normal, 1)", .lacks = lacks_deferred,
     .parts = {GB_PART_ENCODED_NORMAL, GB_PART_ONE}},
    {"rt3", GB_FLOAT32, 4, GB_GBUFFER, "vec4(stored.emission, 1)", .lacks = lacks_deferred,
     .parts = {GB_PART_EMISSION, GB_PART_ONE}},
    {"raw_depth", GB_FLOAT32, 1, STORED(DEPTH, 0, "raw_depth")},
    {"stencil", GB_UINT8, 1, GB_GBUFFER, "stored.stencil", .lacks = lacks_deferred, .parts = {GB_PART_STENCIL}},
    {"depth_normals", GB_UINT8, 4, GB_GBUFFER, .read = gb_read_depth_normals},
    {"shadow", GB_FLOAT32, 1, STORED(SHADOW, 0, FETCH(shadow) ".x")},
    {"ambient_occlusion", GB_FLOAT32, 1, STORED(AMBIENT_OCCLUSION, 0, FETCH(ambient_occlusion) ".x"),
     .lacks = lacks_ssao},
    {"reflection", GB_FLOAT32, 4, STORED(REFLECTION, 0, FETCH(reflection)), .lacks = lacks_ssr},
    {"reflection_hit", GB_FLOAT32, 2, STORED(REFLECTION_HIT, 0, FETCH(reflection_hit) ".xy"), .lacks = lacks_ssr},
    {"indirect_specular", GB_FLOAT32, 3, GB_GBUFFER | GB_BIT(GB_INDIRECT) | GB_BIT(GB_AMBIENT_OCCLUSION),
     "gb_is_shaded(stored) ? gb_indirect_specular(gb_stored_point(stored, pixel, relative)) : vec3(0)"},
    {"shadow_maps", .needs = GB_BIT(GB_SHADOW_MAPS), .read = gb_read_shadow_maps, .lacks = lacks_light,
     .layout = gb_shadow_maps_layout},
    {"probe_faces", .needs = GB_BIT(GB_INDIRECT), .read = gb_read_probe_faces, .lacks = lacks_probe,
     .layout = gb_probe_faces_layout},
    {0},
};

_Static_assert(GB_COUNT(gb_outputs) <= GB_MAX_OUTPUTS, "raise GB_MAX_OUTPUTS");

const gb_output *gb_find_output(const char *name) {
    for (const gb_output *output = gb_outputs; output->name; output++)
        if (!strcmp(output->name, name)) return output;
    return NULL;
}

gb_array gb_output_layout(const gb_output *output, const gb_settings *settings, const gb_optics *optics) {
    if (output->layout) return output->layout(settings);
    return (gb_array){output->dtype,
                      output->channels > 1 ? 3 : 2,
                      {(size_t)optics->height, (size_t)optics->width, (size_t)output->channels}};
}
