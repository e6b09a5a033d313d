#include "gpu/worker.h"

#include "base/error.h"
#include "base/memory.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { STACK_BYTES = 16 << 20 }; // shader compilers recurse deeply

struct gb_worker {
    pthread_t thread;
    pthread_mutex_t turn; // held by the thread whose task is running
    pthread_mutex_t lock;
    pthread_cond_t passed;
    bool worker_has_baton, stopped;
    gb_task task; // what the holder of the baton is to run; NULL when the baton is an answer
    void *argument;
    gb_error error;
    const gb_host *host; // of the running task, or NULL
    atomic_bool host_gave_up;
};

static _Thread_local const gb_worker *this_worker;

// Drivers' threads do not survive a fork, and a child that waited for them would hang.
static atomic_int owning_process;

// Held for reading by each thread that waits for a worker to answer or to end.
static pthread_rwlock_t working = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

static bool is_forked(void) {
    int owner = atomic_load(&owning_process);
    return owner && owner != getpid();
}

static bool fail_forked(void) {
    return gb_fail(GB_ERROR_DEVICE,
                   "this process was forked after its parent had started the graphics driver, which does not "
                   "survive a fork; use the \"spawn\" or \"forkserver\" start method, or fork before the first render");
}

static void pass_baton(gb_worker *worker, bool to_worker, gb_task task, void *argument) {
    if (to_worker) pthread_rwlock_rdlock(&working);
    pthread_mutex_lock(&worker->lock);
    worker->task = task, worker->argument = argument, worker->worker_has_baton = to_worker;
    gb_error_move_out(&worker->error);
    pthread_mutex_unlock(&worker->lock);
    pthread_cond_signal(&worker->passed);
}

// With the lock held. False if a tenth of a second has passed instead.
static bool wait_briefly(gb_worker *worker) {
    enum { SECOND = 1000000000 };
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    end.tv_nsec += SECOND / 10;
    if (end.tv_nsec >= SECOND) end.tv_sec++, end.tv_nsec -= SECOND;
    return pthread_cond_timedwait(&worker->passed, &worker->lock, &end) == 0;
}

static void wait_for_baton(gb_worker *worker, bool on_worker) {
    const gb_host *host = on_worker ? NULL : worker->host;
    pthread_mutex_lock(&worker->lock);
    while (worker->worker_has_baton != on_worker) {
        if (!host || !host->gives_up || worker->host_gave_up)
            pthread_cond_wait(&worker->passed, &worker->lock);
        else if (!wait_briefly(worker))
            worker->host_gave_up = host->gives_up(host->user);
    }
    pthread_mutex_unlock(&worker->lock);
}

void gb_worker_heed_host(void) {
    if (this_worker->host_gave_up) gb_fail(GB_ERROR_HOST, "the host gave up on the frame");
}

// Runs the other side's tasks until it sends an answer.
static bool serve(gb_worker *worker, bool on_worker) {
    for (;;) {
        wait_for_baton(worker, on_worker);
        if (!on_worker) pthread_rwlock_unlock(&working);
        bool ok = gb_error_move_in(&worker->error);
        if (!worker->task) return ok;
        worker->task(worker->argument);
        pass_baton(worker, !on_worker, NULL, NULL);
    }
}

static void *work(void *worker) {
    this_worker = worker;
    serve(worker, true);
    return NULL;
}

// Signals are the host's: the worker, and the driver's threads that it starts, block all but their own faults.
static bool start_thread(gb_worker *worker) {
    pthread_attr_t attributes;
    sigset_t blocked, before;
    sigfillset(&blocked);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < GB_COUNT(faults); i++) sigdelset(&blocked, faults[i]);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    int failure = pthread_create(&worker->thread, &attributes, work, worker);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return !failure || gb_fail(GB_ERROR_MEMORY, "could not start a thread for the renderer");
}

gb_worker *gb_worker_start(void) {
    gb_worker *worker = is_forked() && !fail_forked() ? NULL : gb_allocate(1, sizeof *worker);
    if (!worker) return NULL;
    atomic_store(&owning_process, getpid());
    worker->turn = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    worker->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    worker->passed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    if (start_thread(worker)) return worker;
    free(worker);
    return NULL;
}

static bool take_turn(gb_worker *worker) {
    return pthread_mutex_lock(&worker->turn) == 0 ||
           gb_fail(GB_ERROR_STATE, "this renderer is in the middle of a frame; inside cmd.edit, use the module-level "
                                   "functions such as gb.render, or another Renderer");
}

static bool run_in_turn(gb_worker *worker, gb_task task, void *argument, const gb_host *host) {
    worker->host = host, worker->host_gave_up = false;
    pass_baton(worker, true, task, argument);
    return serve(worker, false);
}

bool gb_worker_run(gb_worker *worker, gb_task task, void *argument, const gb_host *host) {
    if (is_forked()) return fail_forked();
    if (!take_turn(worker)) return false;
    bool ok = worker->stopped ? gb_fail(GB_ERROR_STATE, "this renderer is closed; make a new gb.Renderer")
                              : run_in_turn(worker, task, argument, host);
    pthread_mutex_unlock(&worker->turn);
    return ok;
}

bool gb_worker_call_back(gb_worker *worker, gb_task task, void *argument) {
    if (gb_failed()) return false;
    pass_baton(worker, false, task, argument);
    return serve(worker, true);
}

bool gb_worker_stop(gb_worker *worker, gb_task task, void *argument) {
    if (is_forked()) return true;
    if (!take_turn(worker)) return false;
    if (!worker->stopped) {
        gb_error pending; // the caller may be cleaning up after a failure
        gb_error_move_out(&pending);
        run_in_turn(worker, task, argument, NULL);
        gb_take_error(NULL);
        pass_baton(worker, true, NULL, NULL);
        pthread_join(worker->thread, NULL); // the driver frees its state for the thread as that ends
        pthread_rwlock_unlock(&working);
        worker->stopped = true;
        gb_error_move_in(&pending);
    }
    pthread_mutex_unlock(&worker->turn);
    return true;
}

void gb_worker_free(gb_worker *worker) {
    free(worker);
}

void gb_halt_renderers(void) {
    if (!is_forked()) pthread_rwlock_wrlock(&working);
}
