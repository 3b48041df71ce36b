/* A few jobs that are run together: the unit of work for a thread or an executor. */
#ifndef SSKIN_STUDY_GROUP_H
#define SSKIN_STUDY_GROUP_H

#include "study/runner.h"

enum { MAX_GROUP = 8 };

/* The measure that comes from the simulation itself, and not from its take. */
#define STALLED "stalled"

typedef struct {
    const sskin_job *jobs;
    size_t count;
    uint64_t seed;
    const char *const *measures; /* it ends with NULL */
    size_t width;                /* the number of measures */

    double *values;     /* [count][width] */
    char **failures;    /* of each job: NULL, or why it failed. Without it, a failure ends all. */
    sskin_take **takes; /* if not NULL, the takes are kept here, and not measured */
} sskin_group;

/* group.c. Runs the jobs on this thread, and fills in their values or failures. */
sskin_status sskin_group_run(const sskin_group *group);

/* Keeps the message of a failure that costs only job `index`. One that ends all is passed on. */
sskin_status sskin_group_note(const sskin_group *group, size_t index, sskin_status status);

/* A copy of the job's arena, with frame_rate and step_rate as high as the job needs. The caller
 * frees it, even after a failure. */
sskin_status sskin_job_arena(const sskin_job *job, uint64_t seed, sskin_arena **arena);

/* The values of the measures for a take of the job's arena. */
sskin_status sskin_job_measure(const sskin_job *job, const sskin_take *take, double stalled,
                               const char *const *measures, double *values);

/* executor.c. Runs groups on this thread's executor, or else on threads. */
sskin_status sskin_groups_run(const sskin_group *groups, size_t count, unsigned threads);

/* runner.c. Runs any number of jobs, in groups. Those that have failed already are left out. */
sskin_status sskin_run_in_groups(const sskin_group *all, unsigned threads);

#endif
