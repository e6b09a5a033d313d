// Meshes as a kind of geometry.
#include "base/error.h"
#include "base/memory.h"
#include "frame/draw/draw.h"
#include "frame/draw/material_inputs.h"
#include "geometry/mesh_buffers.h"
#include "gpu/gpu.h"

// The flags are the attributes that the shader reads.
static const char *const flag_names[] = {"GB_HAS_POSITION", "GB_HAS_NORMAL",  "GB_HAS_UV",  "GB_HAS_UV2",
                                         "GB_HAS_COLOR",    "GB_HAS_TANGENT", "GB_HAS_FACE"};

enum { BATCH = 3 * 2048 }; // indices

#define ATTRIBUTE(name, condition) ((unsigned)((condition) != 0) << GB_ATTRIBUTE_##name)

static gb_geometry_variant variant(const gb_frame *frame, const gb_draw_pass *pass, const gb_item *item) {
    (void)frame;
    const gb_mesh *mesh = (const gb_mesh *)item->geometry;
    const gb_material *material = item->material;
    bool evaluated = gb_evaluates_material(pass, material),
         hooked = gb_material_moves_vertices(material) || (evaluated && material->hooks_hash);
    bool shaded = hooked || pass->purpose == GB_FOR_SHADING || (pass->outputs & GB_SURFACE);
    bool textured = hooked || (evaluated && gb_texture_flags(material)), smooth = mesh->normals || mesh->smooth;
    return (gb_geometry_variant){
        ATTRIBUTE(POSITION, true) | ATTRIBUTE(NORMAL, shaded && smooth) |
        ATTRIBUTE(UV, mesh->uvs && (textured || pass->outputs & GB_BIT(GB_PRIMITIVE))) |
        ATTRIBUTE(UV2, mesh->uvs2 && textured) | ATTRIBUTE(COLOR, mesh->colors && (evaluated || hooked)) |
        ATTRIBUTE(TANGENT, mesh->tangents && smooth && (hooked || (shaded && material->textures[GB_SLOT_NORMAL]))) |
        ATTRIBUTE(FACE, hooked || (shaded && !smooth) || pass->outputs & (GB_BIT(GB_PRIMITIVE) | GB_BIT(GB_FACE)))};
}

// The rasteriser's threads only start on a flush, and then work while this thread sets up triangles. Each flush has a
// cost, so the first comes early and the later ones more seldom. Yet much more set-up than this would outgrow the
// cache.
static void draw_and_overlap(gb_frame *frame, const gb_draw_call *call) {
    gb_draw(call);
    frame->unflushed_indices += call->count;
    if (frame->unflushed_indices < (size_t)BATCH << GB_MIN(frame->flush_count, 2)) return;
    frame->unflushed_indices = 0;
    frame->flush_count++;
    gb_gpu_flush();
}

static void draw_survivors(gb_run *run, const gb_item *item, const gb_clusters *clusters, const uint32_t *indices) {
    enum { ROOM = BATCH + 3 * GB_CLUSTER_SIZE + 1 };
    const gb_view *view = run->pass->view;
    gb_mat4 model = gb_rebase(&item->world, item->geometry->pivot, view->eye);
    gb_culler culler = gb_make_culler(&view->optics, &view->to_clip, &model,
                                      (run->state.cull == GB_CULL_BACK) - (run->state.cull == GB_CULL_FRONT));
    gb_draw_call *call = &run->call;
    for (size_t cluster = 0; cluster < clusters->count;) {
        call->indices = gb_stream(ROOM * sizeof *indices);
        if (!call->indices.data) return;
        call->count = gb_cull_clusters(&culler, clusters, indices, &cluster, call->indices.data, BATCH);
        gb_stream_shrink(&call->indices, call->count * sizeof *indices);
        draw_and_overlap(run->frame, call);
    }
}

static void draw(gb_run *run) {
    const gb_mesh *mesh = (const gb_mesh *)run->items[0]->geometry;
    gb_mesh_buffers *buffers = gb_buffers_of_mesh(run->frame->renderer, mesh);
    gb_vertex_set *set = buffers ? gb_vertex_set_of(buffers, mesh, run->flags) : NULL;
    if (!set) return;
    for (int i = 0; i < GB_ATTRIBUTE_COUNT; i++)
        if (run->flags & 1U << i) run->call.attributes[i] = set->attributes[i];
    if (gb_takes_cpu_paths(run->frame) && !gb_material_moves_vertices(run->items[0]->material)) {
        if (!buffers->clusters.count && !gb_make_clusters(mesh, buffers->order, &buffers->clusters)) return;
        run->call.instance_count = 1;
        for (size_t i = 0; i < run->count; i++, run->call.first_instance++)
            draw_survivors(run, run->items[i], &buffers->clusters, set->layout.indices);
        return;
    }
    run->call.count = 3 * mesh->geometry.primitive_count;
    if (!set->indices.buffer) set->indices = gb_buffer_create(set->layout.indices, run->call.count * sizeof(uint32_t));
    run->call.indices = set->indices;
    gb_draw(&run->call);
}

const gb_geometry_kind gb_mesh_kind = {
    &gb_mesh_class, "geometry/mesh.vert", "geometry/mesh.frag", flag_names, variant, draw};
