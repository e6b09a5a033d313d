#include "bindings/bindings.h"

PyMethodDef gb_py_blur_functions[] = {{0}};
