#include "frame/view.h"

#include <cglm/mat4.h>

typedef struct {
    mat4 view, view_inverse, projection, projection_inverse, relative_to_clip;
    vec4 ray_center, ray_across, ray_down, depth_terms;
    float camera_position[3], orthographic;
    float camera_forward[3], pixel_size;
    float resolution[2], planes[2];
} view_block;

gb_view gb_make_view(const gb_optics *optics) {
    gb_view view = {*optics, gb_eye(optics)};
    gb_mat4 turn = gb_rebase(&optics->pose, (gb_vec3){0}, view.eye);
    gb_mat4 unturn = gb_affine_inverse(&turn), projection = gb_optics_projection(optics);
    view.to_clip = gb_multiply(&projection, &unturn);
    return view;
}

void gb_upload_view(gb_view *view) {
    const gb_optics *optics = &view->optics;
    gb_mat4 world_to_view = gb_affine_inverse(&optics->pose), projection = gb_optics_projection(optics);
    gb_depth_terms terms = gb_optics_depth_terms(optics);
    gb_rays rays = gb_optics_rays(optics);
    view_block block = {
        .depth_terms = {(float)terms.a, (float)terms.b, (float)terms.c, (float)terms.d},
        .orthographic = optics->is_orthographic,
        .pixel_size = (float)(1 / fmin(optics->fx, optics->fy)),
        .resolution = {(float)optics->width, (float)optics->height},
        .planes = {(float)optics->near, (float)optics->far},
    };
    gb_store_matrix(&world_to_view, *block.view);
    gb_store_matrix(&optics->pose, *block.view_inverse);
    gb_store_matrix(&projection, *block.projection);
    gb_store_matrix(&view->to_clip, *block.relative_to_clip);
    glm_mat4_inv(block.projection, block.projection_inverse);
    gb_vec3 to_center =
        gb_add(gb_scale(rays.across, (optics->width - 1) / 2.0), gb_scale(rays.down, (optics->height - 1) / 2.0));
    gb_store3(gb_add(rays.first, to_center), block.ray_center);
    gb_store3(rays.across, block.ray_across);
    gb_store3(rays.down, block.ray_down);
    gb_store3(view->eye, block.camera_position);
    gb_store3(rays.forward, block.camera_forward);
    view->block = gb_stream_copy(&block, sizeof block);
}

// Whether some of the box has w_weight × clip.w + sign × clip[row] at or above 0.
static bool reaches(const gb_view *view, gb_box box, gb_vec3 center, double w_weight, int row, double sign) {
    const gb_mat4 *m = &view->to_clip;
    gb_vec3 normal = gb_add(gb_scale(gb_row(m, 3), w_weight), gb_scale(gb_row(m, row), sign));
    return gb_dot(normal, center) + w_weight * m->m[3][3] + sign * m->m[row][3] + gb_box_reach(box, normal) * 1.0001 >=
           0;
}

bool gb_view_may_see(const gb_view *view, gb_box box, double margin, bool keep_near) {
    gb_vec3 center = gb_sub(gb_box_center(box), view->eye);
    double wide = 1 + 2 * margin / view->optics.width, high = 1 + 2 * margin / view->optics.height;
    return reaches(view, box, center, wide, 0, 1) && reaches(view, box, center, wide, 0, -1) &&
           reaches(view, box, center, high, 1, 1) && reaches(view, box, center, high, 1, -1) &&
           reaches(view, box, center, 0, 2, 1) && (keep_near || reaches(view, box, center, 1.0001, 2, -1));
}
