/* The search for a ring: rounds of trials around each answer, and the answers in words. */
#include "study/sweep/curve.h"
#include "study/sweep/tables.h"

#include "core/number.h"
#include "core/work.h"
#include "table/sheet.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* New trials join a point that is at most this many nodes away, so that the table stays short. */
enum { NEAR_NODES = 2 };

/* Sentences are in g and mm/s. */
static const double MILLI = 1e3;

typedef struct {
    sskin_study *study;
    size_t given; /* the points with which each series began */
    sskin_curve curve;
    bool fitted;
    sskin_answers answers;
} search;

static sskin_status examine(search *state, size_t index) {
    const sskin_study *study = state->study;
    const sskin_series *series = &study->series[index];

    sskin_curve_lay_out(&state->curve, series, state->given);
    state->fitted = sskin_curve_fit(&state->curve, series);
    state->answers = (sskin_answers){0};
    if (state->fitted)
        state->answers =
            sskin_curve_answer(&state->curve, study->designer->goal, study->designer->drift);
    return sskin_progress((double)index / (double)study->count);
}

static sskin_status want_trials(const search *state, sskin_series *series, size_t node) {
    const sskin_curve *curve = &state->curve;
    const double mass = curve->mass[node];
    const double low = curve->mass[node > NEAR_NODES ? node - NEAR_NODES : 0];
    const double high = curve->mass[node + NEAR_NODES < curve->nodes ? node + NEAR_NODES : node];

    size_t chosen = 0;
    for (size_t i = 0; i < series->count; i++)
        if (fabs(series->points[i].mass - mass) < fabs(series->points[chosen].mass - mass))
            chosen = i;

    if (series->points[chosen].mass < low || series->points[chosen].mass > high) {
        chosen = series->count;
        SSKIN_TRY(sskin_series_add(state->study, series, mass));
    }

    const double trials = state->study->designer->value[DESIGNER_TRIALS];
    series->points[chosen].wanted += (size_t)fmax(ceil(trials / 2), 2);
    return SSKIN_OK;
}

/* Trials at the two quartiles of a stretch tell both the level and the slope within it, which are
 * what a crossing and a peak turn on. */
static sskin_status run_round(search *state) {
    for (size_t i = 0; i < state->study->count; i++) {
        SSKIN_TRY(examine(state, i));

        for (size_t k = 0; k < state->answers.count; k++) {
            const sskin_answer *answer = &state->answers.answer[k];
            const size_t quarter = (answer->last - answer->first) / 4;
            SSKIN_TRY(want_trials(state, &state->study->series[i], answer->first + quarter));
            SSKIN_TRY(want_trials(state, &state->study->series[i], answer->last - quarter));
        }
    }
    return sskin_study_run(state->study);
}

__attribute__((format(printf, 2, 3))) static void say(sskin_sheet *sheet, const char *format, ...) {
    char text[SSKIN_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    sskin_vformat(text, sizeof text, format, arguments);
    va_end(arguments);

    sskin_sheet_text(sheet, "text", text);
}

static const char *direction_words(sskin_goal goal) {
    if (goal == SSKIN_GOAL_FASTEST)
        return "";
    return goal == SSKIN_GOAL_FASTEST_TOWARD ? " toward the inactive robot"
                                             : " away from the inactive robot";
}

static void list_none(const search *state, sskin_sheet *sheet) {
    const sskin_designer *designer = state->study->designer;
    const sskin_curve *curve = &state->curve;
    const double lightest = MILLI * curve->mass[0],
                 heaviest = MILLI * curve->mass[curve->nodes - 1];

    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < curve->nodes; i++) {
        least = fmin(least, MILLI * (curve->mean[i] - Z_95 * sskin_curve_error(curve, i)));
        most = fmax(most, MILLI * (curve->mean[i] + Z_95 * sskin_curve_error(curve, i)));
    }

    if (!state->fitted)
        say(sheet, "no ring can be chosen, since too few trials gave a drift");
    else if (designer->goal == SSKIN_GOAL_DRIFT)
        say(sheet, "no ring from %g to %g g drifts at %g mm/s: all lie within %.2g to %.2g mm/s",
            lightest, heaviest, MILLI * designer->drift, least, most);
    else
        say(sheet, "no ring from %g to %g g drifts measurably%s: all lie within %.2g to %.2g mm/s",
            lightest, heaviest, direction_words(designer->goal), least, most);

    sskin_sheet_text(sheet, "verdict", "none");
    SSKIN_SHEET_ROW(sheet, NAN, NAN, NAN, NAN, NAN);
}

static void list_answer(const search *state, const sskin_answer *answer, sskin_sheet *sheet) {
    const sskin_designer *designer = state->study->designer;
    const double low = state->curve.mass[answer->first], high = state->curve.mass[answer->last];
    const bool at_end = answer->first == 0 || answer->last + 1 == state->curve.nodes;

    if (designer->goal == SSKIN_GOAL_DRIFT && answer->found)
        say(sheet, "a ring of %g g drifts at %g mm/s (95%%: %g to %g g)", MILLI * answer->mass,
            MILLI * designer->drift, MILLI * low, MILLI * high);
    else if (designer->goal == SSKIN_GOAL_DRIFT)
        say(sheet, "a ring of %g to %g g may drift at %g mm/s, but these trials cannot tell",
            MILLI * low, MILLI * high, MILLI * designer->drift);
    else if (answer->found)
        say(sheet, "a ring of %g g is the fastest%s, at %.3g +- %.2g mm/s (95%%: %g to %g g)%s",
            MILLI * answer->mass, direction_words(designer->goal), MILLI * answer->drift,
            MILLI * answer->error, MILLI * low, MILLI * high,
            at_end ? "; one beyond the swept masses may be faster" : "");
    else
        say(sheet, "a ring of %g to %g g may be the fastest%s, but these trials cannot tell",
            MILLI * low, MILLI * high, direction_words(designer->goal));

    sskin_sheet_text(sheet, "verdict", answer->found ? "found" : "possible");
    SSKIN_SHEET_ROW(sheet, answer->mass, low, high, answer->drift, answer->error);
}

static size_t answer_count(const search *state) {
    return state->answers.still ? 0 : state->answers.count;
}

/* What was found comes before what is merely possible. */
static void list_series(const search *state, const char *label, sskin_sheet *sheet) {
    if (answer_count(state) == 0) {
        sskin_sheet_text(sheet, "series", label);
        list_none(state, sheet);
    }

    for (int found = 1; found >= 0; found--)
        for (size_t k = 0; k < answer_count(state); k++)
            if (state->answers.answer[k].found == found) {
                sskin_sheet_text(sheet, "series", label);
                list_answer(state, &state->answers.answer[k], sheet);
            }
}

static sskin_status list_rings(search *state, size_t series_count, sskin_columns **table) {
    static const sskin_column_head heads[] = {{"series"},
                                              {"verdict"},
                                              {"ring_mass", "kg"},
                                              {"low", "kg"},
                                              {"high", "kg"},
                                              {"mean_par", "m/s"},
                                              {"mean_par_error", "m/s"},
                                              {"text"},
                                              {0}};

    size_t rows = 0;
    for (size_t i = 0; i < series_count; i++) {
        SSKIN_TRY(examine(state, i));
        rows += answer_count(state) > 0 ? answer_count(state) : 1;
    }

    sskin_sheet sheet = sskin_sheet_open(heads, rows);
    for (size_t i = 0; i < series_count && sheet.status == SSKIN_OK; i++) {
        sheet.status = examine(state, i);
        list_series(state, state->study->series[i].label, &sheet);
    }
    return sskin_sheet_close(&sheet, table);
}

static int by_mass(const void *first, const void *second) {
    const double a = ((const sskin_point *)first)->mass, b = ((const sskin_point *)second)->mass;
    return (a > b) - (a < b);
}

static sskin_status seek(search *state, sskin_columns **rings) {
    sskin_study *study = state->study;
    if (study->designer->goal == SSKIN_GOAL_NONE)
        return list_rings(state, 0, rings);

    for (int round = 0; round < (int)study->designer->value[DESIGNER_ROUNDS]; round++)
        SSKIN_TRY(run_round(state));
    SSKIN_TRY(list_rings(state, study->count, rings));

    for (size_t i = 0; i < study->count; i++)
        qsort(study->series[i].points, study->series[i].count, sizeof(sskin_point), by_mass);
    return SSKIN_OK;
}

sskin_status sskin_study_search(sskin_study *study, sskin_columns **rings) {
    search *state = calloc(1, sizeof *state);
    if (state == NULL)
        return SSKIN_OUT_OF_MEMORY();
    state->study = study;
    state->given = study->series[0].count;

    const sskin_status status = seek(state, rings);
    free(state);
    return status;
}
