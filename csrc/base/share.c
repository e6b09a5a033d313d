#include "base/share.h"

#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

// These loops write whole images, so more threads would only wait for memory.
enum { MAX_THREADS = 4, LEAST_PIECES_EACH = 4 };

typedef struct {
    size_t count, piece;
    gb_piece_task task;
    const void *context;
    atomic_size_t next;
} loop;

static void *take_pieces(void *argument) {
    loop *l = argument;
    for (size_t first; (first = atomic_fetch_add(&l->next, l->piece)) < l->count;)
        l->task(l->context, first, GB_MIN(first + l->piece, l->count));
    return NULL;
}

static size_t thread_count(size_t pieces) {
    size_t wanted = GB_MIN(pieces / LEAST_PIECES_EACH, MAX_THREADS);
    cpu_set_t cpus;
    return wanted < 2 || sched_getaffinity(0, sizeof cpus, &cpus) ? 1 : GB_MIN(wanted, (size_t)CPU_COUNT(&cpus));
}

// A thread that cannot start leaves its pieces to the others.
void gb_share(size_t count, size_t piece, gb_piece_task task, const void *context) {
    loop l = {count, piece, task, context};
    pthread_t helpers[MAX_THREADS];
    size_t started = 0, wanted = thread_count(count / piece) - 1;
    while (started < wanted && !pthread_create(&helpers[started], NULL, take_pieces, &l)) started++;
    take_pieces(&l);
    while (started) pthread_join(helpers[--started], NULL);
}
