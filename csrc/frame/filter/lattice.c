#include "frame/filter/lattice.h"

#include "base/memory.h"
#include "frame/kernel.h"

int gb_lattice_stride(const gb_frame *frame, int cells) {
    return (GB_MIN(frame->view.optics.width, frame->view.optics.height) + cells - 1) / cells;
}

// Each cell stands for the pixel in its middle, which must be in the picture.
static int cells_along(int pixels, int stride) {
    return (pixels - stride / 2 + stride - 1) / stride;
}

gb_lattice gb_make_lattice(const gb_frame *frame, int stride) {
    const gb_optics *optics = &frame->view.optics;
    return (gb_lattice){stride, cells_along(optics->width, stride), cells_along(optics->height, stride)};
}

void gb_lattice_borrow(gb_lattice *lattice, gb_format format) {
    lattice->values = gb_image_borrow((gb_image_desc){format, lattice->width, lattice->height});
    lattice->guides = gb_image_borrow((gb_image_desc){GB_RGBA32F, lattice->width, lattice->height});
}

void gb_lattice_return(const gb_lattice *lattice) {
    gb_image_return(lattice->values);
    gb_image_return(lattice->guides);
}

static gb_image *smooth_along(gb_frame *frame, const gb_lattice *lattice, const gb_image *source, int x, int y) {
    gb_image *result = source ? gb_image_borrow(source->desc) : NULL;
    gb_run_kernel(frame, &(gb_kernel){"passes/lattice_smooth.comp",
                                      {source && source->desc.format == GB_R32F ? "#define GB_ONE_CHANNEL" : NULL},
                                      .width = lattice->width,
                                      .height = lattice->height,
                                      .bindings = {GB_LATTICE_BINDING(lattice),
                                                   {"gb_axis", .numbers = {x, y}},
                                                   {"gb_values", source},
                                                   {"gb_guides", lattice->guides},
                                                   {"gb_destination", result}}});
    return result;
}

gb_image *gb_lattice_smooth(gb_frame *frame, const gb_lattice *lattice) {
    gb_image *rows = smooth_along(frame, lattice, lattice->values, 1, 0);
    gb_image *both = smooth_along(frame, lattice, rows, 0, 1);
    gb_image_return(rows);
    return both;
}
