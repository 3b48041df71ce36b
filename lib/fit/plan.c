/* Planning: which ring to build, how many trials to run, and which parameters matter. */
#include "core/error.h"
#include "core/number.h"
#include "fit/handle.h"
#include "numeric/distributions.h"
#include "table/columns.h"

#include <gsl/gsl_statistics_double.h>
#include <stdio.h>
#include <string.h>

/* How far past the measured masses a fit may plan: about the step from one of the paper's rings to
 * the next. Further out, the curve is the model's assumption rather than the data's. */
static const double REACH = 2;

/* The curve levels off for the lightest rings, and rounding may put its lowest point there. A true
 * turn is lower than that level by more than this share. */
static const double LEVEL = 1e-9;

static const sskin_parameter CONFIDENCE = {"confidence", "", .min = 0.5, .max = 1,
                                           .flags = SSKIN_OPEN_MIN | SSKIN_OPEN_MAX};

#define WHAT_TO_DO "sskin-design (sskin.design in Python), which simulates the robots themselves"

static double robot_mass_of(const sskin_model *model) {
    return sskin_model_settings(model).value[MODEL_ROBOT_MASS];
}

static sskin_status check_model(const sskin_model *model) {
    SSKIN_TRY(sskin_model_check(model));

    double evidence[EVIDENCE_COUNT];
    if (sskin_model_evidence(model, evidence) && evidence[EVIDENCE_P_VALUE] < POOR_FIT)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "the data reject this fit (p = %.2g, below %g), so a plan from it would "
                          "promise what they deny; use " WHAT_TO_DO,
                          evidence[EVIDENCE_P_VALUE], POOR_FIT);
    return SSKIN_OK;
}

static sskin_status check_reach(const sskin_model *model, double ring_mass) {
    double evidence[EVIDENCE_COUNT];
    if (!sskin_model_evidence(model, evidence))
        return SSKIN_OK;

    const double robot_mass = robot_mass_of(model), ratio = robot_mass / ring_mass;
    const double lowest = evidence[EVIDENCE_LOWEST], highest = evidence[EVIDENCE_HIGHEST];
    if (ratio * REACH >= lowest && ratio <= highest * REACH)
        return SSKIN_OK;
    return SSKIN_FAIL(SSKIN_INVALID,
                      "a ring of %.3g kg is far outside the measured masses (%.3g to %.3g kg, for "
                      "robots of %.3g kg), and a fit plans only a factor of %g beyond them; "
                      "measure such a ring, or use " WHAT_TO_DO,
                      ring_mass, robot_mass / highest, robot_mass / lowest, robot_mass, REACH);
}

static sskin_status check_ring(const sskin_model *model, double ring_mass) {
    SSKIN_TRY(check_model(model));

    const double robot_mass = robot_mass_of(model);
    const sskin_parameter row = {"ring_mass", "kg", .min = robot_mass * MODEL_SMALLEST,
                                 .max = robot_mass * MODEL_LARGEST};
    SSKIN_TRY(sskin_parameter_check(&row, ring_mass));
    return check_reach(model, ring_mass);
}

/* The curve, with a point on each turn. */
static sskin_status trace(const sskin_model *model, drift_curve *curve) {
    SSKIN_TRY(check_model(model));
    const model_settings settings = sskin_model_settings(model);
    sskin_curve_trace(&settings, curve);
    sskin_curve_mark_turns(curve);
    return SSKIN_OK;
}

/* Every ring with this drift, from the lightest. Those far outside a fit's data are only counted.
 */
static sskin_status find_rings(const sskin_model *model, double drift, double *ring_mass,
                               size_t *count, size_t *left_out) {
    static const sskin_parameter wanted = {"drift", "m/s", .min = -INFINITY, .max = INFINITY};

    SSKIN_REQUIRE(ring_mass);
    SSKIN_REQUIRE(count);
    SSKIN_TRY(sskin_parameter_check(&wanted, drift));

    drift_curve curve;
    SSKIN_TRY(trace(model, &curve));

    size_t found = 0, kept = 0;
    double lightest = INFINITY;
    for (size_t i = CURVE_POINTS - 1; i-- > 0;) {
        const double here = curve.drift[i], next = curve.drift[i + 1];
        const bool crosses = next != drift && (here > drift) != (next > drift);
        if (here != drift && !crosses)
            continue;

        if (found++ == SSKIN_PLAN_MAX_RINGS)
            return SSKIN_FAIL(
                SSKIN_NO_SOLUTION,
                "a whole range of ring masses has a drift of %s m/s, not a single one",
                sskin_number(drift).text);

        const double ratio =
            here == drift ? curve.ratio[i] : sskin_curve_crossing(&curve, i, drift);
        ring_mass[kept] = robot_mass_of(model) / ratio;
        lightest = fmin(lightest, ring_mass[kept]);
        kept += check_reach(model, ring_mass[kept]) == SSKIN_OK;
    }

    if (found == 0)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION,
                          "no ring has a drift of %s m/s; this model reaches from %s to %s m/s",
                          sskin_number(drift).text,
                          sskin_number(gsl_stats_min(curve.drift, 1, CURVE_POINTS)).text,
                          sskin_number(gsl_stats_max(curve.drift, 1, CURVE_POINTS)).text);
    if (kept == 0)
        return check_reach(model, lightest);

    *count = kept;
    *left_out = found - kept;
    return SSKIN_OK;
}

sskin_status sskin_plan_ring_masses(const sskin_model *model, double drift, double *ring_mass,
                                    size_t *count) {
    return find_rings(model, drift, ring_mass, count, &(size_t){0});
}

sskin_status sskin_plan_fastest_backward(const sskin_model *model, double *ring_mass,
                                         double *drift) {
    SSKIN_REQUIRE(ring_mass);

    drift_curve curve;
    SSKIN_TRY(trace(model, &curve));

    const size_t lowest = gsl_stats_min_index(curve.drift, 1, CURVE_POINTS);
    const double least = curve.drift[lowest];
    if (least >= 0)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "no ring drifts away from the inactive robot");

    if (curve.drift[CURVE_POINTS - 1] <= least * (1 - LEVEL))
        return SSKIN_FAIL(SSKIN_NO_SOLUTION,
                          "no ring drifts backward fastest: the lighter, the nearer to %s m/s",
                          sskin_number(least).text);

    const double mass = robot_mass_of(model) / curve.ratio[lowest];
    SSKIN_TRY(check_reach(model, mass));

    *ring_mass = mass;
    if (drift != NULL)
        *drift = least;
    return SSKIN_OK;
}

typedef struct {
    double ratio, mean, sd;
} ring_drift;

static sskin_status predict_ring(const sskin_model *model, double ring_mass, ring_drift *drift) {
    SSKIN_TRY(check_ring(model, ring_mass));

    const model_settings settings = sskin_model_settings(model);
    double variance = 0;
    *drift = (ring_drift){sskin_ring_ratio(&settings, &(ring_set){1, &ring_mass, &ring_mass}, 0)};
    SSKIN_TRY(
        sskin_model_predict(model, &drift->ratio, 1, NULL, NULL, &drift->mean, &variance, NULL));

    drift->sd = sqrt(variance);
    return SSKIN_OK;
}

sskin_status sskin_plan_trials(const sskin_model *model, double ring_mass, double confidence,
                               double *trials) {
    SSKIN_REQUIRE(trials);

    ring_drift drift;
    SSKIN_TRY(predict_ring(model, ring_mass, &drift));
    SSKIN_TRY(sskin_parameter_check(&CONFIDENCE, confidence));

    const double count = sskin_trials_for_sign(drift.mean, drift.sd, confidence);
    if (!isfinite(count))
        return SSKIN_FAIL(SSKIN_NO_SOLUTION,
                          "a ring of %s kg has no mean drift, so no trials can tell its sign",
                          sskin_number(ring_mass).text);

    *trials = count;
    return SSKIN_OK;
}

sskin_status sskin_plan_sensitivity(const sskin_model *model, double ring_mass, const char *name,
                                    double *derivative) {
    SSKIN_REQUIRE(derivative);
    SSKIN_TRY(check_ring(model, ring_mass));

    fit_space space;
    const model_settings settings = sskin_model_settings(model);
    SSKIN_TRY(sskin_space_init(&space, &settings, &name, 1));

    double mean = 0;
    sskin_space_predict(&space, &settings, &(ring_set){1, &ring_mass, &ring_mass}, 1, &mean,
                        derivative);
    return SSKIN_OK;
}

typedef struct {
    const sskin_model *model;
    const sskin_fit *fit; /* NULL if no fitted parameter gives the plan an error */
    double confidence;

    curve_goal goal; /* empty if the user gave the mass, which then has no interval */
    double ring_mass[SSKIN_PLAN_MAX_RINGS];
    size_t count, left_out;
} request;

static sskin_status meet_goal(request *asked, const char *goal, double value) {
    SSKIN_REQUIRE(goal);
    asked->count = 1;

    if (strcmp(goal, "drift") == 0) {
        asked->goal = (curve_goal){.is_ring_mass = true, .drift = value};
        return find_rings(asked->model, value, asked->ring_mass, &asked->count, &asked->left_out);
    }
    if (strcmp(goal, "fastest_backward") == 0) {
        asked->goal = (curve_goal){.is_ring_mass = true, .turns = true};
        return sskin_plan_fastest_backward(asked->model, asked->ring_mass, NULL);
    }
    if (strcmp(goal, "ring_mass") == 0) {
        asked->ring_mass[0] = value;
        return SSKIN_OK;
    }
    return SSKIN_FAIL(SSKIN_UNKNOWN_NAME,
                      "the goal is '%.80s'; allowed: drift, fastest_backward, ring_mass", goal);
}

static sskin_status put_sensitivities(const sskin_model *model, double mass, sskin_columns *plan) {
    for (size_t k = 0; k < MODEL_SOLVER; k++) {
        const sskin_parameter *by = sskin_model_parameter(k);
        char name[64], unit[64];
        snprintf(name, sizeof name, "sensitivity:%s", by->name);
        snprintf(unit, sizeof unit, "m/s%s%s", by->unit[0] != '\0' ? " per " : "", by->unit);

        double derivative = 0;
        SSKIN_TRY(sskin_plan_sensitivity(model, mass, by->name, &derivative));
        sskin_columns_put(plan, name, unit, derivative);
    }
    return SSKIN_OK;
}

static sskin_status add_ring(const request *asked, double mass, sskin_columns *plan) {
    ring_drift drift;
    SSKIN_TRY(predict_ring(asked->model, mass, &drift));

    double to_show = NAN, for_sign = NAN;
    if (sskin_plan_trials(asked->model, mass, asked->confidence, &for_sign) == SSKIN_OK)
        to_show = sskin_trials_to_show(drift.mean, drift.sd, asked->confidence);
    else
        sskin_columns_warn(plan, "%s", sskin_last_error());

    const double error = asked->fit != NULL ? sskin_fit_ring_error(asked->fit, mass) : NAN;
    if (fabs(drift.mean) < SSKIN_Z_95 * error)
        sskin_columns_warn(plan,
                           "the fit does not fix the sign of the drift at %.3g kg, so it may take "
                           "many more trials",
                           mass);

    place_interval place = {NAN, NAN, NAN};
    if (asked->fit != NULL && asked->goal.is_ring_mass)
        SSKIN_TRY(sskin_fit_interval(asked->fit, asked->goal, mass, &place));

    SSKIN_TRY(put_sensitivities(asked->model, mass, plan));
    SSKIN_ADD_ROW(plan, mass, place.error, place.low, place.high, drift.ratio, drift.mean, error,
                  to_show, for_sign);
    return SSKIN_OK;
}

static sskin_status make_plan(request *asked, const char *goal, double value,
                              sskin_columns **plan) {
    static const sskin_column_head heads[] = {{"ring_mass", "kg"},       {"ring_mass_error", "kg"},
                                              {"ring_mass_low", "kg"},   {"ring_mass_high", "kg"},
                                              {"mass_ratio", ""},        {"mean_par", "m/s"},
                                              {"mean_par_error", "m/s"}, {"trials_to_show", ""},
                                              {"trials_needed", ""},     {0}};

    SSKIN_REQUIRE(plan);
    SSKIN_TRY(sskin_parameter_check(&CONFIDENCE, asked->confidence));
    SSKIN_TRY(meet_goal(asked, goal, value));

    sskin_columns *made = sskin_columns_start(heads);
    sskin_status status = SSKIN_OK;
    for (size_t i = 0; i < asked->count && status == SSKIN_OK; i++)
        status = add_ring(asked, asked->ring_mass[i], made);

    if (asked->left_out > 0)
        sskin_columns_warn(made, "the model also gives this drift far outside the "
                                 "measured masses; that is left out");
    if (asked->fit == NULL)
        sskin_columns_warn(
            made,
            "this plan has no error estimate, since it comes from a model alone; fit your own "
            "data and plan from the fit, or simulate your robots with sskin-design");
    return sskin_columns_finish(made, status, plan);
}

sskin_status sskin_fit_plan(const sskin_fit *fit, const char *goal, double value, double confidence,
                            sskin_columns **plan) {
    SSKIN_REQUIRE(fit);

    const bool has_errors = fit->problem.space.count > 0 && !fit->other_robots;
    request asked = {fit->model[0], has_errors ? fit : NULL, confidence};
    return make_plan(&asked, goal, value, plan);
}

sskin_status sskin_model_plan(const sskin_model *model, const char *goal, double value,
                              double confidence, sskin_columns **plan) {
    SSKIN_REQUIRE(model);
    return make_plan(&(request){model, NULL, confidence}, goal, value, plan);
}
