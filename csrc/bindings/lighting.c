// Environment files, and the ranking of lights.
#include "bindings/bindings.h"

static PyObject *decode_rgbe(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *bytes;
    Py_ssize_t size, rows, columns;
    if (!PyArg_ParseTuple(arguments, "y#nn", &bytes, &size, &rows, &columns)) return NULL;
    gb_array layout;
    if (!gb_rgbe_layout(rows, columns, &layout)) return gb_py_raise();
    PyObject *image = gb_py_array(&layout);
    if (!image || gb_decode_rgbe((const uint8_t *)bytes, (size_t)size, (size_t)rows, (size_t)columns,
                                 PyArray_DATA((PyArrayObject *)image)))
        return image;
    Py_DECREF(image);
    return gb_py_raise();
}

static bool append_tier(void *list, size_t index, double pixel, double vertex, double harmonics) {
    PyObject *row = Py_BuildValue("nddd", (Py_ssize_t)index, pixel, vertex, harmonics);
    bool ok = row && PyList_Append(list, row) == 0;
    Py_XDECREF(row);
    return ok;
}

static PyObject *light_tiers(PyObject *Py_UNUSED(module), PyObject *arguments) {
    gb_object *scene, *node;
    int pixel_lights;
    double time;
    if (!PyArg_ParseTuple(arguments, "O&O&id", gb_py_object, &scene, gb_py_object, &node, &pixel_lights, &time))
        return NULL;
    PyObject *list = PyList_New(0);
    if (!list || gb_light_tiers(scene, node, pixel_lights, time, append_tier, list)) return list;
    Py_DECREF(list);
    return gb_py_raise();
}

PyMethodDef gb_py_lighting_functions[] = {
    {"decode_rgbe", decode_rgbe, METH_VARARGS, NULL},
    {"light_tiers", light_tiers, METH_VARARGS, NULL},
    {0},
};
