// Users' own work inside a frame.
#pragma once

#include "base/object.h"

extern const gb_class gb_shader_class, gb_command_class, gb_command_buffer_class;
