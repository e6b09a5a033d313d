// NumPy arrays to and from gb_array.
#include "bindings/bindings.h"

static const int numpy_types[] = {[GB_FLOAT32] = NPY_FLOAT32, [GB_FLOAT64] = NPY_FLOAT64, [GB_INT32] = NPY_INT32,
                                  [GB_INT64] = NPY_INT64,     [GB_UINT8] = NPY_UINT8,     [GB_BOOL] = NPY_BOOL};

bool gb_py_view(PyObject *object, gb_array *view) {
    PyArrayObject *array = (PyArrayObject *)object;
    if (PyArray_Check(object) && PyArray_ISCARRAY_RO(array) && PyArray_NDIM(array) <= GB_MAX_DIMENSIONS) {
        *view = (gb_array){.ndim = PyArray_NDIM(array), .data = PyArray_DATA(array)};
        for (int i = 0; i < view->ndim; i++) view->shape[i] = (size_t)PyArray_DIM(array, i);
        for (view->dtype = 0; view->dtype <= GB_BOOL; view->dtype++)
            if (PyArray_EquivTypenums(PyArray_TYPE(array), numpy_types[view->dtype])) return true;
    }
    PyErr_SetString(PyExc_ValueError, "expected a C-contiguous NumPy array of numbers with at most four dimensions");
    return false;
}

void *gb_py_data(PyObject *object, gb_dtype dtype, size_t length, bool writable) {
    gb_array view;
    if (!gb_py_view(object, &view)) return NULL;
    PyArrayObject *array = (PyArrayObject *)object;
    if (view.dtype == dtype && (size_t)PyArray_SIZE(array) == length && (!writable || PyArray_ISWRITEABLE(array)))
        return view.data;
    PyErr_SetString(PyExc_ValueError, "an array has the wrong dtype or size, or is read-only");
    return NULL;
}

static PyObject *wrap(const gb_array *view, void *data) {
    npy_intp shape[GB_MAX_DIMENSIONS];
    for (int i = 0; i < view->ndim; i++) shape[i] = (npy_intp)view->shape[i];
    return PyArray_New(&PyArray_Type, view->ndim, shape, numpy_types[view->dtype], NULL, data, 0,
                       data ? NPY_ARRAY_CARRAY_RO : 0, NULL);
}

PyObject *gb_py_array(const gb_array *view) {
    PyObject *array = wrap(view, NULL);
    if (array && view->data) memcpy(PyArray_DATA((PyArrayObject *)array), view->data, gb_array_bytes(view));
    return array;
}

static void release_owner(PyObject *capsule) {
    gb_release(PyCapsule_GetPointer(capsule, NULL));
}

PyObject *gb_py_shared_array(const gb_array *view, const gb_object *owner) {
    PyObject *array = wrap(view, view->data);
    PyObject *capsule = array ? PyCapsule_New((void *)owner, NULL, release_owner) : NULL;
    if (capsule) gb_retain(owner);
    if (capsule && PyArray_SetBaseObject((PyArrayObject *)array, capsule) == 0) return array;
    Py_XDECREF(array);
    return NULL;
}
