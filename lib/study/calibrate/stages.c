/* The simulations of a calibration. A run draws one arena, and in it imitates one of the takes and
 * every ring. Each stage draws its runs about the estimate of the stage before. */
#include "study/calibrate/problem.h"

#include <math.h>
#include <string.h>

/* The first stage draws from the priors. It only finds the neighbourhood, so its takes are cut to
 * this length (s), and it is forgotten. The later stages are pooled. */
enum { STAGES = 3 };
static const double FIRST_DURATION = 30;

/* The usual runs in a stage. Four times as many would narrow the errors by only about a sixth. */
enum { BASE_RUNS = 100, RUNS_PER_AXIS = 3 };

/* Far from the trials that a user runs, so that those are independent of the fit. */
static const uint64_t FIRST_TRIAL = UINT64_C(1) << 62;

typedef struct {
    size_t count;
    double longest_take;        /* s */
    double (*values)[MAX_AXES]; /* of the free parameters, in each run */
} stage;

/* The trials in a run. Each has a block of its own. */
static size_t trials_per_run(const sskin_problem *problem) {
    return (problem->takes > 0) + problem->rings;
}

static double gap_of(const sskin_problem *problem, const sskin_source *source, size_t k,
                     double simulated) {
    const sskin_label *label = &problem->label[k];
    if (label->gap == GAP_OF_LOGS)
        return log((simulated + label->offset) / source->measured[k]);
    if (label->gap == GAP_OF_MEANS)
        return (simulated - label->measured) / DRIFT_UNIT;

    /* A normal deviation's mean size is sqrt(2 / pi) of the spread. Squares would need no such
     * assumption, but a few wild runs would rule their plane. */
    return sqrt(M_PI / 2) * fabs(simulated + label->offset) / label->measured - 1;
}

/* The source that a block imitates in one row of the evidence. */
static const sskin_source *source_of(const sskin_problem *problem, size_t block, size_t row) {
    if (problem->block[block].part == PART_TAKES)
        return &problem->source[problem->evidence.take[row]];
    return &problem->source[problem->takes + block - (problem->takes > 0)];
}

/* The caller frees the jobs' arenas. */
static sskin_status make_jobs(sskin_problem *problem, const stage *runs, size_t block,
                              sskin_job *jobs) {
    for (size_t i = 0; i < runs->count; i++) {
        const sskin_source *source = source_of(problem, block, problem->evidence.runs + i);
        jobs[i] = (sskin_job){NULL, source->duration, FIRST_TRIAL + problem->trials++};
        memcpy(jobs[i].noise, source->noise, sizeof source->noise);
        if (problem->block[block].part == PART_TAKES)
            jobs[i].duration = fmin(source->duration, runs->longest_take);
        else
            jobs[i].drift_rate = problem->drift_rate;

        SSKIN_TRY(sskin_problem_imitate(problem, source, runs->values[i],
                                        (sskin_arena **)&jobs[i].arena));
    }
    return SSKIN_OK;
}

/* Writes one block's gaps in the rows after those that the evidence counts. */
static sskin_status run_block(sskin_problem *problem, const stage *runs, size_t b) {
    const sskin_evidence *evidence = &problem->evidence;
    const sskin_block *block = &problem->block[b];
    const char *measures[MAX_BLOCK + 1] = {0};
    for (size_t k = 0; k < block->count; k++)
        measures[k] = problem->label[block->first + k].measure;

    SSKIN_TEMPORARY(sskin_job, jobs, runs->count);
    SSKIN_OWNED(sskin_columns) table = NULL;
    sskin_status status = make_jobs(problem, runs, b, jobs);
    if (status == SSKIN_OK)
        status =
            sskin_run_jobs(jobs, runs->count, measures, problem->seed, problem->threads, &table);
    for (size_t i = 0; i < runs->count; i++)
        sskin_arena_free((sskin_arena *)jobs[i].arena);
    SSKIN_TRY(status);

    for (size_t k = block->first; k < block->first + block->count; k++) {
        const double *simulated = sskin_columns_numbers(table, problem->label[k].measure);
        for (size_t i = 0, row = evidence->runs; i < runs->count; i++, row++)
            evidence->gaps[row * evidence->statistics + k] =
                gap_of(problem, source_of(problem, b, row), k, simulated[i]);
    }
    return SSKIN_OK;
}

static sskin_status run_forecasts(const sskin_problem *problem, const stage *runs) {
    const sskin_evidence *evidence = &problem->evidence;

    for (size_t i = 0, count = 0; i < runs->count && evidence->statistics > problem->labels; i++) {
        double *gaps = &evidence->gaps[(evidence->runs + i) * evidence->statistics];
        const sskin_status status =
            sskin_problem_forecast(problem, runs->values[i], gaps + problem->labels, &count);
        if (sskin_ends_all_trials(status))
            return status;
        if (status != SSKIN_OK)
            gaps[0] = NAN;
    }
    return SSKIN_OK;
}

/* Adds to the evidence the runs in which no trial failed. */
static void keep_runs(sskin_problem *problem, const stage *runs) {
    sskin_evidence *evidence = &problem->evidence;
    const size_t width = evidence->statistics, first = evidence->runs;

    for (size_t i = 0; i < runs->count; i++) {
        const size_t row = evidence->runs;
        evidence->take[row] = evidence->take[first + i];

        for (size_t a = 0; a < evidence->axes; a++)
            evidence->u[row * evidence->axes + a] =
                sskin_axis_coordinate(&problem->settings.axis[a], runs->values[i][a]);

        bool whole = true;
        for (size_t k = 0; k < width; k++) {
            evidence->gaps[row * width + k] = evidence->gaps[(first + i) * width + k];
            whole = whole && isfinite(evidence->gaps[row * width + k]);
        }
        evidence->runs += whole;
        problem->failures += whole ? 0 : trials_per_run(problem);
    }
}

static sskin_status run_stage(sskin_problem *problem, const stage *runs, bool last) {
    sskin_evidence *evidence = &problem->evidence;
    SSKIN_TRY(sskin_problem_apply(problem));

    for (size_t i = 0; i < runs->count; i++) {
        SSKIN_OWNED(sskin_arena) drawn = NULL;
        SSKIN_TRY(sskin_arena_sample(problem->arena, problem->seed,
                                     FIRST_TRIAL + problem->trials + i, &drawn));
        for (size_t a = 0; a < evidence->axes; a++)
            runs->values[i][a] = sskin_arena_value(drawn, problem->settings.axis[a].row->name);
        evidence->take[evidence->runs + i] = i % evidence->takes;
    }

    const size_t blocks = trials_per_run(problem);
    for (size_t b = 0; b < blocks; b++) {
        SSKIN_STAGE((double)b / (double)blocks, (double)(b + 1) / (double)blocks);
        SSKIN_TRY(run_block(problem, runs, b));
    }

    SSKIN_STAGE(1, 1); /* the rest shows no progress */
    SSKIN_TRY(run_forecasts(problem, runs));
    keep_runs(problem, runs);
    sskin_problem_weigh_forecasts(problem);
    return sskin_find_posterior(evidence, !last, &problem->found);
}

/* A small budget has only the later stages. */
static sskin_status plan(const sskin_problem *problem, size_t *stages, size_t *runs) {
    const sskin_evidence *evidence = &problem->evidence;
    const size_t budget = (size_t)problem->settings.value[CALIBRATOR_RUNS];
    const size_t least = sskin_least_runs(evidence->axes, evidence->takes);
    const size_t usual = BASE_RUNS + RUNS_PER_AXIS * evidence->axes + evidence->takes;

    const size_t trials = trials_per_run(problem);
    const size_t all = budget > 0 ? budget / trials : STAGES * usual;
    if (all < least)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "runs is %zu; these data and parameters need at least %zu, and about %zu "
                          "for a good fit",
                          budget, least * trials, STAGES * usual * trials);

    *stages = (size_t)fmin(fmax((double)all / (double)(2 * least), 1), STAGES);
    *runs = all / *stages;
    return SSKIN_OK;
}

sskin_status sskin_problem_solve(sskin_problem *problem) {
    sskin_evidence *evidence = &problem->evidence;
    evidence->axes = problem->settings.axes;
    evidence->takes = problem->takes > 0 ? problem->takes : 1;
    evidence->statistic = problem->statistic;
    evidence->block = problem->block;

    size_t stages = 0;
    stage runs = {0};
    SSKIN_TRY(plan(problem, &stages, &runs.count));
    SSKIN_TRY(sskin_problem_count_forecasts(problem));

    const size_t rows = stages * runs.count;
    SSKIN_TEMPORARY(double, values, (runs.count * MAX_AXES));
    SSKIN_TEMPORARY(double, u, (rows * evidence->axes));
    SSKIN_TEMPORARY(double, gaps, (rows * evidence->statistics));
    SSKIN_TEMPORARY(size_t, take, rows);
    runs.values = (double(*)[MAX_AXES])values;
    evidence->u = u;
    evidence->gaps = gaps;
    evidence->take = take;

    for (size_t a = 0; a < evidence->axes; a++)
        problem->found.covariance[a * evidence->axes + a] = PRIOR_ERROR * PRIOR_ERROR;

    for (size_t left = stages; left > 0; left--) {
        runs.longest_take = left == STAGES ? FIRST_DURATION : (double)INFINITY;
        SSKIN_STAGE(1 - (double)left / (double)stages, 1 - (double)(left - 1) / (double)stages);
        SSKIN_TRY(run_stage(problem, &runs, left == 1));

        if (left == STAGES)
            evidence->runs = 0;
    }
    return SSKIN_OK;
}
