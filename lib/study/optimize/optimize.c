/* The search for a better gait, and the check of its winner against the start. */
#include "study/optimize/race.h"

#include "numeric/distributions.h"
#include "study/prediction.h"

#include <string.h>

/* The level of the one-sided test that a winner must pass. */
static const double LEVEL = 0.01;

/* The check's trials are numbered from here, far above the race's. */
static const uint64_t FRESH = UINT64_C(1) << 40;

/* The start has so many short trials first, to see that it gives the measure at all. */
enum { PILOT_TRIALS = 4 };

/* What the check found, for the start and the winner. */
typedef struct {
    sskin_prediction goal[2], drift[2], stalled[2], gain;
    double p_value;
    bool better, within[2]; /* the bound on stalling */
} findings;

/* Trials from FRESH on, of one or two arenas at half their step. The rows go arena by arena. */
static sskin_status run_fresh(const sskin_race *race, sskin_arena *const *arenas, size_t count,
                              size_t trials, double duration, sskin_columns **results) {
    SSKIN_OWNED(sskin_arena) start = NULL;
    SSKIN_OWNED(sskin_arena) winner = NULL;
    SSKIN_TEMPORARY(sskin_job, jobs, count * trials);

    for (size_t i = 0; i < count; i++) {
        sskin_arena **fine = i == START ? &start : &winner;
        SSKIN_TRY(sskin_arena_copy(arenas[i], fine));
        SSKIN_TRY(sskin_arena_set(*fine, "step_rate", 2 * sskin_arena_step_rate(*fine)));
        for (size_t k = 0; k < trials; k++)
            jobs[i * trials + k] =
                (sskin_job){*fine, duration, FRESH + k, SSKIN_PAPER_DRIFT_RATE, true};
    }

    const char *const measures[] = {race->measure, "v_par", "stalled", NULL};
    return sskin_run_jobs(jobs, count * trials, measures, race->seed, race->threads, results);
}

static sskin_prediction predict(const double *values, size_t trials, bool uncertain) {
    sskin_sample sample = {0};
    for (size_t i = 0; i < trials; i++)
        if (isfinite(values[i]))
            sskin_sample_add(&sample, FRESH + i, values[i]);
    return sskin_predict(&sample, uncertain);
}

static sskin_status try_start(const sskin_race *race, sskin_arena *start) {
    const double duration = SCREENING_LENGTH * race->designer->value[DESIGNER_DURATION];
    SSKIN_OWNED(sskin_columns) results = NULL;
    SSKIN_TRY(run_fresh(race, &start, 1, PILOT_TRIALS, duration, &results));

    const double *values = sskin_columns_numbers(results, race->measure);
    if (isnan(predict(values, PILOT_TRIALS, false).mean))
        return SSKIN_FAIL(SSKIN_INVALID,
                          "%s is undefined in this arena, in trials of a quarter of the duration",
                          race->measure);
    return SSKIN_OK;
}

/* A trial of the winner and the same trial of the start share their draw from the calibration, so
 * the test is on their differences. With no direction, the start counts in its own better one. */
static findings judge(const sskin_race *race, sskin_arena *const *arenas, sskin_columns *results) {
    const double *value = race->designer->value;
    const size_t trials = (size_t)value[DESIGNER_TRIALS];
    const double *goal = sskin_columns_numbers(results, race->measure);
    findings found = {0};

    for (size_t i = START; i <= WINNER; i++) {
        const bool uncertain = sskin_arena_is_uncertain(arenas[i]);
        const size_t first = i * trials;
        found.goal[i] = predict(goal + first, trials, uncertain);
        found.drift[i] =
            predict(sskin_columns_numbers(results, "v_par") + first, trials, uncertain);
        found.stalled[i] =
            predict(sskin_columns_numbers(results, "stalled") + first, trials, false);
        found.within[i] = !(found.stalled[i].mean > value[DESIGNER_MAX_STALLED]);
    }

    const double sign = race->leader.sign;
    const double start_sign =
        is_directed(race->designer) ? sign : copysign(1, found.goal[START].mean);
    sskin_sample gains = {0};
    for (size_t i = 0; i < trials; i++)
        if (isfinite(goal[i] + goal[trials + i]))
            sskin_sample_add(&gains, FRESH + i, sign * goal[trials + i] - start_sign * goal[i]);

    /* Student's t squared is Fisher's F. */
    found.gain = sskin_predict(&gains, sskin_arena_is_uncertain(arenas[START]));
    const double t = found.gain.mean != 0 ? found.gain.mean / found.gain.error : 0;
    const double tail = sskin_f_tail(t * t, 1, found.gain.freedom) / 2;
    found.p_value = t > 0 ? tail : 1 - tail;
    found.better = found.p_value < LEVEL && found.within[WINNER];
    return found;
}

static void put_arena(sskin_columns *table, const sskin_race *race, const sskin_design *design,
                      const findings *found, size_t which) {
    const sskin_prediction *goal = &found->goal[which], *drift = &found->drift[which];
    const char *unit = race->unit;

    sskin_columns_put_text(table, "arena", which == START ? "start" : "winner");
    for (size_t i = STEP_AXES * race->space->steps; i < race->space->axes; i++) {
        const sskin_parameter *row = race->space->axis[i].row;
        sskin_columns_put(table, row->name, row->unit,
                          sskin_arena_value(design->arena[which], row->name));
    }

    sskin_columns_put_text(table, "measure", race->measure);
    sskin_columns_put(table, "mean", unit, goal->mean);
    sskin_columns_put(table, "mean_error", unit, sskin_stated(goal, goal->error));
    sskin_columns_put(table, "calibration_error", unit, sskin_stated(goal, goal->calibration));
    sskin_columns_put(table, "simulation_error", unit, sskin_stated(goal, goal->simulation));
    sskin_columns_put(table, "sd", unit, goal->sd);
    sskin_columns_put(table, "mean_par", "m/s", drift->mean);
    sskin_columns_put(table, "mean_par_error", "m/s", sskin_stated(drift, drift->error));
    sskin_columns_put(table, "stalled", "", found->stalled[which].mean);
}

static const char *verdict(const findings *found) {
    if (found->better)
        return "the winner is better than the start";
    if (!found->within[WINNER])
        return "the winner stalls for more than max_stalled, so the start is kept";
    if (!found->within[START])
        return "the winner is not shown to be better, but only it keeps within max_stalled";
    return "the winner is not better in a test at the 1% level, so the start is kept";
}

/* Speeds are said in mm/s. */
static void say(sskin_columns *table, const sskin_race *race, const findings *found) {
    const char *unit = race->unit;
    const bool speed = strcmp(unit, "m/s") == 0;
    const double scale = speed ? 1e3 : 1;
    const sskin_prediction *start = &found->goal[START], *winner = &found->goal[WINNER];

    sskin_say(table, race->space->start,
              "%s: in fresh simulated trials its %s is %.3g +- %.2g%s%s against %.3g +- %.2g (p = "
              "%.2g), and its servos stall for %.1f%% of the time against %.1f%%",
              verdict(found), race->measure, scale * winner->mean,
              scale * sskin_stated(winner, winner->error), unit[0] ? " " : "",
              speed ? "mm/s" : unit, scale * start->mean, scale * sskin_stated(start, start->error),
              found->p_value, 100 * found->stalled[WINNER].mean, 100 * found->stalled[START].mean);
}

/* `checked` is NULL if there was no time for the check. */
static void report(const sskin_race *race, const findings *checked, sskin_design *design) {
    const sskin_prediction none = {NAN, NAN, NAN, NAN, NAN, NAN};
    const findings unchecked = {{none, none}, {none, none}, {none, none}, none, NAN};
    const findings *found = checked != NULL ? checked : &unchecked;
    sskin_columns *result = design->table[RESULT], *check = design->table[CHECK];

    for (size_t i = START; i <= WINNER; i++) {
        put_arena(check, race, design, found, i);
        sskin_columns_end_row(check);
    }

    const bool scored = race->leader.score.count > 0;
    const bool wins =
        checked ? found->better || (found->within[WINNER] && !found->within[START]) : scored;
    design->chosen = wins ? WINNER : START;
    put_arena(result, race, design, found, design->chosen);

    const char *unit = race->unit;
    sskin_columns_put(result, "gain", unit, found->gain.mean);
    sskin_columns_put(result, "gain_error", unit, sskin_stated(&found->gain, found->gain.error));
    sskin_columns_put(result, "p_value", "", found->p_value);
    sskin_columns_put(result, "better", "", checked ? found->better : (double)NAN);
    if (checked)
        say(result, race, found);
    else
        sskin_say(result, race->space->start, "the search was interrupted: %s",
                  scored ? "this is its best so far, and is unchecked"
                         : "no gait had a score yet, so the start is kept");

    sskin_columns_end_row(result);
    for (size_t i = RESULT; i <= PROGRESS; i++)
        sskin_columns_stamp(design->table[i], race->seed);
}

static sskin_status check_winner(const sskin_race *race, sskin_design *design) {
    const double *value = race->designer->value;
    const size_t trials = (size_t)value[DESIGNER_TRIALS];
    SSKIN_OWNED(sskin_columns) results = NULL;
    SSKIN_TRY(run_fresh(race, design->arena, 2, trials, value[DESIGNER_DURATION], &results));

    const findings found = judge(race, design->arena, results);
    report(race, &found, design);

    const sskin_space *space = race->space;
    for (size_t i = STEP_AXES * space->steps; i < space->axes; i++) {
        const char *name = space->axis[i].row->name;
        const double start = sskin_arena_value(space->start, name);
        if (start < space->axis[i].low || start > space->axis[i].high)
            sskin_columns_warn(design->table[RESULT],
                               "the start has %s %g, outside its range, and was compared with the "
                               "winner at that value",
                               name, start);
    }

    size_t lost = 0;
    for (size_t i = 0; i < 2 * trials; i++)
        lost += !isfinite(sskin_columns_numbers(results, race->measure)[i]);
    if (lost > 0)
        sskin_columns_warn(design->table[RESULT],
                           "%zu of the check's %zu trials gave no %s, and are left out", lost,
                           2 * trials, race->measure);
    return SSKIN_OK;
}

/* The drift needs an inactive robot, and phototaxis a light. */
static sskin_status prepare(sskin_race *race, sskin_arena *start, sskin_space *space) {
    const char *measure = race->measure;
    SSKIN_TRY(sskin_job_measure_unit(measure, &race->unit));
    if (strncmp(measure, "v_par", 5) == 0 || strncmp(measure, "v_perp", 6) == 0)
        SSKIN_TRY(sskin_stop_a_robot(start));
    if (strcmp(measure, "v_light") == 0)
        SSKIN_TRY(sskin_arena_set(start, "light", 1));

    /* A check that cannot be made must not first cost the search. */
    const double trials = race->designer->value[DESIGNER_TRIALS];
    const int least = sskin_arena_is_uncertain(start) ? SSKIN_TRIALS_PER_DRAW + 1 : 2;
    if (trials < least || 2 * trials > SSKIN_MAX_JOBS)
        return SSKIN_FAIL(SSKIN_INVALID, "trials is %.0f; the check of this arena needs %d to %d",
                          trials, least, SSKIN_MAX_JOBS / 2);

    SSKIN_TRY(sskin_arena_check_calibration(start));
    SSKIN_TRY(sskin_check_room(start));
    SSKIN_TRY(sskin_space_lay_out(race->designer, start, space));
    SSKIN_TRY(sskin_space_find_room(space));
    return try_start(race, start);
}

static sskin_status search(sskin_race *race, sskin_design *design) {
    /* The check's trials cost twice as much, for each of two arenas. */
    const double *value = race->designer->value;
    const double share = 1 / (1 + 4 * value[DESIGNER_TRIALS] / value[DESIGNER_BUDGET]);

    sskin_status status = sskin_race_run(race, share);
    if (race->leader.score.count > 0)
        SSKIN_TRY(sskin_space_arena(race->space, race->leader.place, &design->arena[WINNER]));
    else
        SSKIN_TRY(sskin_arena_copy(design->arena[START], &design->arena[WINNER]));

    SSKIN_STAGE(share, 1);
    if (status == SSKIN_OK)
        status = check_winner(race, design);

    if (status == SSKIN_INTERRUPTED)
        report(race, NULL, design);
    for (size_t i = RESULT; i <= PROGRESS; i++)
        SSKIN_TRY(sskin_columns_status(design->table[i]));
    return status;
}

sskin_status sskin_optimize(const sskin_designer *designer, const sskin_arena *arena,
                            const char *measure, uint64_t seed, unsigned threads,
                            sskin_design **design) {
    SSKIN_REQUIRE(designer);
    SSKIN_REQUIRE(measure);
    SSKIN_REQUIRE(design);
    SSKIN_TRY(sskin_designer_check(designer, true));

    SSKIN_OWNED(sskin_design) made = NULL;
    SSKIN_TRY(sskin_design_start(RESULT, PROGRESS, &made));
    sskin_space space;
    sskin_race race = {designer, &space, measure, seed, threads, made->table[PROGRESS]};

    SSKIN_TRY(sskin_arena_copy(arena, &made->arena[START]));
    SSKIN_TRY(prepare(&race, made->arena[START], &space));

    const sskin_status status = search(&race, made);
    if (status == SSKIN_OK ||
        (status == SSKIN_INTERRUPTED && sskin_columns_rows(made->table[RESULT]) > 0))
        (void)SSKIN_GIVE(made, design);
    return status;
}
