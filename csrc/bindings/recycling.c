// Output arrays whose memory serves again once NumPy has let go of it. The C library would hand it back to the system,
// and faulting it in anew can take a fifth of a frame. NumPy calls all of this with the GIL held.
#include "bindings/bindings.h"

// NumPy gives larger arrays huge pages, which fault seldom.
enum { LEAST_BYTES = 64 << 10, MOST_BYTES = 4 << 20, KEPT_BYTES = 64 << 20, SLOTS = 64 };

typedef struct {
    void *memory;
    size_t size;
} block;

static block kept[SLOTS]; // oldest first
static size_t kept_count, kept_bytes;
static PyDataMemAllocator numpy_allocator;
static PyDataMem_Handler handler = {"gbuffer", 1};
static PyObject *handler_capsule;

static block take(size_t index) {
    block taken = kept[index];
    memmove(kept + index, kept + index + 1, (--kept_count - index) * sizeof *kept);
    kept_bytes -= taken.size;
    return taken;
}

static void *allocate(void *context, size_t size) {
    for (size_t i = kept_count; i-- > 0;)
        if (kept[i].size == size) return take(i).memory;
    return numpy_allocator.malloc(context, size);
}

static void release(void *context, void *memory, size_t size) {
    if (size < LEAST_BYTES || size > MOST_BYTES) {
        numpy_allocator.free(context, memory, size);
        return;
    }
    while (kept_count == SLOTS || kept_bytes + size > KEPT_BYTES) {
        block oldest = take(0);
        numpy_allocator.free(context, oldest.memory, oldest.size);
    }
    kept[kept_count++] = (block){memory, size};
    kept_bytes += size;
}

static bool make_handler(void) {
    const PyDataMem_Handler *standard = PyCapsule_GetPointer(PyDataMem_DefaultHandler, "mem_handler");
    if (!standard) return false;
    handler.allocator = numpy_allocator = standard->allocator;
    handler.allocator.malloc = allocate;
    handler.allocator.free = release;
    return (handler_capsule = PyCapsule_New(&handler, "mem_handler", NULL));
}

PyObject *gb_py_recycled_array(const gb_array *layout) {
    PyObject *before = handler_capsule || make_handler() ? PyDataMem_SetHandler(handler_capsule) : NULL;
    if (!before) return NULL;
    PyObject *array = gb_py_array(layout), *ours = PyDataMem_SetHandler(before);
    if (!ours) Py_CLEAR(array);
    Py_XDECREF(ours);
    Py_DECREF(before);
    return array;
}
