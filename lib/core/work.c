#include "core/work.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { REPORT_INTERVAL_NS = 50000000, NS_PER_S = 1000000000 };

typedef struct {
    sskin_task_fn task;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_size_t finished;
    atomic_bool stopped;
    pthread_mutex_t lock; /* guards the fields below */
    pthread_cond_t idle;
    unsigned busy_workers;
    sskin_status status;
    char message[SSKIN_MESSAGE_SIZE];
} team;

typedef struct {
    sskin_progress_fn report;
    void *user;
    int64_t next_report_ns;
    team *team;
    sskin_stage stage;
} thread_state;

static _Thread_local thread_state this_thread;

/* Reports need no finer clock than the kernel's tick, which is several times cheaper to read. */
#ifdef CLOCK_MONOTONIC_COARSE
#define REPORT_CLOCK CLOCK_MONOTONIC_COARSE
#else
#define REPORT_CLOCK CLOCK_MONOTONIC
#endif

void sskin_set_progress(sskin_progress_fn progress, void *user) {
    this_thread.report = progress;
    this_thread.user = user;
    this_thread.next_report_ns = 0;
}

static int64_t clock_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * NS_PER_S + now.tv_nsec;
}

static double share_of_whole(sskin_stage stage, double done) {
    return stage.before + done * (1 - stage.before - stage.after);
}

sskin_stage sskin_stage_enter(double first, double last) {
    const sskin_stage outer = this_thread.stage;
    this_thread.stage =
        (sskin_stage){share_of_whole(outer, first), 1 - share_of_whole(outer, last)};
    return outer;
}

void sskin_stage_leave(const sskin_stage *outer) {
    this_thread.stage = *outer;
}

static bool caller_stops(double done) {
    if (this_thread.report == NULL)
        return false;
    const int64_t now = clock_ns(REPORT_CLOCK);
    if (now < this_thread.next_report_ns)
        return false;

    /* The function may call the library, which then starts from a clean state. */
    const thread_state outer = this_thread;
    this_thread = (thread_state){0};
    const bool stop = outer.report(outer.user, share_of_whole(outer.stage, fmin(done, 1))) != 0;
    this_thread = outer;

    /* From the end of the report, so that a slow one cannot take all the time. */
    this_thread.next_report_ns = stop ? 0 : clock_ns(REPORT_CLOCK) + REPORT_INTERVAL_NS;
    return stop;
}

sskin_status sskin_progress(double done) {
    team *crew = this_thread.team;
    if (crew != NULL)
        done = ((double)atomic_load(&crew->finished) + done) / (double)crew->count;
    if ((crew != NULL && atomic_load(&crew->stopped)) || caller_stops(done))
        return SSKIN_FAIL(SSKIN_INTERRUPTED, "interrupted");
    return SSKIN_OK;
}

/* Needs the lock. */
static void note_failure(team *crew, sskin_status status) {
    if (status == SSKIN_OK || crew->status != SSKIN_OK)
        return;
    crew->status = status;
    snprintf(crew->message, sizeof crew->message, "%s", sskin_last_error());
    atomic_store(&crew->stopped, true);
}

static sskin_status run_tasks(team *crew) {
    for (size_t index; (index = atomic_fetch_add(&crew->next, 1)) < crew->count;) {
        SSKIN_TRY(sskin_progress(0));
        SSKIN_TRY(crew->task(crew->context, index));
        atomic_fetch_add(&crew->finished, 1);
    }
    return SSKIN_OK;
}

static void *worker_main(void *argument) {
    team *crew = argument;
    this_thread.team = crew;
    const sskin_status status = run_tasks(crew);
    pthread_mutex_lock(&crew->lock);
    note_failure(crew, status);
    crew->busy_workers--;
    pthread_cond_signal(&crew->idle);
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

/* The caller goes on reporting while the last tasks end, so that they can be interrupted. */
static void await_workers(team *crew, sskin_status own_status) {
    pthread_mutex_lock(&crew->lock);
    note_failure(crew, own_status);
    while (crew->busy_workers > 0) {
        const int64_t wake = clock_ns(CLOCK_REALTIME) + REPORT_INTERVAL_NS;
        const struct timespec deadline = {wake / NS_PER_S, wake % NS_PER_S};
        if (pthread_cond_timedwait(&crew->idle, &crew->lock, &deadline) != 0)
            note_failure(crew, sskin_progress(0));
    }
    pthread_mutex_unlock(&crew->lock);
}

/* A batch system may grant fewer processors than the machine has. */
static unsigned usable_processors(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t granted;
    if (sched_getaffinity(0, sizeof granted, &granted) == 0)
        count = CPU_COUNT(&granted);
#endif

    if (count < 1)
        return 1;
    return count < SSKIN_MAX_THREADS ? (unsigned)count : SSKIN_MAX_THREADS;
}

sskin_status sskin_parallel_for(size_t count, unsigned threads, sskin_task_fn task, void *context) {
    if (threads > SSKIN_MAX_THREADS)
        return SSKIN_FAIL(SSKIN_LIMIT, "threads is %u; the limit is %d", threads,
                          SSKIN_MAX_THREADS);
    if (this_thread.team != NULL) { /* already inside a task */
        for (size_t index = 0; index < count; index++) {
            SSKIN_TRY(sskin_progress((double)index / (double)count));
            SSKIN_TRY(task(context, index));
        }
        return SSKIN_OK;
    }
    if (threads == 0 && count > 1)
        threads = usable_processors();

    team crew = {.task = task, .context = context, .count = count};
    pthread_mutex_init(&crew.lock, NULL);
    pthread_cond_init(&crew.idle, NULL);
    pthread_t workers[SSKIN_MAX_THREADS];
    unsigned started = 0;
    pthread_mutex_lock(&crew.lock);
    while (started + 1 < threads && started + 1 < count &&
           pthread_create(&workers[started], NULL, worker_main, &crew) == 0)
        started++;
    crew.busy_workers = started;
    pthread_mutex_unlock(&crew.lock);

    this_thread.team = &crew;
    await_workers(&crew, run_tasks(&crew));
    this_thread.team = NULL;
    for (unsigned i = 0; i < started; i++)
        pthread_join(workers[i], NULL);
    pthread_cond_destroy(&crew.idle);
    pthread_mutex_destroy(&crew.lock);
    return crew.status == SSKIN_OK ? SSKIN_OK : SSKIN_FAIL(crew.status, "%s", crew.message);
}
