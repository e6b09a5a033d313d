#include "base/share.h"

#include "base/error.h"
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

typedef struct {
    loop *loop;
    pthread_t thread;
    gb_error error;
} helper;

static void take_pieces(loop *l) {
    for (size_t first; !gb_failed() && (first = atomic_fetch_add(&l->next, l->piece)) < l->count;)
        l->task(l->context, first, GB_MIN(first + l->piece, l->count));
}

static void *help(void *argument) {
    helper *h = argument;
    take_pieces(h->loop);
    gb_error_move_out(&h->error);
    return NULL;
}

static size_t most_threads = MAX_THREADS;

// Those who run many processes set this to hold the driver back, and would want the same of us.
static void heed_driver_limit(void) {
    const char *limit = getenv("LP_NUM_THREADS");
    if (limit) most_threads = GB_MIN(strtoul(limit, NULL, 10), MAX_THREADS);
}

static size_t thread_count(size_t pieces) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, heed_driver_limit);
    size_t wanted = GB_MIN(pieces / LEAST_PIECES_EACH, most_threads);
    cpu_set_t cpus;
    return wanted < 2 || sched_getaffinity(0, sizeof cpus, &cpus) ? 1 : GB_MIN(wanted, (size_t)CPU_COUNT(&cpus));
}

// A thread that cannot start leaves its pieces to the others.
void gb_share(size_t count, size_t piece, gb_piece_task task, const void *context) {
    loop l = {count, piece, task, context};
    helper helpers[MAX_THREADS - 1];
    size_t started = 0;
    for (size_t wanted = thread_count(count / piece) - 1; started < wanted; started++) {
        helpers[started].loop = &l;
        if (pthread_create(&helpers[started].thread, NULL, help, &helpers[started])) break;
    }
    take_pieces(&l);
    for (helper *h = helpers; h < helpers + started; h++) {
        pthread_join(h->thread, NULL);
        gb_error_move_in(&h->error);
    }
}

void gb_share_rows(int width, int height, gb_piece_task task, const void *context) {
    enum { PIECE_PIXELS = 8192 };
    gb_share((size_t)height, 1 + PIECE_PIXELS / (size_t)width, task, context);
}
