// Environment files, and the ranking of lights.
#include "bindings/bindings.h"
#include "scene/maxima.h"
#include "scene/rgbe.h"
#include "scene/tiers.h"

static PyObject *decode_rgbe(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *bytes;
    Py_ssize_t size, rows, columns;
    if (!PyArg_ParseTuple(arguments, "y#nn", &bytes, &size, &rows, &columns)) return NULL;
    if (rows < 1 || columns < 1 || rows > GB_MAX_IMAGE_SIDE || columns > GB_MAX_IMAGE_SIDE ||
        rows * columns > GB_MAX_IMAGE_PIXELS)
        return PyErr_Format(PyExc_ValueError, "it has %zd by %zd pixels; the limits are 1 to %d a side and %d in all",
                            columns, rows, GB_MAX_IMAGE_SIDE, GB_MAX_IMAGE_PIXELS);
    PyObject *image = gb_py_array(&(gb_array){GB_FLOAT32, 3, {(size_t)rows, (size_t)columns, 4}});
    if (!image || gb_decode_rgbe((const uint8_t *)bytes, (size_t)size, (size_t)rows, (size_t)columns,
                                 PyArray_DATA((PyArrayObject *)image)))
        return image;
    Py_DECREF(image);
    return gb_py_raise();
}

static bool append_tier(void *list, size_t index, const gb_light_tier *tier) {
    PyObject *row = Py_BuildValue("nddd", (Py_ssize_t)index, tier->pixel, tier->vertex, tier->harmonics);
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
