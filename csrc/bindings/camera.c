// Camera maths and the functions on depth arrays. Python allocates the results and checks the shapes.
#include "bindings/bindings.h"

static PyObject *look_at(PyObject *Py_UNUSED(module), PyObject *arguments) {
    double e[3], t[3], u[3], pose[16];
    if (!PyArg_ParseTuple(arguments, "(ddd)(ddd)(ddd)", e, e + 1, e + 2, t, t + 1, t + 2, u, u + 1, u + 2) ||
        !gb_look_at(e, t, u, pose))
        return gb_py_raise();
    return gb_py_array(&(gb_array){GB_FLOAT64, 2, {4, 4}, pose});
}

static PyObject *projection(PyObject *Py_UNUSED(module), PyObject *argument) {
    gb_object *camera;
    double matrix[16];
    if (!gb_py_object(argument, &camera) || !gb_camera_projection(camera, matrix)) return gb_py_raise();
    return gb_py_array(&(gb_array){GB_FLOAT64, 2, {4, 4}, matrix});
}

// The arguments (camera, input, output).
typedef struct {
    gb_object *camera;
    void *input, *output;
    size_t length; // of the input
} array_call;

static bool parse_call(PyObject *arguments, gb_dtype dtype, size_t outputs_per_input, array_call *call) {
    PyObject *input, *output;
    if (!PyArg_ParseTuple(arguments, "O&O!O", gb_py_object, &call->camera, &PyArray_Type, &input, &output))
        return false;
    call->length = (size_t)PyArray_SIZE((PyArrayObject *)input);
    call->input = gb_py_data(input, dtype, call->length, false);
    call->output = call->input ? gb_py_data(output, dtype, outputs_per_input * call->length, true) : NULL;
    return call->output;
}

static PyObject *project(PyObject *Py_UNUSED(module), PyObject *arguments) {
    array_call call;
    if (!parse_call(arguments, GB_FLOAT64, 1, &call)) return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    bool ok = gb_project(call.camera, call.input, call.length / 3, call.output);
    PyEval_RestoreThread(thread);
    return gb_py_done(ok);
}

static PyObject *linearize_depth(PyObject *Py_UNUSED(module), PyObject *arguments) {
    array_call call;
    if (!parse_call(arguments, GB_FLOAT32, 1, &call)) return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    bool ok = gb_linearize_depth(call.camera, call.input, call.length, call.output);
    PyEval_RestoreThread(thread);
    return gb_py_done(ok);
}

static PyObject *vectors_from_depth(PyObject *arguments, bool (*function)(const gb_object *, const float *, float *)) {
    array_call call;
    gb_value width, height;
    if (!parse_call(arguments, GB_FLOAT32, 3, &call) || !gb_get(call.camera, "width", &width) ||
        !gb_get(call.camera, "height", &height))
        return gb_py_raise();
    if ((double)call.length != width.number * height.number)
        return PyErr_Format(PyExc_ValueError, "depth must have the camera's size");
    PyThreadState *thread = PyEval_SaveThread();
    bool ok = function(call.camera, call.input, call.output);
    PyEval_RestoreThread(thread);
    return gb_py_done(ok);
}

static PyObject *unproject(PyObject *Py_UNUSED(module), PyObject *arguments) {
    return vectors_from_depth(arguments, gb_unproject);
}

static PyObject *normals_from_depth(PyObject *Py_UNUSED(module), PyObject *arguments) {
    return vectors_from_depth(arguments, gb_normals_from_depth);
}

// The arguments (depth, view normals, packed, depth scale, whether to encode).
static PyObject *convert_depth_normals(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *depth_array, *normal_array, *packed_array;
    double scale;
    int encoding;
    if (!PyArg_ParseTuple(arguments, "O!OOdp", &PyArray_Type, &depth_array, &normal_array, &packed_array, &scale,
                          &encoding))
        return NULL;
    size_t count = (size_t)PyArray_SIZE((PyArrayObject *)depth_array);
    float *depth = gb_py_data(depth_array, GB_FLOAT32, count, !encoding);
    float *normals = depth ? gb_py_data(normal_array, GB_FLOAT32, 3 * count, !encoding) : NULL;
    unsigned char *packed = normals ? gb_py_data(packed_array, GB_UINT8, 4 * count, encoding) : NULL;
    if (!packed) return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    if (encoding)
        gb_encode_depth_normals(depth, normals, count, scale, packed);
    else
        gb_decode_depth_normals(packed, count, scale, depth, normals);
    PyEval_RestoreThread(thread);
    Py_RETURN_NONE;
}

PyMethodDef gb_py_camera_functions[] = {
    {"look_at", look_at, METH_VARARGS, NULL},
    {"projection", projection, METH_O, NULL},
    {"project", project, METH_VARARGS, NULL},
    {"linearize_depth", linearize_depth, METH_VARARGS, NULL},
    {"unproject", unproject, METH_VARARGS, NULL},
    {"normals_from_depth", normals_from_depth, METH_VARARGS, NULL},
    {"convert_depth_normals", convert_depth_normals, METH_VARARGS, NULL},
    {0},
};
