// Questions about scenes, and edits of many nodes at once.
#include "bindings/bindings.h"

static PyObject *world_transform(PyObject *Py_UNUSED(module), PyObject *argument) {
    gb_object *node;
    double matrix[16];
    if (!gb_py_object(argument, &node) || !gb_node_world_transform(node, matrix)) return gb_py_raise();
    return gb_py_array(&(gb_array){GB_FLOAT64, 2, {4, 4}, matrix});
}

static PyObject *scene_bounds(PyObject *Py_UNUSED(module), PyObject *arguments) {
    gb_object *scene;
    double time, corners[6];
    if (!PyArg_ParseTuple(arguments, "O&d", gb_py_object, &scene, &time) || !gb_scene_bounds(scene, time, corners))
        return gb_py_raise();
    return gb_py_array(&(gb_array){GB_FLOAT64, 2, {2, 3}, corners});
}

static bool set_transform(gb_object *node, double *matrix) {
    return gb_set(node, &(gb_assignment){"transform", {.type = GB_ARRAY, .array = {GB_FLOAT64, 2, {4, 4}, matrix}}}, 1);
}

static PyObject *set_transforms(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *nodes, *array;
    if (!PyArg_ParseTuple(arguments, "O!O", &PyTuple_Type, &nodes, &array)) return NULL;
    Py_ssize_t count = PyTuple_Size(nodes);
    double *matrices = gb_py_data(array, GB_FLOAT64, 16 * (size_t)count, false);
    gb_object *node, *trial = matrices ? gb_create("node") : NULL;
    bool ok = trial;
    // Everything is tried on a spare node first, so that a bad matrix changes nothing.
    for (Py_ssize_t i = 0; ok && i < count; i++)
        ok = gb_py_object(PyTuple_GetItem(nodes, i), &node) && set_transform(trial, matrices + 16 * i);
    for (Py_ssize_t i = 0; ok && i < count; i++)
        ok = gb_py_object(PyTuple_GetItem(nodes, i), &node) && set_transform(node, matrices + 16 * i);
    gb_release(trial);
    return gb_py_done(ok);
}

PyMethodDef gb_py_scene_functions[] = {
    {"world_transform", world_transform, METH_O, NULL},
    {"scene_bounds", scene_bounds, METH_VARARGS, NULL},
    {"set_transforms", set_transforms, METH_VARARGS, NULL},
    {0},
};
