// Strict checking, for tests and for hunting faults: set GBUFFER_DEBUG=1. The driver's debug messages become errors,
// and so do draws whose result OpenGL leaves undefined, which one driver may forgive and the next may not.
// Images start as garbage.
#pragma once

#include <stdbool.h>

bool gb_audit_is_on(void);
// Once, after GL's functions are loaded.
void gb_audit_wrap_calls(void);
// For each new context.
void gb_audit_listen(void);
