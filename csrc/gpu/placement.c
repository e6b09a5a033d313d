#include "gpu/placement.h"

#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// The gain is known for two. With more, the feeding thread is an ever smaller share of the work.
enum { MAX_CPUS = 4, NO_CPU = -1 };

// Rasterisers name themselves. The threads that run kernels keep the name of the one that started them.
enum { RASTERISERS, KERNELS, POOLS };
static const char *const names[POOLS] = {"llvmpipe-", "gbuffer-driver"};

typedef struct {
    pid_t id;
    int home;
} thread;

typedef struct {
    int count; // may exceed the room
    thread threads[MAX_CPUS];
    bool is_placed;
} pool;

static _Thread_local struct {
    pool pools[POOLS];
    cpu_set_t allowed; // the calling thread's
    int vacated;       // the CPU that no rasteriser has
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

// Once the machine has been idle, all have run and taken their names.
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

static bool has_allowed_cpus(pid_t id) {
    cpu_set_t own;
    return !sched_getaffinity(id, sizeof own, &own) && CPU_EQUAL(&own, &placement.allowed);
}

// Asked at every render: the user may have confined a thread, or its id have passed to another process.
static bool has_one_cpu_each(const pool *p) {
    if (p->count < 2 || p->count != CPU_COUNT(&placement.allowed)) return false;
    for (const thread *t = p->threads; t < p->threads + p->count; t++)
        if (syscall(SYS_tgkill, getpid(), t->id, 0) || !has_allowed_cpus(t->id)) return false;
    return true;
}

// To its own CPU or, if that is vacated, to all the others.
static void seat(const thread *t) {
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    CPU_SET(t->home, &cpus);
    if (t->home == placement.vacated) CPU_XOR(&cpus, &cpus, &placement.allowed);
    sched_setaffinity(t->id, sizeof cpus, &cpus);
}

static void place(pool *p) {
    p->is_placed = has_one_cpu_each(p);
    for (int cpu = 0, i = 0; p->is_placed && i < p->count; cpu++) {
        if (!CPU_ISSET(cpu, &placement.allowed)) continue;
        p->threads[i].home = cpu;
        seat(&p->threads[i++]);
    }
}

void gb_placement_begin(void) {
    if (placement.is_placing || sched_getaffinity(0, sizeof placement.allowed, &placement.allowed)) return;
    if (CPU_COUNT(&placement.allowed) > MAX_CPUS || !is_machine_idle() || atomic_flag_test_and_set(&is_taken)) return;
    placement.is_placing = true, placement.vacated = NO_CPU;
    if (!placement.has_searched) find_threads();
    for (int i = 0; i < POOLS; i++) place(&placement.pools[i]);
}

static void vacate(int cpu) {
    const pool *p = &placement.pools[RASTERISERS];
    int before = placement.vacated;
    if (!p->is_placed || cpu == before) return;
    if (!has_allowed_cpus(0)) { // as after `taskset -a`
        gb_placement_end();
        return;
    }
    placement.vacated = cpu;
    for (const thread *t = p->threads; t < p->threads + p->count; t++)
        if (t->home == cpu || t->home == before) seat(t);
}

void gb_placement_make_room(void) {
    vacate(sched_getcpu());
}

void gb_placement_spread(void) {
    vacate(NO_CPU);
}

// Linux holds a thread to the last mask that it was given, even when its cpuset changes. So that is every CPU, unless
// the user has chosen fewer.
static void release(const thread *t) {
    cpu_set_t every;
    memset(&every, 0xFF, sizeof every);
    sched_setaffinity(t->id, sizeof every, &every);
    if (!has_allowed_cpus(t->id)) sched_setaffinity(t->id, sizeof placement.allowed, &placement.allowed);
}

void gb_placement_end(void) {
    if (!placement.is_placing) return;
    sched_getaffinity(0, sizeof placement.allowed, &placement.allowed);
    for (pool *p = placement.pools; p < placement.pools + POOLS; p++) {
        for (int i = 0; p->is_placed && i < p->count; i++) release(&p->threads[i]);
        p->is_placed = false;
    }
    placement.is_placing = false;
    atomic_flag_clear(&is_taken);
}
