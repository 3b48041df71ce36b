/* Jobs as texts, for an executor to carry.
 *
 * A task has a line for the library's version, for the seed, for each of the job's numbers and for
 * each measure. The arena's file follows after a form feed. An answer has the measures' values, or
 * "!" and why the job failed. */
#include "study/runner/batch.h"

#include <sskin/executor.h>

#include <inttypes.h>
#include <string.h>

/* An executor gets at most this many tasks at once, which bounds their memory. */
enum { MOST_TASKS = 1024 };

_Static_assert(SSKIN_MAX_JOB_MEASURES * 25 + SSKIN_MESSAGE_SIZE < SSKIN_ANSWER_SIZE,
               "a number and its space take at most 25 bytes");

static _Thread_local struct {
    sskin_executor_fn run;
    void *user;
} executor;

void sskin_set_executor(sskin_executor_fn run, void *user) {
    executor.run = run;
    executor.user = user;
}

/* Cuts the text before `mark` off `*rest`. It is "" if nothing is left. */
static char *cut(char **rest, const char *mark) {
    char *part = *rest, *end = part + strcspn(part, mark);
    *rest = end + (*end != '\0');
    *end = '\0';
    return part;
}

static sskin_status write_task(const sskin_batch *batch, const sskin_job *job, char **task) {
    size_t size = 0;
    FILE *stream = open_memstream(task, &size);
    if (stream == NULL)
        return SSKIN_OUT_OF_MEMORY();

    fprintf(stream, "%s\n%" PRIu64 "\n%" PRIu64 "\n%d\n%s\n%s\n", sskin_version(), batch->seed,
            job->trial, job->drawn, sskin_number(job->duration).text,
            sskin_number(job->drift_rate).text);
    for (size_t k = 0; k < 4; k++)
        fprintf(stream, "%s\n", sskin_number(job->noise[k]).text);
    for (size_t k = 0; k < batch->width; k++)
        fprintf(stream, "%s\n", batch->measures[k]);

    fputc('\f', stream);
    const sskin_status status = sskin_arena_save_stream(job->arena, stream);
    fclose(stream);
    return status;
}

/* Cuts the version and the numbers off a task. */
static sskin_status read_numbers(char **text, uint64_t *seed, sskin_job *job) {
    const char *version = cut(text, "\n");
    if (strcmp(version, sskin_version()) != 0)
        return SSKIN_FAIL(SSKIN_FORMAT, "the task is for libsskin \"%.20s\", and this is %s",
                          version, sskin_version());

    *seed = strtoull(cut(text, "\n"), NULL, 10);
    job->trial = strtoull(cut(text, "\n"), NULL, 10);
    job->drawn = *cut(text, "\n") == '1';
    bool whole = sskin_number_parse(cut(text, "\n"), &job->duration) &&
                 sskin_number_parse(cut(text, "\n"), &job->drift_rate);
    for (size_t k = 0; k < 4; k++)
        whole = whole && sskin_number_parse(cut(text, "\n"), &job->noise[k]);

    return whole ? SSKIN_OK : SSKIN_FAIL(SSKIN_FORMAT, "the task is damaged");
}

static sskin_status write_answer(const sskin_batch *batch, sskin_status status, char *answer) {
    if (sskin_ends_all_trials(status))
        return status;

    if (status != SSKIN_OK) {
        snprintf(answer, SSKIN_ANSWER_SIZE, "!%s", sskin_last_error());
        return SSKIN_OK;
    }

    *answer = '\0';
    for (size_t k = 0; k < batch->width; k++)
        answer = stpcpy(stpcpy(answer, sskin_number(batch->values[k]).text), " ");
    return SSKIN_OK;
}

static sskin_status read_answer(char *answer, const sskin_batch *batch, size_t index) {
    if (*answer == '!')
        return sskin_job_note(batch, index, SSKIN_FAIL(SSKIN_INVALID, "%s", answer + 1));

    for (size_t k = 0; k < batch->width; k++)
        if (!sskin_number_parse(cut(&answer, " "), &batch->values[index * batch->width + k]))
            return SSKIN_FAIL(SSKIN_FORMAT, "the executor gave no whole answer to a task");
    return SSKIN_OK;
}

sskin_status sskin_run_task(const char *task, char answer[SSKIN_ANSWER_SIZE]) {
    SSKIN_REQUIRE(task);
    SSKIN_REQUIRE(answer);
    SSKIN_TEMPORARY(char, text, strlen(task) + 1);
    stpcpy(text, task);
    char *file = text, *head = cut(&file, "\f");

    sskin_job job = {0};
    const char *measures[SSKIN_MAX_JOB_MEASURES + 1] = {0};
    double values[SSKIN_MAX_JOB_MEASURES];
    sskin_batch batch = {&job, 1, .measures = measures, .values = values};
    SSKIN_TRY(read_numbers(&head, &batch.seed, &job));

    for (const char *unit = NULL; *head != '\0' && batch.width < SSKIN_MAX_JOB_MEASURES;) {
        measures[batch.width] = cut(&head, "\n");
        SSKIN_TRY(sskin_job_measure_unit(measures[batch.width++], &unit));
    }

    SSKIN_OWNED(sskin_arena) arena = NULL;
    SSKIN_TRY(sskin_arena_parse(file, "the task", &arena));
    job.arena = arena;
    return write_answer(&batch, sskin_job_run(&batch, 0), answer);
}

/* The tasks that an executor gets at once, each with the index of its job. */
typedef struct {
    size_t count, job[MOST_TASKS];
    char *tasks[MOST_TASKS], *answers[MOST_TASKS];
} parcel;

static void parcel_free(parcel *sent) {
    for (size_t i = 0; sent != NULL && i < sent->count; i++)
        free(sent->tasks[i]);
    free(sent);
}

SSKIN_OWNABLE(parcel)

static sskin_status send(const sskin_batch *batch, size_t first, size_t end) {
    SSKIN_NEW(parcel, sent);
    SSKIN_TEMPORARY(char, room, (end - first) * SSKIN_ANSWER_SIZE);
    for (size_t i = first; i < end; i++) {
        if (has_failed(batch, i))
            continue;

        sent->job[sent->count] = i;
        sent->answers[sent->count] = room + sent->count * SSKIN_ANSWER_SIZE;
        SSKIN_TRY(write_task(batch, &batch->jobs[i], &sent->tasks[sent->count++]));
    }

    const char *const *tasks = (const char *const *)sent->tasks;
    if (sent->count > 0 && executor.run(executor.user, sent->count, tasks, sent->answers) != 0)
        return SSKIN_FAIL(SSKIN_INTERRUPTED, "the executor stopped");

    for (size_t i = 0; i < sent->count; i++)
        SSKIN_TRY(read_answer(sent->answers[i], batch, sent->job[i]));
    return SSKIN_OK;
}

static sskin_status run_here(void *batch, size_t index) {
    if (has_failed(batch, index))
        return SSKIN_OK;
    return sskin_job_note(batch, index, sskin_job_run(batch, index));
}

sskin_status sskin_batch_run(const sskin_batch *batch, unsigned threads) {
    if (executor.run == NULL || batch->takes != NULL)
        return sskin_parallel_for(batch->count, threads, run_here, (void *)batch);

    for (size_t first = 0; first < batch->count; first += MOST_TASKS)
        SSKIN_TRY(send(batch, first, sskin_fewer(first + MOST_TASKS, batch->count)));
    return SSKIN_OK;
}
