/* From a list of jobs to their table. */
#include "study/runner/batch.h"

/* The first of some jobs that share an arena looks for room on behalf of them all. */
static sskin_status look_for_room(void *context, size_t first) {
    const sskin_batch *all = context;
    const sskin_arena *arena = all->jobs[first].arena;
    if (first > 0 && all->jobs[first - 1].arena == arena)
        return SSKIN_OK;

    const sskin_status status = sskin_check_room(arena);
    for (size_t i = first; i < all->count && all->jobs[i].arena == arena; i++)
        SSKIN_TRY(sskin_job_note(all, i, status));
    return SSKIN_OK;
}

static void put_values(const sskin_batch *all, sskin_columns *table) {
    for (size_t k = 0; k < all->width; k++) {
        const char *unit = "";
        sskin_job_measure_unit(all->measures[k], &unit);

        double *column = sskin_columns_fill(table, all->measures[k], unit, all->count);
        for (size_t i = 0; column != NULL && i < all->count; i++)
            if (all->failures[i] == NULL)
                column[i] = all->values[i * all->width + k];
    }
}

static sskin_status run_all(const sskin_batch *all, unsigned threads, sskin_columns **result) {
    {
        SSKIN_STAGE(0, 0); /* this is quick */
        SSKIN_TRY(sskin_parallel_for(all->count, threads, look_for_room, (void *)all));
    }
    SSKIN_TRY(sskin_batch_run(all, threads));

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
    sskin_batch all = {jobs, count, seed, measures};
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
