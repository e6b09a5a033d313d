// Devices, renderers and jobs. Renderers and jobs are capsules.
#include "bindings/bindings.h"

static const char RENDERER[] = "gbuffer.renderer", JOB[] = "gbuffer.job";

int gb_py_renderer(PyObject *object, void *result) {
    return (*(gb_renderer **)result = PyCapsule_GetPointer(object, RENDERER)) != NULL;
}

static int as_job(PyObject *object, void *result) {
    return (*(gb_job **)result = PyCapsule_GetPointer(object, JOB)) != NULL;
}

static PyObject *describe(const gb_device *device) {
    return Py_BuildValue("{sssssisisOsz}", "name", device->name, "version", device->version, "index", device->index,
                         "cuda_index", device->cuda_index, "is_software", device->is_software ? Py_True : Py_False,
                         "problem", device->problem[0] ? device->problem : NULL);
}

static PyObject *peek_devices(PyObject *Py_UNUSED(module), PyObject *ask_cuda) {
    int count = gb_device_count();
    PyObject *list = count < 0 ? gb_py_raise() : PyList_New(count);
    for (int i = 0; list && i < count; i++) {
        gb_device device;
        PyObject *entry = gb_device_peek(i, ask_cuda == Py_True, &device) ? describe(&device) : gb_py_raise();
        if (!entry || PyList_SetItem(list, i, entry) < 0) Py_CLEAR(list);
    }
    return list;
}

// No render can be in progress, since each holds the capsule.
static void destroy_renderer(PyObject *capsule) {
    gb_renderer_destroy(PyCapsule_GetPointer(capsule, RENDERER));
}

// Returns (renderer, device), with None for the renderer if the device has a problem.
static PyObject *open_renderer(PyObject *Py_UNUSED(module), PyObject *argument) {
    int index;
    gb_device device;
    if (!PyArg_Parse(argument, "i", &index)) return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    gb_renderer *renderer = gb_renderer_open(index, &device);
    PyEval_RestoreThread(thread);
    if (!renderer && !device.problem[0]) return gb_py_raise();
    gb_take_error(NULL);
    PyObject *capsule = renderer ? PyCapsule_New(renderer, RENDERER, destroy_renderer) : Py_NewRef(Py_None);
    if (capsule) return Py_BuildValue("NN", capsule, describe(&device));
    gb_renderer_destroy(renderer);
    return NULL;
}

static PyObject *close_renderer(PyObject *Py_UNUSED(module), PyObject *argument) {
    gb_renderer *renderer;
    if (!gb_py_renderer(argument, &renderer)) return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    bool ok = gb_renderer_close(renderer);
    PyEval_RestoreThread(thread);
    return gb_py_done(ok);
}

static void destroy_job(PyObject *capsule) {
    gb_job_destroy(PyCapsule_GetPointer(capsule, JOB));
}

static PyObject *make_job(PyObject *Py_UNUSED(module), PyObject *arguments) {
    gb_object *scene, *settings;
    PyObject *outputs;
    if (!PyArg_ParseTuple(arguments, "O&O&O", gb_py_object, &scene, gb_py_object, &settings, &outputs)) return NULL;
    Py_ssize_t count = outputs == Py_None ? 0 : PyTuple_Size(outputs);
    const char **names = count < 0 ? NULL : PyMem_Calloc((size_t)count + 1, sizeof(char *));
    bool ok = names;
    for (Py_ssize_t i = 0; ok && i < count; i++) ok = PyArg_Parse(PyTuple_GetItem(outputs, i), "s", &names[i]);
    gb_job *job = ok ? gb_job_create(scene, settings, outputs == Py_None ? NULL : names, (size_t)count) : NULL;
    PyMem_Free((void *)names);
    PyObject *capsule = job                  ? PyCapsule_New(job, JOB, destroy_job)
                        : names || count < 0 ? gb_py_raise()
                                             : PyErr_NoMemory();
    if (!capsule) gb_job_destroy(job);
    return capsule;
}

static PyObject *describe_output(const gb_named_array *output) {
    static const char *const dtypes[] = {"f4", "f8", "i4", "i8", "u1", "?"};
    static const char *const formats[] = {"()", "(n)", "(nn)", "(nnn)", "(nnnn)"};
    const size_t *shape = output->array.shape;
    return Py_BuildValue("sNs", output->name,
                         Py_BuildValue(formats[output->array.ndim], shape[0], shape[1], shape[2], shape[3]),
                         dtypes[output->array.dtype]);
}

static PyObject *job_outputs(PyObject *Py_UNUSED(module), PyObject *arguments) {
    gb_job *job;
    gb_object *camera;
    if (!PyArg_ParseTuple(arguments, "O&O&", as_job, &job, gb_py_object, &camera)) return NULL;
    PyObject *list = PyList_New((Py_ssize_t)gb_job_output_count(job));
    for (size_t i = 0; list && i < gb_job_output_count(job); i++) {
        gb_named_array output;
        PyObject *entry = gb_job_output(job, camera, i, &output) ? describe_output(&output) : gb_py_raise();
        if (!entry || PyList_SetItem(list, (Py_ssize_t)i, entry) < 0) Py_CLEAR(list);
    }
    return list;
}

static PyObject *new_outputs(PyObject *Py_UNUSED(module), PyObject *arguments) {
    gb_job *job;
    gb_object *camera;
    if (!PyArg_ParseTuple(arguments, "O&O&", as_job, &job, gb_py_object, &camera)) return NULL;
    PyObject *arrays = PyDict_New();
    for (size_t i = 0; arrays && i < gb_job_output_count(job); i++) {
        gb_named_array output;
        PyObject *array = gb_job_output(job, camera, i, &output) ? gb_py_recycled_array(&output.array) : gb_py_raise();
        if (!array || PyDict_SetItemString(arrays, output.name, array) < 0) Py_CLEAR(arrays);
        Py_XDECREF(array);
    }
    return arrays;
}

// From (camera, arrays).
static bool read_view(const gb_job *job, PyObject *pair, void **destinations, gb_view_order *view) {
    gb_object *camera;
    PyObject *arrays;
    if (!PyArg_ParseTuple(pair, "O&O!", gb_py_object, &camera, &PyTuple_Type, &arrays)) return false;
    for (size_t i = 0; i < gb_job_output_count(job); i++) {
        gb_named_array output;
        PyObject *array =
            gb_job_output(job, camera, i, &output) ? PyTuple_GetItem(arrays, (Py_ssize_t)i) : gb_py_raise();
        destinations[i] = array ? gb_py_data(array, output.array.dtype, gb_array_length(&output.array), true) : NULL;
        if (!destinations[i]) return false;
    }
    *view = (gb_view_order){camera, destinations};
    return true;
}

static PyObject *list_facts(const gb_view_order *views, size_t count) {
    PyObject *list = count ? PyList_New((Py_ssize_t)count) : gb_py_raise();
    for (size_t i = 0; list && i < count; i++) {
        PyObject *entry = Py_BuildValue("ddd", views[i].facts.near, views[i].facts.far, views[i].facts.depth_scale);
        if (!entry || PyList_SetItem(list, (Py_ssize_t)i, entry) < 0) Py_CLEAR(list);
    }
    return list;
}

// Returns the facts of the views that it drew.
static PyObject *render_some(PyObject *Py_UNUSED(module), PyObject *arguments) {
    gb_renderer *renderer;
    gb_job *job;
    PyObject *pairs;
    gb_py_callbacks callbacks = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&O!OO", gb_py_renderer, &renderer, as_job, &job, &PyTuple_Type, &pairs,
                          &callbacks.visit, &callbacks.timed))
        return NULL;
    gb_view_order views[GB_MAX_VIEWS_AT_ONCE];
    size_t count = (size_t)Py_MIN(PyTuple_Size(pairs), GB_MAX_VIEWS_AT_ONCE), outputs = gb_job_output_count(job);
    void **destinations = PyMem_Calloc(count * outputs + 1, sizeof(void *));
    if (!destinations) return PyErr_NoMemory();
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = read_view(job, PyTuple_GetItem(pairs, (Py_ssize_t)i), destinations + i * outputs, &views[i]);
    gb_host host = gb_py_host(&callbacks);
    callbacks.thread = PyEval_SaveThread();
    size_t drawn = ok ? gb_render_some(renderer, job, views, count, &host) : 0;
    PyEval_RestoreThread(callbacks.thread);
    PyMem_Free((void *)destinations);
    if (callbacks.was_interrupted) PyErr_SetNone(PyExc_KeyboardInterrupt);
    return ok && !callbacks.was_interrupted ? list_facts(views, drawn) : gb_py_raise();
}

PyMethodDef gb_py_render_functions[] = {
    {"peek_devices", peek_devices, METH_O, NULL},     {"open_renderer", open_renderer, METH_O, NULL},
    {"close_renderer", close_renderer, METH_O, NULL}, {"make_job", make_job, METH_VARARGS, NULL},
    {"job_outputs", job_outputs, METH_VARARGS, NULL}, {"new_outputs", new_outputs, METH_VARARGS, NULL},
    {"render_some", render_some, METH_VARARGS, NULL}, {0},
};
