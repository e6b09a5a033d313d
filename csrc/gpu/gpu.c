#include "gpu/gpu.h"

#include "base/error.h"
#include "gpu/audit.h"
#include "gpu/placement.h"
#include "gpu/state.h"
#include "gpu/worker.h"

enum { IDLE_PROGRAMS = 96 };

_Thread_local gb_gpu_state gb_gpu;

bool gb_gpu_open(int index, gb_device *device) {
    gb_placement_mark_new_threads(true);
    bool has_context = gb_context_open(&gb_gpu.context, index, device);
    gb_placement_mark_new_threads(false);
    if (!has_context) return false;
    gb_gpu.is_audited = gb_audit_is_on();
    if (gb_gpu.is_audited) gb_audit_listen();
    gb_gpu.is_open = true;
    gb_gpu.is_software = device->is_software;
    gb_gpu.programs.budget = IDLE_PROGRAMS;
    glGetIntegerv(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT, &gb_gpu.block_alignment);
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &gb_gpu.max_texels);
    glGetIntegerv(GL_MAX_TEXTURE_IMAGE_UNITS, &gb_gpu.max_texture_units);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    gb_drawing_start();
    return gb_gpu_check("starting");
}

// Destroying the context frees its remaining GL objects.
void gb_gpu_close(void) {
    if (gb_gpu.is_open) {
        gb_cache_clear(&gb_gpu.programs);
        gb_pool_recycle(true);
        gb_stream_recycle(true);
    }
    gb_context_close(&gb_gpu.context);
}

bool gb_gpu_is_software(void) {
    return gb_gpu.is_software;
}

bool gb_gpu_check(const char *doing) {
    for (GLenum error; !gb_gpu.is_lost && (error = glGetError()) != GL_NO_ERROR;) {
        gb_gpu.is_lost = error == GL_CONTEXT_LOST;
        if (error == GL_OUT_OF_MEMORY)
            gb_fail(GB_ERROR_MEMORY, "the device ran out of memory (%s); try a smaller image or fewer outputs", doing);
        else if (!gb_gpu.is_lost)
            gb_fail(GB_ERROR_DEVICE, "the driver reported OpenGL error 0x%X (%s)", error, doing);
    }
    gb_gpu.is_lost = gb_gpu.is_lost || glGetGraphicsResetStatus() != GL_NO_ERROR;
    if (gb_gpu.is_lost)
        gb_fail(GB_ERROR_DEVICE, "the device was reset and this renderer's context is lost; make a new gb.Renderer");
    gb_worker_heed_host();
    return !gb_failed();
}

void gb_gpu_flush(void) {
    gb_placement_make_room();
    glFlush();
}

void gb_gpu_finish(void) {
    gb_placement_spread();
    glMemoryBarrier(GL_ALL_BARRIER_BITS); // a fragment shader's image stores may be read next
    glFinish();
}

void gb_gpu_end_render(void) {
    gb_placement_spread();
    glFinish();
    gb_placement_end();
    gb_pool_recycle(gb_failed());
    gb_stream_recycle(false);
    gb_cache_sweep(&gb_gpu.programs);
}
