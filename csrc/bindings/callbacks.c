// Python functions that a frame calls while it is being drawn. Each takes the GIL back for as long as it runs.
#include "bindings/bindings.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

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

// `import` and the wrappers in `signal` may be Python code, and running any would run the pending handlers.
static bool ctrl_c_has_default_handler(void) {
    PyObject *module = PyDict_GetItemString(PyImport_GetModuleDict(), "_signal");
    PyObject *handler = module ? PyObject_CallMethod(module, "getsignal", "i", SIGINT) : NULL;
    PyObject *usual = handler ? PyObject_GetAttrString(module, "default_int_handler") : NULL;
    bool is_default = usual && handler == usual;
    Py_XDECREF(usual);
    Py_XDECREF(handler);
    PyErr_Clear();
    return is_default;
}

// A handler of the user's own waits for the end of the call, so that it may use the renderer. Only the main thread gets
// signals, and a daemon thread must not wait for the GIL here: exit waits for this thread.
static bool gives_up(void *user) {
    gb_py_callbacks *callbacks = user;
    if (syscall(SYS_gettid) != getpid()) return false;
    PyEval_RestoreThread(callbacks->thread);
    callbacks->was_interrupted = !PyErr_Occurred() && ctrl_c_has_default_handler() && PyOS_InterruptOccurred();
    callbacks->thread = PyEval_SaveThread();
    return callbacks->was_interrupted;
}

gb_host gb_py_host(gb_py_callbacks *callbacks) {
    return (gb_host){callbacks, callbacks->visit == Py_None ? NULL : visit, callbacks->timed == Py_None ? NULL : timed,
                     gives_up};
}
