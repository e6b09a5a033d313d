// Blurring arrays.
#include "bindings/bindings.h"

static PyObject *blur(PyObject *Py_UNUSED(module), PyObject *arguments) {
    gb_renderer *renderer;
    PyObject *image, *result;
    double sigma;
    const char *method;
    gb_array view;
    if (!PyArg_ParseTuple(arguments, "O&OOds", gb_py_renderer, &renderer, &image, &result, &sigma, &method) ||
        !gb_py_view(image, &view))
        return NULL;
    void *destination = gb_py_data(result, view.dtype, gb_array_length(&view), true);
    if (!destination) return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    bool ok = gb_blur_array(renderer, &view, sigma, method, destination);
    PyEval_RestoreThread(thread);
    return gb_py_done(ok);
}

PyMethodDef gb_py_blur_functions[] = {{"blur", blur, METH_VARARGS, NULL}, {0}};
