// Each thread has one error. The first failure sticks until it is taken, so a run of calls can be checked once.
#pragma once

#include "gbuffer.h"

typedef struct {
    gb_status status;
    char message[4096];
} gb_error;

// Records a failure unless one is pending. Always returns false.
bool gb_fail(gb_status status, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool gb_failed(void);

// These two carry an error from one thread to another.
void gb_error_move_out(gb_error *error);
bool gb_error_move_in(const gb_error *error);
