#include "gpu/placement.h"

#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// With more, the feeding thread is a small share of the work and the scheduler finds idle CPUs.
enum { MAX_CPUS = 4 };

// Rasterisers name themselves. The threads that run kernels keep the name of the one that started them.
enum { RASTERISERS, KERNELS, POOLS };
static const char *const names[POOLS] = {"llvmpipe-", "gbuffer-driver"};

typedef struct {
    pid_t id;
    int home;
    bool is_displaced;
} thread;

typedef struct {
    int count; // may exceed the room
    thread threads[MAX_CPUS];
    bool is_placed;
} pool;

static _Thread_local struct {
    pool pools[POOLS];
    cpu_set_t allowed; // the calling thread's
    bool has_searched, was_alone, is_placing;
} placement;

// All renderers of a process share the threads.
static atomic_flag is_taken = ATOMIC_FLAG_INIT;

typedef struct {
    char chars[64];
} line;

static line first_line(const char *path) {
    line text = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return text;
    if (read(file, text.chars, sizeof text.chars - 1) < 0) text = (line){0};
    close(file);
    return text;
}

void gb_placement_mark_new_threads(bool marks) {
    pthread_setname_np(pthread_self(), marks ? names[KERNELS] : "gbuffer");
}

// They live as long as the context. Once the machine has been idle, all have run and taken their names.
static void find_threads(void) {
    glob_t found = {0};
    glob("/proc/self/task/*/comm", GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        line name = first_line(found.gl_pathv[i]);
        pid_t id = (pid_t)strtol(found.gl_pathv[i] + strlen("/proc/self/task/"), NULL, 10);
        for (pool *p = placement.pools; p < placement.pools + POOLS; p++) {
            const char *prefix = names[p - placement.pools];
            if (!strncmp(name.chars, prefix, strlen(prefix)) && p->count++ < MAX_CPUS) p->threads[p->count - 1].id = id;
        }
    }
    globfree(&found);
    placement.has_searched = true;
}

// By proc(5), the fourth field is the number of runnable threads, a slash, and the number of all. One sight of another
// is no load: it may be the caller, on its way to sleep.
static bool is_machine_idle(void) {
    bool was_alone = placement.was_alone;
    placement.was_alone = strstr(first_line("/proc/loadavg").chars, " 1/") != NULL;
    return was_alone || placement.was_alone;
}

// Asked at every render, so that no thread is given a CPU that the user has taken from it.
static bool has_one_cpu_each(const pool *p) {
    if (p->count < 2 || p->count > MAX_CPUS || p->count != CPU_COUNT(&placement.allowed)) return false;
    for (int i = 0; i < p->count; i++) {
        cpu_set_t own;
        if (sched_getaffinity(p->threads[i].id, sizeof own, &own) || !CPU_EQUAL(&own, &placement.allowed)) return false;
    }
    return true;
}

static void send_home(thread *t) {
    cpu_set_t home;
    CPU_ZERO(&home);
    CPU_SET(t->home, &home);
    sched_setaffinity(t->id, sizeof home, &home);
    t->is_displaced = false;
}

static void place(pool *p) {
    p->is_placed = has_one_cpu_each(p);
    for (int cpu = 0, i = 0; p->is_placed && i < p->count; cpu++) {
        if (!CPU_ISSET(cpu, &placement.allowed)) continue;
        p->threads[i].home = cpu;
        send_home(&p->threads[i++]);
    }
}

void gb_placement_begin(void) {
    if (placement.is_placing || !is_machine_idle() || atomic_flag_test_and_set(&is_taken)) return;
    placement.is_placing = true;
    if (!placement.has_searched) find_threads();
    sched_getaffinity(0, sizeof placement.allowed, &placement.allowed);
    for (int i = 0; i < POOLS; i++) place(&placement.pools[i]);
}

void gb_placement_make_room(void) {
    pool *p = &placement.pools[RASTERISERS];
    for (int i = 0, here = sched_getcpu(); p->is_placed && i < p->count; i++) {
        thread *t = &p->threads[i];
        if (t->is_displaced && t->home != here) send_home(t);
        if (t->is_displaced || t->home != here) continue;
        cpu_set_t others = placement.allowed;
        CPU_CLR(here, &others);
        t->is_displaced = !sched_setaffinity(t->id, sizeof others, &others);
    }
}

void gb_placement_spread(void) {
    pool *p = &placement.pools[RASTERISERS];
    for (int i = 0; p->is_placed && i < p->count; i++)
        if (p->threads[i].is_displaced) send_home(&p->threads[i]);
}

void gb_placement_end(void) {
    if (!placement.is_placing) return;
    sched_getaffinity(0, sizeof placement.allowed, &placement.allowed); // `taskset -a` may have come in between
    for (pool *p = placement.pools; p < placement.pools + POOLS; p++) {
        for (int i = 0; p->is_placed && i < p->count; i++)
            sched_setaffinity(p->threads[i].id, sizeof placement.allowed, &placement.allowed);
        p->is_placed = false;
    }
    placement.is_placing = false;
    atomic_flag_clear(&is_taken);
}
