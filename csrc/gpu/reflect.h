// Learns a linked program's uniforms, so that they can be fed by name.
#pragma once

#include "gpu/program.h"

// Fills in `slots` and `blocks`, and gives each sampler and image a unit.
void gb_reflect(gb_program *program);

bool gb_is_unsigned_sampler(const gb_slot *slot);
