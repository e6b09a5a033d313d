// Python functions that a frame calls while it is being drawn. Each takes the GIL back for as long as it runs.
#include "bindings/bindings.h"

// Python gets copies, since it may keep them.
static bool visit_copies(PyObject *function, int token, const char *step, const gb_named_array *arrays, size_t count) {
    PyObject *copies = PyTuple_New((Py_ssize_t)count), *by_name = PyDict_New();
    bool ok = copies && by_name;
    for (size_t i = 0; ok && i < count; i++) {
        PyObject *copy = gb_py_array(&arrays[i].array);
        ok = copy && PyTuple_SetItem(copies, (Py_ssize_t)i, copy) == 0 &&
             PyDict_SetItemString(by_name, arrays[i].name, copy) == 0;
    }
    PyObject *result = ok ? PyObject_CallFunction(function, "isO", token, step, by_name) : NULL;
    ok = result;
    for (size_t i = 0; ok && i < count; i++) {
        const gb_array *array = &arrays[i].array;
        const void *edited =
            gb_py_data(PyTuple_GetItem(copies, (Py_ssize_t)i), array->dtype, gb_array_length(array), false);
        if ((ok = edited)) memcpy(array->data, edited, gb_array_bytes(array));
    }
    Py_XDECREF(result);
    Py_XDECREF(by_name);
    Py_XDECREF(copies);
    return ok;
}

static bool visit(void *user, int token, const char *step, const gb_named_array *arrays, size_t count) {
    gb_py_callbacks *callbacks = user;
    PyEval_RestoreThread(callbacks->thread);
    bool ok = visit_copies(callbacks->visit, token, step, arrays, count);
    callbacks->thread = PyEval_SaveThread();
    return ok;
}

static bool timed(void *user, const char *step, double milliseconds, const char *reads, const char *writes) {
    gb_py_callbacks *callbacks = user;
    PyEval_RestoreThread(callbacks->thread);
    PyObject *result = PyObject_CallFunction(callbacks->timed, "sdss", step, milliseconds, reads, writes);
    bool ok = result;
    Py_XDECREF(result);
    callbacks->thread = PyEval_SaveThread();
    return ok;
}

gb_host gb_py_host(gb_py_callbacks *callbacks) {
    return (gb_host){callbacks, callbacks->visit == Py_None ? NULL : visit, callbacks->timed == Py_None ? NULL : timed};
}
