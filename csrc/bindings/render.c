#include "bindings/bindings.h"

PyMethodDef gb_py_render_functions[] = {{0}};
