/* From a list of jobs to their table. */
#include "study/runner/group.h"

#include "arena/arena.h"
#include "core/memory.h"
#include "core/work.h"
#include "table/columns.h"

#include <math.h>
#include <stdlib.h>

/* A batch is cut into at least this many groups, so that the threads end at about the same time. */
enum { LEAST_GROUPS = 64 };

/* A group's trials are all in memory at once, with at most this many samples: about 100 MB. */
static const double GROUP_SAMPLES = 2e6;

static sskin_status check(const sskin_arena *arena, bool room) {
    SSKIN_OWNED(sskin_arena) copy = NULL;
    SSKIN_OWNED(sskin_simulation) simulation = NULL;

    /* The stream is fixed, so that the verdict is the same however a run is split. */
    SSKIN_TRY(sskin_job_arena(&(sskin_job){arena}, 0, &copy));
    return room ? sskin_simulation_new(copy, 0, 0, &simulation) : sskin_arena_check(copy);
}

sskin_status sskin_check_rules(const sskin_arena *arena) {
    return check(arena, false);
}

sskin_status sskin_check_room(const sskin_arena *arena) {
    return check(arena, true);
}

/* The first of some jobs that share an arena looks for room on behalf of them all. */
static sskin_status look_for_room(void *context, size_t first) {
    const sskin_group *all = context;
    const sskin_arena *arena = all->jobs[first].arena;
    if (first > 0 && all->jobs[first - 1].arena == arena)
        return SSKIN_OK;

    const sskin_status status = sskin_check_room(arena);
    for (size_t i = first; i < all->count && all->jobs[i].arena == arena; i++)
        SSKIN_TRY(sskin_group_note(all, i, status));
    return SSKIN_OK;
}

static double samples_of(const sskin_job *job) {
    const double *value = sskin_arena_values(job->arena);
    return job->duration * value[ARENA_FRAME_RATE] * (value[ARENA_ROBOTS] + 1);
}

/* The group that starts with job `first`. It is empty if that job has failed. */
static sskin_group group_at(const sskin_group *all, size_t first) {
    sskin_group group = *all;
    group.jobs += first;
    group.values = all->values ? all->values + first * all->width : NULL;
    group.failures = all->failures ? all->failures + first : NULL;
    group.takes = all->takes ? all->takes + first : NULL;

    const size_t most = (size_t)fmin(ceil((double)all->count / LEAST_GROUPS), MAX_GROUP);
    double samples = 0;
    for (group.count = 0; group.count < most && first + group.count < all->count; group.count++) {
        samples += samples_of(&group.jobs[group.count]);
        if ((group.failures && group.failures[group.count]) ||
            (group.count > 0 && samples > GROUP_SAMPLES))
            break;
    }
    return group;
}

sskin_status sskin_run_in_groups(const sskin_group *all, unsigned threads) {
    SSKIN_TEMPORARY(sskin_group, groups, all->count);

    size_t count = 0;
    for (size_t first = 0; first < all->count;) {
        groups[count] = group_at(all, first);
        first += groups[count].count > 0 ? groups[count++].count : 1;
    }

    return sskin_groups_run(groups, count, threads);
}

static void put_values(const sskin_group *all, sskin_columns *table) {
    for (size_t k = 0; k < all->width; k++) {
        const char *unit = "";
        sskin_job_measure_unit(all->measures[k], &unit);

        double *column = sskin_columns_fill(table, all->measures[k], unit, all->count);
        for (size_t i = 0; column != NULL && i < all->count; i++)
            if (all->failures[i] == NULL)
                column[i] = all->values[i * all->width + k];
    }
}

static sskin_status run_all(const sskin_group *all, unsigned threads, sskin_columns **result) {
    const sskin_stage outer = sskin_stage_enter(0, 0);
    const sskin_status looked = sskin_parallel_for(all->count, threads, look_for_room, (void *)all);
    sskin_stage_leave(outer);
    SSKIN_TRY(looked);
    SSKIN_TRY(sskin_run_in_groups(all, threads));

    size_t failed = 0;
    while (failed < all->count && all->failures[failed] != NULL)
        failed++;
    if (failed == all->count)
        return SSKIN_FAIL(SSKIN_INVALID, "%s", all->failures[0]);

    sskin_columns *table = sskin_columns_start(NULL);
    put_values(all, table);
    for (size_t i = 0; i < all->count; i++) {
        sskin_columns_put_text(table, "failure", all->failures[i] ? all->failures[i] : "");
        sskin_columns_end_row(table);
    }
    return sskin_columns_finish(table, SSKIN_OK, result);
}

sskin_status sskin_run_jobs(const sskin_job *jobs, size_t count, const char *const *measures,
                            uint64_t seed, unsigned threads, sskin_columns **table) {
    sskin_group all = {jobs, count, seed, measures};
    for (const char *unit = NULL; measures[all.width] != NULL; all.width++)
        SSKIN_TRY(sskin_job_measure_unit(measures[all.width], &unit));
    if (count < 1 || count > SSKIN_MAX_JOBS || all.width < 1 || all.width > SSKIN_MAX_JOB_MEASURES)
        return SSKIN_FAIL(SSKIN_LIMIT, "%zu trials of %zu measures; allowed: 1 to %d, of 1 to %d",
                          count, all.width, SSKIN_MAX_JOBS, SSKIN_MAX_JOB_MEASURES);

    SSKIN_TEMPORARY(double, values, count * all.width);
    SSKIN_TEMPORARY(char *, failures, count);
    all.values = values;
    all.failures = failures;
    const sskin_status status = run_all(&all, threads, table);

    for (size_t i = 0; i < count; i++)
        free(failures[i]);
    return status;
}
