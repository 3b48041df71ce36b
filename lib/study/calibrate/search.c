#include "study/calibrate/search.h"

#include "core/error.h"
#include "core/random.h"

#include <gsl/gsl_qrng.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The stages' shares of the runs. A small budget has only the later ones. */
enum { STAGES = 4 };
static const double SHARES[STAGES] = {3, 3, 4, 10};

enum { MOST_MISSES = 1000 };

/* Far from the trials that a user runs, so that those are independent of the fit. */
static const uint64_t FIRST_TRIAL = UINT64_C(1) << 62;

/* Numbers of runs. */
typedef struct {
    double takes; /* for all the takes together */
    double ring;  /* for each ring */
} allowance;

/* The least for a stage: the takes' polynomial and offsets, with enough residuals left for one lag
 * or for a statistic to each parameter; and a ring's plane twice over. */
static allowance least_runs(const sskin_problem *problem) {
    const double axes = (double)problem->settings.axes;
    const double takes = (double)(sskin_quadratic_terms(problem->settings.axes) + problem->takes) +
                         ceil(RESIDUALS_PER_STATISTIC * fmax(axes, MOTION_KINDS));
    return (allowance){problem->takes > 0 ? takes : 0, problem->rings > 0 ? 2 * (axes + 4) : 0};
}

/* With these the runs' own noise adds about a third to the errors. */
static allowance usual_runs(const sskin_problem *problem) {
    const double axes = (double)problem->settings.axes;
    const allowance least = least_runs(problem);
    const double first_share = SHARES[0] / (SHARES[0] + SHARES[1] + SHARES[2] + SHARES[3]);

    return (allowance){
        problem->takes > 0 ? fmax(60 * (axes + 2), (least.takes + 1) / first_share) : 0,
        problem->rings > 0 ? fmax(40 * (axes + 1), (least.ring + 1) / first_share) : 0};
}

static double sum_of(const sskin_problem *problem, allowance runs) {
    return runs.takes + (double)problem->rings * runs.ring;
}

/* The start, and each parameter moved from it, for one take and for one ring. */
static size_t probe_count(const sskin_problem *problem) {
    return (problem->settings.axes + 1) * (size_t)((problem->takes > 0) + (problem->rings > 0));
}

/* What the stages may use: the least, and the rest of the budget in the usual proportions. */
static sskin_status share_budget(const sskin_problem *problem, allowance *runs) {
    const double budget = problem->settings.value[CALIBRATOR_RUNS];
    const allowance least = least_runs(problem), usual = usual_runs(problem);
    *runs = usual;
    if (budget == 0)
        return SSKIN_OK;

    const double needed = sum_of(problem, least) + (double)probe_count(problem);
    if (budget < needed)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "runs is %.0f; these data and parameters need at least %.0f, and "
                          "about %.0f for a good fit",
                          budget, needed, sum_of(problem, usual));

    const double spare = (budget - needed) / (sum_of(problem, usual) - sum_of(problem, least));
    runs->takes = least.takes + spare * (usual.takes - least.takes);
    runs->ring = least.ring + spare * (usual.ring - least.ring);
    return SSKIN_OK;
}

static allowance stage_runs(allowance all, size_t first_stage, size_t stage) {
    double shares = 0;
    for (size_t i = first_stage; i < STAGES; i++)
        shares += SHARES[i];
    return (allowance){floor(all.takes * SHARES[stage] / shares),
                       floor(all.ring * SHARES[stage] / shares)};
}

static size_t choose_first_stage(const sskin_problem *problem, allowance all) {
    const allowance least = least_runs(problem);

    for (size_t first = 0; first + 1 < STAGES; first++) {
        const allowance runs = stage_runs(all, first, first);
        if (runs.takes >= least.takes && runs.ring >= least.ring)
            return first;
    }
    return STAGES - 1;
}

static bool same_outcome(const sskin_run *first, const sskin_run *second) {
    return !first->failed && !second->failed && sskin_motion_same(first->value, second->value);
}

/* Fails if a parameter leaves a trial as it was, bit for bit. It spares a long and futile fit. */
static sskin_status probe(const sskin_problem *problem) {
    const size_t axes = problem->settings.axes, count = probe_count(problem);
    sskin_run runs[2 * (MAX_AXES + 1)] = {0};

    size_t first = 0;
    while (first + 1 < problem->takes && problem->source[first].weighed)
        first++;

    for (size_t i = 0; i < count; i++) {
        runs[i].source = i <= axes ? first : problem->takes;
        for (size_t a = 0; a < axes; a++) {
            const sskin_axis *axis = &problem->settings.axis[a];
            runs[i].u[a] = sskin_axis_coordinate(axis, axis->start);
            if (i % (axes + 1) == a + 1)
                runs[i].u[a] -= copysign(1, runs[i].u[a]);
        }
    }
    SSKIN_TRY(sskin_problem_simulate(problem, runs, count, FIRST_TRIAL - 1, true));

    for (size_t a = 0; a < axes; a++) {
        bool matters = false;
        for (size_t start = 0; start < count; start += axes + 1)
            matters = matters || !same_outcome(&runs[start], &runs[start + a + 1]);

        const char *name = problem->settings.axis[a].row->name;
        if (!matters)
            return SSKIN_FAIL(SSKIN_NOT_IDENTIFIABLE,
                              "the data cannot fix %s: it changes nothing in these experiments%s; "
                              "hold it fixed",
                              name,
                              strcmp(name, "ring_mass") == 0 && problem->source[first].weighed
                                  ? ", since the data give the mass of each ring"
                                  : "");
    }
    return SSKIN_OK;
}

/* The next point of a Sobol sequence, shifted at random, that lies within the ranges. A box in a
 * corner of many ranges has few such, so after many misses one is pushed inside. */
static void next_place(const sskin_problem *problem, const sskin_box *box, gsl_qrng *sequence,
                       const double *shift, double *u) {
    for (int attempt = 0; attempt < MOST_MISSES; attempt++) {
        double x[MAX_AXES];
        gsl_qrng_get(sequence, x);
        for (size_t a = 0; a < box->axes; a++)
            x[a] = 2 * fmod(x[a] + shift[a], 1) - 1;
        if (sskin_box_place(box, x, u))
            break;
    }

    for (size_t a = 0; a < box->axes; a++) {
        const sskin_axis *axis = &problem->settings.axis[a];
        u[a] = sskin_axis_coordinate(axis, sskin_axis_value(axis, u[a]));
    }
}

/* Appends runs that fill the box evenly. Each source from `first` to before `end` gets a stretch
 * of them. */
static void place_runs(sskin_problem *problem, const sskin_box *box, size_t first, size_t end,
                       size_t count) {
    sskin_random random =
        sskin_random_stream(problem->seed, FIRST_TRIAL + problem->run_count, SSKIN_STREAM_TRAINING);
    double shift[MAX_AXES];
    for (size_t a = 0; a < box->axes; a++)
        shift[a] = sskin_random_uniform(&random);

    gsl_qrng *sequence = gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)box->axes);
    for (size_t i = 0; i < count; i++) {
        sskin_run *run = &problem->runs[problem->run_count++];
        run->source = first + i * (end - first) / count;
        next_place(problem, box, sequence, shift, run->u);
    }
    gsl_qrng_free(sequence);
}

static sskin_status run_stage(sskin_problem *problem, const sskin_box *box, allowance runs) {
    const size_t done = problem->run_count;

    place_runs(problem, box, 0, problem->takes, (size_t)runs.takes);
    for (size_t i = problem->takes; i < problem->takes + problem->rings; i++)
        place_runs(problem, box, i, i + 1, (size_t)runs.ring);

    return sskin_problem_simulate(problem, &problem->runs[done], problem->run_count - done,
                                  FIRST_TRIAL + done, false);
}

sskin_status sskin_calibration_search(sskin_problem *problem, sskin_emulator *emulator,
                                      sskin_estimate *estimate) {
    allowance all;
    SSKIN_TRY(share_budget(problem, &all));
    SSKIN_TRY(probe(problem));

    problem->runs = calloc((size_t)sum_of(problem, all) + 1, sizeof *problem->runs);
    if (problem->runs == NULL)
        return SSKIN_OUT_OF_MEMORY();

    sskin_box *box = &emulator->box;
    *box = sskin_box_whole(problem->settings.axes);

    const size_t first = choose_first_stage(problem, all);
    for (size_t stage = first; stage < STAGES; stage++) {
        if (stage > first)
            SSKIN_TRY(sskin_box_follow(box, estimate->u, estimate->covariance));
        SSKIN_TRY(run_stage(problem, box, stage_runs(all, first, stage)));

        sskin_emulator_release(emulator);
        SSKIN_TRY(sskin_emulator_build(emulator, problem));
        SSKIN_TRY(sskin_estimate_find(problem, emulator, estimate));
    }
    return SSKIN_OK;
}
