#include "bindings/bindings.h"

PyMethodDef gb_py_lighting_functions[] = {{0}};
