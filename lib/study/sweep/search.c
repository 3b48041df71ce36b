/* The search for a ring: rounds of trials around each answer, and the answers in words. */
#include "study/sweep/curve.h"

/* New trials join a point that is at most this many nodes away, so that the table stays short. */
enum { NEAR_NODES = 2 };

/* Sentences are in g and mm/s. */
static const double MILLI = 1e3;

/* The words for each sskin_goal. */
static const char *const DIRECTIONS[] = {"", "", "", " toward the inactive robot",
                                         " away from the inactive robot"};

typedef struct {
    sskin_sweep *sweep;
    size_t given; /* the points with which each series began */
    sskin_curve curve;
    bool fitted;
    sskin_answers answers;
    sskin_series *series; /* the one that was examined last */
} search;

static sskin_status examine(search *state, size_t index) {
    const sskin_sweep *sweep = state->sweep;
    state->series = &sweep->series[index];

    sskin_curve_lay_out(&state->curve, state->series, state->given);
    state->fitted = sskin_curve_fit(&state->curve, state->series);
    state->answers = (sskin_answers){0};
    if (state->fitted)
        state->answers =
            sskin_curve_answer(&state->curve, sweep->designer->goal, sweep->designer->drift);
    return sskin_progress((double)index / (double)sweep->count);
}

static sskin_status want_trials(const search *state, size_t node) {
    sskin_series *series = state->series;
    const sskin_curve *curve = &state->curve;
    const double mass = curve->mass[node];
    const double low = curve->mass[node > NEAR_NODES ? node - NEAR_NODES : 0];
    const double high =
        curve->mass[node + NEAR_NODES < curve->drift.nodes ? node + NEAR_NODES : node];

    size_t chosen = 0;
    for (size_t i = 0; i < series->count; i++)
        if (fabs(series->points[i].mass - mass) < fabs(series->points[chosen].mass - mass))
            chosen = i;

    /* An error bar needs two trials, or for a calibrated arena two draws. */
    sskin_point *nearest = &series->points[chosen];
    const double half = ceil(state->sweep->designer->value[DESIGNER_TRIALS] / 2);
    const size_t trials = (size_t)fmax(half, nearest->uncertain ? 2 * SSKIN_TRIALS_PER_DRAW : 2);

    if (nearest->mass < low || nearest->mass > high)
        return sskin_series_add(state->sweep, series, mass, trials);
    nearest->wanted += trials;
    return SSKIN_OK;
}

/* Trials at the two quartiles of a stretch tell both the level and the slope within it, which are
 * what a crossing and a peak turn on. */
static sskin_status run_round(search *state) {
    for (size_t i = 0; i < state->sweep->count; i++) {
        SSKIN_TRY(examine(state, i));

        for (size_t k = 0; k < state->answers.count; k++) {
            const sskin_answer *answer = &state->answers.answer[k];
            const size_t quarter = (answer->last - answer->first) / 4;
            SSKIN_TRY(want_trials(state, answer->first + quarter));
            SSKIN_TRY(want_trials(state, answer->last - quarter));
        }
    }
    return sskin_sweep_run(state->sweep);
}

static void list_none(const search *state, sskin_columns *rings) {
    const sskin_designer *designer = state->sweep->designer;
    const sskin_curve *curve = &state->curve;
    const double lightest = MILLI * curve->mass[0],
                 heaviest = MILLI * curve->mass[curve->drift.nodes - 1];

    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < curve->drift.nodes; i++) {
        const double reach = SSKIN_Z_95 * sskin_process_error(&curve->drift, i);
        least = fmin(least, MILLI * (curve->drift.mean[i] - reach));
        most = fmax(most, MILLI * (curve->drift.mean[i] + reach));
    }

    if (!state->fitted)
        sskin_say(rings, state->series->arena,
                  "no ring can be chosen, since too few trials gave a drift");
    else if (designer->goal == SSKIN_GOAL_DRIFT)
        sskin_say(rings, state->series->arena,
                  "no ring from %g to %g g drifts at %g mm/s: all lie within %.2g to %.2g mm/s",
                  lightest, heaviest, MILLI * designer->drift, least, most);
    else
        sskin_say(rings, state->series->arena,
                  "no ring from %g to %g g drifts measurably%s: all lie within %.2g to %.2g mm/s",
                  lightest, heaviest, DIRECTIONS[designer->goal], least, most);

    sskin_columns_put_text(rings, "series", state->series->label);
    sskin_columns_put_text(rings, "verdict", "none");
    SSKIN_ADD_ROW(rings, NAN, NAN, NAN, NAN, NAN);
}

static void list_answer(const search *state, const sskin_answer *answer, sskin_columns *rings) {
    const sskin_designer *designer = state->sweep->designer;
    const double low = state->curve.mass[answer->first], high = state->curve.mass[answer->last];
    const bool at_end = answer->first == 0 || answer->last + 1 == state->curve.drift.nodes;

    if (!answer->found)
        sskin_say(rings, state->series->arena,
                  "a ring of %g to %g g may %s%s, but these trials cannot tell: one of %g g drifts "
                  "at %.3g +- %.2g mm/s, and to shrink that error, %s",
                  MILLI * low, MILLI * high,
                  designer->goal == SSKIN_GOAL_DRIFT ? "have that drift" : "be the fastest",
                  DIRECTIONS[designer->goal], MILLI * answer->mass, MILLI * answer->drift,
                  MILLI * answer->error, sskin_advice(answer->share));
    else if (designer->goal == SSKIN_GOAL_DRIFT)
        sskin_say(rings, state->series->arena,
                  "a ring of %g g drifts at %g mm/s (95%%: %g to %g g)", MILLI * answer->mass,
                  MILLI * designer->drift, MILLI * low, MILLI * high);
    else
        sskin_say(rings, state->series->arena,
                  "a ring of %g g is the fastest%s, at %.3g +- %.2g mm/s (95%%: %g to %g g)%s",
                  MILLI * answer->mass, DIRECTIONS[designer->goal], MILLI * answer->drift,
                  MILLI * answer->error, MILLI * low, MILLI * high,
                  at_end ? "; one beyond the swept masses may be faster" : "");

    sskin_columns_put_text(rings, "series", state->series->label);
    sskin_columns_put_text(rings, "verdict", answer->found ? "found" : "possible");
    SSKIN_ADD_ROW(rings, answer->mass, low, high, answer->drift, answer->error);
}

/* What was found comes before what is merely possible. */
static void list_series(const search *state, sskin_columns *rings) {
    if (state->answers.count == 0)
        list_none(state, rings);

    for (int found = 1; found >= 0; found--)
        for (size_t k = 0; k < state->answers.count; k++)
            if (state->answers.answer[k].found == found)
                list_answer(state, &state->answers.answer[k], rings);
}

static int by_mass(const void *first, const void *second) {
    const double a = ((const sskin_point *)first)->mass, b = ((const sskin_point *)second)->mass;
    return (a > b) - (a < b);
}

sskin_status sskin_sweep_search(sskin_sweep *sweep, sskin_columns *rings) {
    SSKIN_TEMPORARY(search, state, 1);
    state->sweep = sweep;
    state->given = sweep->series[0].count;

    for (int round = 0; round < (int)sweep->designer->value[DESIGNER_ROUNDS]; round++)
        SSKIN_TRY(run_round(state));

    for (size_t i = 0; i < sweep->count; i++) {
        SSKIN_TRY(examine(state, i));
        list_series(state, rings);
        qsort(sweep->series[i].points, sweep->series[i].count, sizeof(sskin_point), by_mass);
    }
    return SSKIN_OK;
}
