#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local gb_error pending;

bool gb_fail(gb_status status, const char *format, ...) {
    if (pending.status != GB_OK) return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(pending.message, sizeof pending.message, format, arguments);
    va_end(arguments);
    pending.status = status;
    return false;
}

bool gb_failed(void) {
    return pending.status != GB_OK;
}

gb_status gb_take_error(const char **message) {
    gb_status status = pending.status;
    if (message) *message = status == GB_OK ? "" : pending.message;
    pending.status = GB_OK;
    return status;
}

void gb_error_move_out(gb_error *error) {
    error->status = GB_OK;
    if (pending.status != GB_OK) *error = pending;
    pending.status = GB_OK;
}

bool gb_error_move_in(const gb_error *error) {
    return error->status == GB_OK || gb_fail(error->status, "%s", error->message);
}
