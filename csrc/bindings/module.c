// gbuffer._core
#define GB_IMPORTS_NUMPY
#include "bindings/bindings.h"

static PyObject *exception_type(gb_status status) {
    if (status == GB_ERROR_VALUE) return Py_NewRef(PyExc_ValueError);
    if (status == GB_ERROR_TYPE) return Py_NewRef(PyExc_TypeError);
    if (status == GB_ERROR_MEMORY) return Py_NewRef(PyExc_MemoryError);
    PyObject *errors = PyImport_ImportModule("gbuffer.errors");
    if (!errors) return NULL;
    const char *name = status == GB_ERROR_DEVICE ? "DeviceError" : status == GB_ERROR_SHADER ? "ShaderError" : "Error";
    PyObject *type = PyObject_GetAttrString(errors, name);
    Py_DECREF(errors);
    return type;
}

PyObject *gb_py_raise(void) {
    const char *message;
    gb_status status = gb_take_error(&message);
    if (PyErr_Occurred()) return NULL; // a callback's own exception says more
    PyObject *text = PyUnicode_DecodeUTF8(message, (Py_ssize_t)strlen(message), "replace");
    PyObject *type = text ? exception_type(status) : NULL;
    if (type) PyErr_SetObject(type, text);
    Py_XDECREF(type);
    Py_XDECREF(text);
    return NULL;
}

PyObject *gb_py_done(bool ok) {
    return ok ? Py_NewRef(Py_None) : gb_py_raise();
}

static int execute(PyObject *module) {
    static bool halts_at_exit; // a daemon thread may still be rendering then
    if (_import_array() < 0) return -1;
    halts_at_exit = halts_at_exit || Py_AtExit(gb_halt_renderers) == 0;
    PyMethodDef *const tables[] = {gb_py_scene_functions, gb_py_camera_functions,   gb_py_render_functions,
                                   gb_py_blur_functions,  gb_py_lighting_functions, NULL};
    for (PyMethodDef *const *table = tables; *table; table++)
        if (PyModule_AddFunctions(module, *table) < 0) return -1;
    PyObject *handle = PyType_FromModuleAndSpec(module, &gb_py_handle_spec, NULL);
    int result = handle ? PyModule_AddType(module, (PyTypeObject *)handle) : -1;
    Py_XDECREF(handle);
    return result;
}

static PyModuleDef_Slot slots[] = {{Py_mod_exec, execute}, {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "gbuffer._core", .m_slots = slots};

PyMODINIT_FUNC PyInit__core(void) {
    return PyModuleDef_Init(&definition);
}
