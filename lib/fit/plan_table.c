/* A whole plan: each ring with its interval, its drift, its trials and its sensitivities. */
#include "core/error.h"
#include "fit/intervals.h"
#include "fit/plan.h"
#include "fit/slopes.h"
#include "table/result.h"

#include <stdio.h>
#include <string.h>

enum { MASS, MASS_ERROR, MASS_LOW, MASS_HIGH, RATIO, MEAN, MEAN_ERROR, TRIALS, PLAN_COLUMNS };

typedef struct {
    const sskin_model *model;
    const sskin_fit *fit; /* NULL if no fitted parameter gives the plan an error */
    double confidence;

    bool chosen; /* the user gave the mass, so it has no interval */
    curve_goal goal;
    double ring_mass[SSKIN_PLAN_MAX_RINGS];
    size_t count, left_out;
} request;

static sskin_status find_rings(request *asked, const char *goal, double value) {
    SSKIN_REQUIRE(goal);
    asked->count = 1;

    if (strcmp(goal, "drift") == 0) {
        asked->goal = (curve_goal){.is_ring_mass = true, .drift = value};
        return sskin_plan_rings(asked->model, value, asked->ring_mass, &asked->count,
                                &asked->left_out);
    }
    if (strcmp(goal, "fastest_backward") == 0) {
        asked->goal = (curve_goal){.is_ring_mass = true, .turns = true};
        return sskin_plan_fastest_backward(asked->model, asked->ring_mass, NULL);
    }
    if (strcmp(goal, "ring_mass") == 0) {
        asked->chosen = true;
        asked->ring_mass[0] = value;
        return sskin_plan_check_ring(asked->model, value);
    }
    return SSKIN_FAIL(SSKIN_UNKNOWN_NAME,
                      "the goal is '%.80s'; allowed: drift, fastest_backward, ring_mass", goal);
}

static sskin_status fill_row(const request *asked, size_t row, double *const *column,
                             sskin_columns *plan) {
    const double mass = asked->ring_mass[row];
    column[MASS][row] = mass;
    column[RATIO][row] = sskin_ratio_of(asked->model, mass);
    SSKIN_TRY(sskin_model_predict(asked->model, &column[RATIO][row], 1, NULL, NULL,
                                  &column[MEAN][row], NULL, NULL));

    const sskin_status status =
        sskin_plan_trials(asked->model, mass, asked->confidence, &column[TRIALS][row]);
    if (status == SSKIN_NO_SOLUTION)
        SSKIN_TRY(sskin_columns_warn(plan, "%s", sskin_last_error()));
    else
        SSKIN_TRY(status);

    if (asked->fit == NULL)
        return SSKIN_OK;

    column[MEAN_ERROR][row] = sskin_fit_ring_error(asked->fit, mass);
    if (fabs(column[MEAN][row]) < WIDTH_95 * column[MEAN_ERROR][row])
        SSKIN_TRY(sskin_columns_warn(plan,
                                     "the fit does not fix the sign of the drift at %.3g kg, so it "
                                     "may take many more trials",
                                     mass));
    if (asked->chosen)
        return SSKIN_OK;

    place_interval interval;
    SSKIN_TRY(sskin_fit_interval(asked->fit, asked->goal, mass, &interval));
    column[MASS_ERROR][row] = interval.error;
    column[MASS_LOW][row] = interval.low;
    column[MASS_HIGH][row] = interval.high;
    return SSKIN_OK;
}

static sskin_status add_sensitivity(const request *asked, const sskin_parameter *by,
                                    sskin_columns *plan) {
    char name[64], unit[64];
    snprintf(name, sizeof name, "sensitivity:%s", by->name);
    snprintf(unit, sizeof unit, "m/s%s%s", by->unit[0] != '\0' ? " per " : "", by->unit);

    double *column = NULL;
    SSKIN_TRY(sskin_columns_add(plan, name, unit, &column));
    for (size_t row = 0; row < asked->count; row++)
        SSKIN_TRY(
            sskin_plan_sensitivity(asked->model, asked->ring_mass[row], by->name, &column[row]));
    return SSKIN_OK;
}

static sskin_status fill_plan(const request *asked, sskin_columns *plan) {
    static const char *const heading[PLAN_COLUMNS][2] = {
        {"ring_mass", "kg"},       {"ring_mass_error", "kg"}, {"ring_mass_low", "kg"},
        {"ring_mass_high", "kg"},  {"mass_ratio", ""},        {"mean_par", "m/s"},
        {"mean_par_error", "m/s"}, {"trials_needed", ""}};

    double *column[PLAN_COLUMNS];
    for (size_t k = 0; k < PLAN_COLUMNS; k++)
        SSKIN_TRY(sskin_columns_add(plan, heading[k][0], heading[k][1], &column[k]));
    for (size_t row = 0; row < asked->count; row++)
        SSKIN_TRY(fill_row(asked, row, column, plan));

    for (size_t k = 0; k < MODEL_PARAMETER_COUNT; k++)
        if (sskin_model_parameter(k)->choices == NULL)
            SSKIN_TRY(add_sensitivity(asked, sskin_model_parameter(k), plan));

    if (asked->left_out > 0)
        SSKIN_TRY(sskin_columns_warn(plan, "the model also gives this drift far outside the "
                                           "measured masses; that is left out"));
    if (asked->fit == NULL)
        SSKIN_TRY(sskin_columns_warn(
            plan,
            "this plan has no error estimate, since it comes from a model alone; fit your own "
            "data and plan from the fit, or simulate your robots with sskin-design"));
    return SSKIN_OK;
}

static sskin_status make_plan(request *asked, const char *goal, double value,
                              sskin_columns **plan) {
    SSKIN_REQUIRE(plan);
    SSKIN_TRY(find_rings(asked, goal, value));

    sskin_columns *made = NULL;
    SSKIN_TRY(sskin_columns_new(asked->count, &made));

    const sskin_status status = fill_plan(asked, made);
    if (status == SSKIN_OK)
        *plan = made;
    else
        sskin_columns_free(made);
    return status;
}

sskin_status sskin_fit_plan(const sskin_fit *fit, const char *goal, double value, double confidence,
                            sskin_columns **plan) {
    SSKIN_REQUIRE(fit);

    request asked = {.model = &fit->model[0], .confidence = confidence};
    if (fit->space.count > 0)
        asked.fit = fit;
    return make_plan(&asked, goal, value, plan);
}

sskin_status sskin_fit_transfer(const sskin_fit *fit, sskin_model *model) {
    SSKIN_REQUIRE(fit);
    SSKIN_REQUIRE(model);
    if (fit->space.count == 0)
        return SSKIN_OK;

    for (size_t i = 0; i < fit->space.count; i++)
        model->value[fit->space.axis[i].parameter] = fit->values[i];
    model->evidence = fit->model[0].evidence;
    return SSKIN_OK;
}

sskin_status sskin_model_plan(const sskin_model *model, const char *goal, double value,
                              double confidence, sskin_columns **plan) {
    SSKIN_REQUIRE(model);

    request asked = {.model = model, .confidence = confidence};
    return make_plan(&asked, goal, value, plan);
}
