// Handle: the base class of every Python object that stands for a gb_object.
#include "bindings/bindings.h"

enum { MAX_FIELDS = 64 };

typedef struct {
    PyObject head;
    gb_object *object;
} handle;

static void deallocate(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    gb_release(((handle *)self)->object);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(type);
}

static bool is_handle(PyObject *object) {
    for (PyTypeObject *type = Py_TYPE(object); type; type = PyType_GetSlot(type, Py_tp_base))
        if (PyType_GetSlot(type, Py_tp_dealloc) == (void *)deallocate) return true;
    return false;
}

int gb_py_object(PyObject *object, void *result) {
    if (!is_handle(object)) {
        PyErr_Format(PyExc_TypeError, "expected a gbuffer object, not %R", Py_TYPE(object));
        return 0;
    }
    *(gb_object **)result = ((handle *)object)->object;
    return 1;
}

// Takes over the reference to `object`, which is NULL after a failure.
static PyObject *adopt(PyTypeObject *type, gb_object *object) {
    if (!object) return gb_py_raise();
    handle *self = (handle *)PyType_GenericAlloc(type, 0);
    if (self)
        self->object = object;
    else
        gb_release(object);
    return (PyObject *)self;
}

// The subclass names the kind; its __init__ takes the arguments.
static PyObject *create(PyTypeObject *type, PyObject *Py_UNUSED(arguments), PyObject *Py_UNUSED(keywords)) {
    PyObject *kind = PyObject_GetAttrString((PyObject *)type, "_kind");
    const char *text = kind ? PyUnicode_AsUTF8AndSize(kind, NULL) : NULL;
    PyObject *self = text ? adopt(type, gb_create(text)) : NULL;
    Py_XDECREF(kind);
    return self;
}

static PyObject *clone_handle(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    return adopt(Py_TYPE(self), gb_clone(((handle *)self)->object));
}

// Leaves `items` for the caller to free.
static bool list_from_python(PyObject *tuple, gb_value *value) {
    value->count = (size_t)PyTuple_Size(tuple);
    gb_object **items = PyMem_Calloc(value->count + 1, sizeof(gb_object *));
    value->items = items;
    if (!items) return PyErr_NoMemory();
    for (size_t i = 0; i < value->count; i++)
        if (!gb_py_object(PyTuple_GetItem(tuple, (Py_ssize_t)i), &items[i])) return false;
    return true;
}

static bool value_from_python(const char *field, PyObject *object, gb_value *value) {
    if (object == Py_None) return true;
    if (PyFloat_Check(object) || PyLong_Check(object)) {
        value->type = PyBool_Check(object) ? GB_FLAG : PyLong_Check(object) ? GB_INTEGER : GB_NUMBER;
        value->number = PyFloat_Check(object) ? PyFloat_AsDouble(object) : PyLong_AsDouble(object);
        if (PyErr_Occurred()) PyErr_Format(PyExc_ValueError, "%s is far too large", field);
        return !PyErr_Occurred();
    }
    if (PyUnicode_Check(object)) return value->type = GB_TEXT, PyArg_Parse(object, "s", &value->text);
    if (PyArray_Check(object) && PyArray_NDIM((PyArrayObject *)object) > GB_MAX_DIMENSIONS)
        return PyErr_Format(PyExc_ValueError, "%s has too many dimensions", field);
    if (PyArray_Check(object)) return value->type = GB_ARRAY, gb_py_view(object, &value->array);
    if (is_handle(object)) return value->type = GB_OBJECT, gb_py_object(object, &value->object);
    if (PyTuple_CheckExact(object) && (!PyTuple_Size(object) || is_handle(PyTuple_GetItem(object, 0))))
        return value->type = GB_LIST, list_from_python(object, value);
    return PyErr_Format(PyExc_TypeError, "%s cannot be of type %R", field, Py_TYPE(object));
}

static PyObject *set(PyObject *self, PyObject *fields) {
    if (!PyDict_Check(fields) || PyDict_Size(fields) > MAX_FIELDS)
        return PyErr_Format(PyExc_TypeError, "expected a dict of fields");
    gb_assignment assignments[MAX_FIELDS];
    size_t count = 0;
    bool converted = true;
    PyObject *name, *object;
    for (Py_ssize_t position = 0; converted && PyDict_Next(fields, &position, &name, &object); count++) {
        gb_assignment *next = &assignments[count];
        *next = (gb_assignment){.field = PyUnicode_AsUTF8AndSize(name, NULL)};
        converted = next->field && value_from_python(next->field, object, &next->value);
    }
    PyObject *result = converted ? gb_py_done(gb_set(((handle *)self)->object, assignments, count)) : NULL;
    for (size_t i = 0; i < count; i++) PyMem_Free((void *)assignments[i].value.items);
    return result;
}

// Fields that refer to objects read as None: Python keeps its own references to those.
static PyObject *get(PyObject *self, PyObject *name) {
    const char *field = PyUnicode_AsUTF8AndSize(name, NULL);
    gb_value value;
    if (!field || !gb_get(((handle *)self)->object, field, &value)) return gb_py_raise();
    switch (value.type) {
    case GB_FLAG:
        return PyBool_FromLong(value.number != 0);
    case GB_INTEGER:
        return PyLong_FromDouble(value.number);
    case GB_NUMBER:
        return PyFloat_FromDouble(value.number);
    case GB_TEXT:
        return PyUnicode_FromString(value.text);
    case GB_ARRAY: {
        PyObject *array = value.object ? gb_py_shared_array(&value.array, value.object) : gb_py_array(&value.array);
        if (array) PyArray_CLEARFLAGS((PyArrayObject *)array, NPY_ARRAY_WRITEABLE);
        return array;
    }
    default:
        Py_RETURN_NONE;
    }
}

static PyObject *append(PyObject *self, PyObject *arguments) {
    const char *field;
    gb_object *item;
    if (!PyArg_ParseTuple(arguments, "sO&", &field, gb_py_object, &item)) return NULL;
    return gb_py_done(gb_append(((handle *)self)->object, field, item));
}

static PyObject *field_names(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    const gb_object *object = ((handle *)self)->object;
    size_t count = 0;
    while (gb_field_name(object, count)) count++;
    PyObject *names = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; names && i < count; i++) {
        PyObject *name = PyUnicode_FromString(gb_field_name(object, i));
        if (!name || PyTuple_SetItem(names, (Py_ssize_t)i, name) < 0) Py_CLEAR(names);
    }
    return names;
}

static PyMethodDef methods[] = {
    {"_set", set, METH_O, NULL},
    {"_get", get, METH_O, NULL},
    {"_append", append, METH_VARARGS, NULL},
    {"_clone", clone_handle, METH_NOARGS, NULL},
    {"_field_names", field_names, METH_NOARGS, NULL},
    {0},
};

static PyType_Slot slots[] = {{Py_tp_new, create}, {Py_tp_dealloc, deallocate}, {Py_tp_methods, methods}, {0}};

PyType_Spec gb_py_handle_spec = {"gbuffer._core.Handle", sizeof(handle), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
                                 slots};
