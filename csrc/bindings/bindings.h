// What the binding files share.
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#define NPY_TARGET_VERSION NPY_1_22_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL gb_numpy_api
#ifndef GB_IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

#include "gbuffer.h"

// Turns this thread's error into a Python exception. Returns NULL.
PyObject *gb_py_raise(void);
// None, or the exception.
PyObject *gb_py_done(bool ok);

// Views a C-contiguous array of one of our dtypes.
bool gb_py_view(PyObject *object, gb_array *view);
// The data of an array that must have that dtype and that many elements; NULL with an exception otherwise.
void *gb_py_data(PyObject *object, gb_dtype dtype, size_t length, bool writable);
// A new array with a view's layout, and a copy of its data if it has any.
PyObject *gb_py_array(const gb_array *view);
// A new array with that layout, and undefined contents.
PyObject *gb_py_recycled_array(const gb_array *layout);
// A read-only array over memory that `owner` keeps alive.
PyObject *gb_py_shared_array(const gb_array *view, const gb_object *owner);

// "O&" converters: to the gb_object * of a Handle, and the gb_renderer * of a capsule.
int gb_py_object(PyObject *object, void *result);
int gb_py_renderer(PyObject *object, void *result);

typedef struct {
    PyObject *visit, *timed; // functions, or None
    PyThreadState *thread;   // saved while the GIL is released
    bool was_interrupted;    // a Ctrl-C was taken from Python, and is owed to it
} gb_py_callbacks;

gb_host gb_py_host(gb_py_callbacks *callbacks);

extern PyType_Spec gb_py_handle_spec;
extern PyMethodDef gb_py_scene_functions[], gb_py_camera_functions[], gb_py_render_functions[];
extern PyMethodDef gb_py_blur_functions[], gb_py_lighting_functions[];
