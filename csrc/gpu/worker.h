// A private thread for one GL context. Since the context is never current on a thread of the host's, it cannot clash
// with the host's own EGL or GLX contexts, and any thread may render.
#pragma once

#include "gbuffer.h"

typedef struct gb_worker gb_worker;
// It fails by leaving an error pending, which reaches the thread that asked for it.
typedef void (*gb_task)(void *argument);

gb_worker *gb_worker_start(void);
// Runs a task on the worker and waits. Calls from several threads take turns. The host may be NULL.
bool gb_worker_run(gb_worker *worker, gb_task task, void *argument, const gb_host *host);
// From inside a task: fails if its host has given up.
void gb_worker_heed_host(void);
// From inside a task: runs another on the waiting thread.
bool gb_worker_call_back(gb_worker *worker, gb_task task, void *argument);
// Runs a last task and ends the thread. After that gb_worker_run fails. Stopping twice is harmless.
bool gb_worker_stop(gb_worker *worker, gb_task task, void *argument);
void gb_worker_free(gb_worker *worker);
