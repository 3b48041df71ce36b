/* Jobs with room for their results, and the two ways to run them: on threads, or as tasks. */
#ifndef SSKIN_STUDY_BATCH_H
#define SSKIN_STUDY_BATCH_H

#include "study/runner.h"

typedef struct {
    const sskin_job *jobs;
    size_t count;
    uint64_t seed;
    const char *const *measures; /* it ends with NULL */
    size_t width;                /* the number of measures */

    double *values;     /* [count][width] */
    char **failures;    /* of each job: NULL, or why it failed. Without it, a failure ends all. */
    sskin_take **takes; /* if not NULL, the takes are kept here, and not measured */
} sskin_batch;

static inline bool has_failed(const sskin_batch *batch, size_t index) {
    return batch->failures != NULL && batch->failures[index] != NULL;
}

/* job.c. Runs one job on this thread, and fills in its values or its take. */
sskin_status sskin_job_run(const sskin_batch *batch, size_t index);

/* Keeps the message of a failure that costs only job `index`. One that ends all is passed on. */
sskin_status sskin_job_note(const sskin_batch *batch, size_t index, sskin_status status);

/* The values of the measures for a take of the job's arena. */
sskin_status sskin_job_measure(const sskin_job *job, const sskin_take *take, double stalled,
                               const char *const *measures, double *values);

/* executor.c. Runs the jobs that have not yet failed, on this thread's executor or on threads. */
sskin_status sskin_batch_run(const sskin_batch *batch, unsigned threads);

#endif
