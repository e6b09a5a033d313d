// Keeps llvmpipe's threads on separate CPUs during a render.
//
// With few CPUs, all of them busy, Linux does not look for an idle one when it wakes a thread. It often puts
// them behind each other, or in the way of the thread that feeds them, while a CPU stays idle. Binding threads
// only pays while nothing else wants the CPUs, so a machine with other work is left to the scheduler.
#pragma once

#include <stdbool.h>

// Must be on while a context is made, which is when the driver starts its threads.
void gb_placement_mark_new_threads(bool marks);
// Binds one thread to each CPU until the end of the render, if that would pay.
void gb_placement_begin(void);
// The calling thread will go on working while the rasterisers do, so it needs its CPU.
void gb_placement_make_room(void);
// The calling thread is about to wait for them, so they may have its CPU back.
void gb_placement_spread(void);
// Gives the threads back all the CPUs that the calling thread has.
void gb_placement_end(void);
