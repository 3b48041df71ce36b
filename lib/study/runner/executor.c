/* Groups of jobs as texts, for an executor to carry.
 *
 * A task is a line with the library's version, a line with the seed, and a line for each measure.
 * Each job follows after a form feed: a line for each of its numbers, and then its arena's file.
 * An answer has a line for each job: its values, or "!" and why it failed. */
#include "study/runner/group.h"

#include "arena/arena.h"
#include "core/memory.h"
#include "core/number.h"
#include "core/work.h"

#include <sskin/executor.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* An executor gets at most this many tasks at once, which bounds their memory. */
enum { MOST_TASKS = 1024 };

_Static_assert((SSKIN_MAX_JOB_MEASURES * 25 + SSKIN_MESSAGE_SIZE) * MAX_GROUP < SSKIN_ANSWER_SIZE,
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

static sskin_status write_task(const sskin_group *group, char **task) {
    size_t size = 0;
    FILE *stream = open_memstream(task, &size);
    if (stream == NULL)
        return SSKIN_OUT_OF_MEMORY();

    fprintf(stream, "%s\n%" PRIu64 "\n", sskin_version(), group->seed);
    for (size_t i = 0; i < group->width; i++)
        fprintf(stream, "%s\n", group->measures[i]);

    sskin_status status = SSKIN_OK;
    for (size_t i = 0; i < group->count && status == SSKIN_OK; i++) {
        const sskin_job *job = &group->jobs[i];
        fprintf(stream, "\f%" PRIu64 "\n%d\n%s\n%s\n", job->trial, job->drawn,
                sskin_number(job->duration).text, sskin_number(job->drift_rate).text);
        for (size_t k = 0; k < 4; k++)
            fprintf(stream, "%s\n", sskin_number(job->noise[k]).text);
        status = sskin_arena_save_stream(job->arena, stream);
    }

    fclose(stream);
    return status;
}

static sskin_status read_job(char *text, sskin_job *job) {
    job->trial = strtoull(cut(&text, "\n"), NULL, 10);
    job->drawn = *cut(&text, "\n") == '1';
    bool whole = sskin_number_parse(cut(&text, "\n"), &job->duration) &&
                 sskin_number_parse(cut(&text, "\n"), &job->drift_rate);
    for (size_t k = 0; k < 4; k++)
        whole = whole && sskin_number_parse(cut(&text, "\n"), &job->noise[k]);

    if (!whole)
        return SSKIN_FAIL(SSKIN_FORMAT, "the task is damaged");
    return sskin_arena_parse(text, "the task", (sskin_arena **)&job->arena);
}

static sskin_status read_task(char *text, sskin_job *jobs, const char **measures,
                              sskin_group *group) {
    char *head = cut(&text, "\f");
    const char *version = cut(&head, "\n");
    if (strcmp(version, sskin_version()) != 0)
        return SSKIN_FAIL(SSKIN_FORMAT, "the task is for libsskin \"%.20s\", and this is %s",
                          version, sskin_version());

    group->seed = strtoull(cut(&head, "\n"), NULL, 10);
    for (const char *unit = NULL; *head != '\0' && group->width < SSKIN_MAX_JOB_MEASURES;) {
        measures[group->width] = cut(&head, "\n");
        SSKIN_TRY(sskin_job_measure_unit(measures[group->width++], &unit));
    }

    while (*text != '\0' && group->count < MAX_GROUP)
        SSKIN_TRY(read_job(cut(&text, "\f"), &jobs[group->count++]));
    return SSKIN_OK;
}

static void write_answer(const sskin_group *group, char *answer) {
    *answer = '\0';

    for (size_t i = 0; i < group->count; i++) {
        char *failure = group->failures[i];
        if (failure != NULL)
            answer = stpcpy(stpcpy(answer, "!"), cut(&failure, "\n"));
        for (size_t k = 0; failure == NULL && k < group->width; k++) {
            answer = stpcpy(answer, sskin_number(group->values[i * group->width + k]).text);
            answer = stpcpy(answer, " ");
        }
        answer = stpcpy(answer, "\n");
    }
}

static sskin_status read_answer(char *answer, const sskin_group *group) {
    for (size_t i = 0; i < group->count; i++) {
        char *line = cut(&answer, "\n");
        if (*line == '!') {
            sskin_set_error("%s", line + 1);
            SSKIN_TRY(sskin_group_note(group, i, SSKIN_INVALID));
            continue;
        }

        for (size_t k = 0; k < group->width; k++)
            if (!sskin_number_parse(cut(&line, " "), &group->values[i * group->width + k]))
                return SSKIN_FAIL(SSKIN_FORMAT, "the executor gave no whole answer to a task");
    }
    return SSKIN_OK;
}

sskin_status sskin_run_task(const char *task, char answer[SSKIN_ANSWER_SIZE]) {
    SSKIN_REQUIRE(task);
    SSKIN_REQUIRE(answer);
    SSKIN_TEMPORARY(char, text, strlen(task) + 1);
    stpcpy(text, task);

    sskin_job jobs[MAX_GROUP] = {0};
    const char *measures[SSKIN_MAX_JOB_MEASURES + 1] = {0};
    double values[MAX_GROUP * SSKIN_MAX_JOB_MEASURES];
    char *failures[MAX_GROUP] = {0};
    sskin_group group = {jobs, .measures = measures, .values = values, .failures = failures};

    sskin_status status = read_task(text, jobs, measures, &group);
    if (status == SSKIN_OK)
        status = sskin_group_run(&group);
    if (status == SSKIN_OK)
        write_answer(&group, answer);

    for (size_t i = 0; i < group.count; i++) {
        sskin_arena_free((sskin_arena *)jobs[i].arena);
        free(failures[i]);
    }
    return status;
}

static sskin_status exchange(const sskin_group *groups, size_t count, char **tasks) {
    SSKIN_TEMPORARY(char, room, count * SSKIN_ANSWER_SIZE);
    char *answers[MOST_TASKS];
    for (size_t i = 0; i < count; i++) {
        SSKIN_TRY(write_task(&groups[i], &tasks[i]));
        answers[i] = room + i * SSKIN_ANSWER_SIZE;
    }

    if (executor.run(executor.user, count, (const char *const *)tasks, answers) != 0)
        return SSKIN_FAIL(SSKIN_INTERRUPTED, "the executor stopped");

    for (size_t i = 0; i < count; i++)
        SSKIN_TRY(read_answer(answers[i], &groups[i]));
    return SSKIN_OK;
}

static sskin_status send(const sskin_group *groups, size_t count) {
    char *tasks[MOST_TASKS] = {0};
    const sskin_status status = exchange(groups, count, tasks);

    for (size_t i = 0; i < count; i++)
        free(tasks[i]);
    return status;
}

static sskin_status run_group(void *groups, size_t index) {
    return sskin_group_run((const sskin_group *)groups + index);
}

sskin_status sskin_groups_run(const sskin_group *groups, size_t count, unsigned threads) {
    if (executor.run == NULL || count == 0 || groups->takes != NULL)
        return sskin_parallel_for(count, threads, run_group, (void *)groups);

    for (size_t first = 0; first < count; first += MOST_TASKS)
        SSKIN_TRY(send(groups + first, count - first < MOST_TASKS ? count - first : MOST_TASKS));
    return SSKIN_OK;
}
