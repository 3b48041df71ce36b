/* The reasons not to take a fit's values and errors at their word. */
#include "fit/warnings.h"

#include "core/number.h"
#include "fit/intervals.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The means are linear in the square of the twins' gap. So a gap of 6 standard errors is where the
 * data rule out their meeting by 3. */
static const double TWINS_APART = 6;

/* A solution this close in chi^2 lies in the 95% interval of a parameter. */
static const double RIVAL_CHI2 = 3.84;

__attribute__((format(printf, 3, 4))) static void warn(sskin_fit *fit, const char *name,
                                                       const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sskin_vformat(fit->warning[fit->warning_count].text, WARNING_SIZE, format, arguments);
    va_end(arguments);

    fit->warning[fit->warning_count++].name = name;
}

static void warn_of_chi2(sskin_fit *fit) {
    if (fit->degrees_of_freedom == 0)
        warn(fit, "untested",
             "there are as many parameters as measurements, so chi2 cannot test the model");
    else if (fit->p_value < POOR_FIT)
        warn(fit, "poor_fit",
             "the fit is poor (chi2 = %.5g for %zu degrees of freedom, p = %.2g): the model does "
             "not describe these data, and the errors are too small; check the units (kg, s, m/s)",
             fit->chi2[0], fit->degrees_of_freedom, fit->p_value);
}

static void warn_of_ranges(sskin_fit *fit, const fit_problem *problem, const fit_point *best) {
    bool on_bound[MAX_FREE] = {false}, weak[MAX_FREE] = {false};
    for (size_t i = 0; i < fit->space.count; i++) {
        const fit_axis *axis = &fit->space.axis[i];
        double rough = fit->values[i] / 2;
        if (axis->bounded)
            rough = sskin_space_unit(axis, &fit->model[0]) * axis->scale / 4;

        /* Where the slope vanishes at a bound, the search stops a little short of it. */
        on_bound[i] = fmin(best->u[i], axis->top - best->u[i]) < 1e-5;
        weak[i] = !on_bound[i] && fit->errors[i] > rough;
    }

    name_list names = sskin_space_names(&fit->space, on_bound);
    if (names.count > 0)
        warn(fit, "bound",
             "the fit rests on a bound of %s: the data ask for more than the range allows, and "
             "the errors are only a rough guide",
             names.text);
    else if (fit->covariance.displaced && !sskin_problem_has_twins(problem))
        memset(weak, true, sizeof weak); /* a slope vanishes, and no other warning says so */

    names = sskin_space_names(&fit->space, weak);
    if (names.count > 0)
        warn(fit, "weak",
             "the data fix %s only weakly, so the errors are a rough guide: free fewer "
             "parameters, or add trials and ring masses",
             names.text);
}

static void warn_of_trials(sskin_fit *fit, const fit_problem *problem) {
    if (problem->fewest_trials < ENOUGH_TRIALS)
        warn(fit, "few_trials",
             "a ring has only %.0f trials, and with fewer than %d its spread is uncertain: the "
             "errors and the p-value allow for that, so more trials would narrow them quickly",
             problem->fewest_trials, ENOUGH_TRIALS);
}

/* The gap lambda + sin Psi - 1 is 0 where the twins meet, and of opposite sign for the two. */
static void warn_of_twins(sskin_fit *fit) {
    const double *value = fit->model[0].value;
    const double gap = value[MODEL_CONTACT_FRACTION] + sin(value[MODEL_HALF_ANGLE]) - 1;

    double slopes[MAX_FREE] = {0};
    for (size_t i = 0; i < fit->space.count; i++) {
        if (fit->space.axis[i].parameter == MODEL_CONTACT_FRACTION)
            slopes[i] = 1;
        if (fit->space.axis[i].parameter == MODEL_HALF_ANGLE)
            slopes[i] = cos(fit->covariance.anchor.value[MODEL_HALF_ANGLE]);
    }

    if (fabs(gap) < TWINS_APART * sskin_fit_error_of(fit, slopes))
        warn(fit, "twins_near",
             "the twin solutions nearly meet (contact_fraction + sin half_angle is close to 1), so "
             "95%% intervals of these two may cover the truth less often than that: hold one "
             "fixed, or fit the spreads too");
}

static void warn_of_rivals(sskin_fit *fit, const fit_problem *problem) {
    size_t rivals = 0;
    for (size_t i = 1; i < fit->solution_count; i++)
        rivals += fit->chi2[i] < fit->chi2[0] + RIVAL_CHI2;

    if (rivals > 0)
        warn(fit, "ambiguous", "%zu other solution%s about as well, and the errors leave %s out%s",
             rivals, rivals == 1 ? " fits" : "s fit", rivals == 1 ? "it" : "them",
             sskin_problem_has_twins(problem)
                 ? ": means cannot tell contact_fraction and half_angle from their twin, so the "
                   "one nearer the starting model is given"
                 : "");
}

void sskin_fit_add_warnings(sskin_fit *fit, const fit_problem *problem, const fit_point *best) {
    warn_of_chi2(fit);
    warn_of_ranges(fit, problem, best);
    warn_of_trials(fit, problem);
    if (sskin_problem_has_twins(problem))
        warn_of_twins(fit);
    warn_of_rivals(fit, problem);
}
