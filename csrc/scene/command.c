#include "scene/command.h"

const gb_class gb_shader_class = {.kind = "shader", .size = sizeof(gb_object)};
const gb_class gb_command_class = {.kind = "command", .size = sizeof(gb_object)};
const gb_class gb_command_buffer_class = {.kind = "command_buffer", .size = sizeof(gb_object)};
