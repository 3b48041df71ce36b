/* The reasons not to take a fit's values and errors at their word. */
#include "core/number.h"
#include "fit/handle.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The means are linear in the square of the twins' gap. So a gap of 6 standard errors is where the
 * data rule out their meeting by 3. */
static const double TWINS_APART = 6;

/* A solution this close in chi^2 lies in the 95% interval of a parameter. */
static const double RIVAL_CHI2 = 3.84;

/* Where the slope vanishes at a bound, the search stops up to this far short of it, in u. */
static const double ON_BOUND = 1e-5;

/* With an error above these shares of the value, or of a bounded range, the 95% interval reaches 0,
 * or is as wide as the range. */
static const double WEAK_OF_VALUE = 0.5, WEAK_OF_RANGE = 0.25;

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
    else if (fit->evidence[EVIDENCE_P_VALUE] < POOR_FIT)
        warn(fit, "poor_fit",
             "the fit is poor (chi2 = %.5g for %zu degrees of freedom, p = %.2g): the model does "
             "not describe these data, and the errors are too small; check the units (kg, s, m/s)",
             fit->search.minimum[0].chi2, fit->degrees_of_freedom, fit->evidence[EVIDENCE_P_VALUE]);
}

static void warn_of_ranges(sskin_fit *fit) {
    const fit_point *best = &fit->search.minimum[0].point;
    bool on_bound[MAX_FREE] = {false}, weak[MAX_FREE] = {false};
    for (size_t i = 0; i < fit->problem.space.count; i++) {
        const fit_axis *axis = &fit->problem.space.axis[i];
        double rough = WEAK_OF_VALUE * fit->values[i];
        if (axis->bounded)
            rough = sskin_space_unit(axis, &fit->best) * axis->scale * WEAK_OF_RANGE;

        on_bound[i] = fmin(best->u[i], axis->top - best->u[i]) < ON_BOUND;
        weak[i] = !on_bound[i] && fit->errors[i] > rough;
    }

    name_list names = sskin_space_names(&fit->problem.space, on_bound);
    if (names.count > 0)
        warn(fit, "bound",
             "the fit rests on a bound of %s: the data ask for more than the range allows, and "
             "the errors are only a rough guide",
             names.text);
    else if (fit->covariance.displaced && !sskin_problem_has_twins(&fit->problem))
        memset(weak, true, sizeof weak); /* a slope vanishes, and no other warning says so */

    names = sskin_space_names(&fit->problem.space, weak);
    if (names.count > 0)
        warn(fit, "weak",
             "the data fix %s only weakly, so the errors are a rough guide: free fewer "
             "parameters, or add trials and ring masses",
             names.text);
}

static void warn_of_trials(sskin_fit *fit) {
    if (fit->problem.fewest_trials < ENOUGH_TRIALS)
        warn(fit, "few_trials",
             "a ring has only %.0f trials, and with fewer than %d its spread is uncertain: the "
             "errors and the p-value allow for that, so more trials would narrow them quickly",
             fit->problem.fewest_trials, ENOUGH_TRIALS);
}

/* The gap lambda + sin Psi - 1 is 0 where the twins meet, and of opposite sign for the two. */
static void warn_of_twins(sskin_fit *fit) {
    const double *value = fit->best.value;
    const double gap = value[MODEL_CONTACT_FRACTION] + sin(value[MODEL_HALF_ANGLE]) - 1;

    double slopes[MAX_FREE] = {0};
    for (size_t i = 0; i < fit->problem.space.count; i++) {
        if (fit->problem.space.axis[i].parameter == MODEL_CONTACT_FRACTION)
            slopes[i] = 1;
        if (fit->problem.space.axis[i].parameter == MODEL_HALF_ANGLE)
            slopes[i] = cos(fit->covariance.anchor.value[MODEL_HALF_ANGLE]);
    }

    if (fabs(gap) < TWINS_APART * sskin_fit_error_of(fit, slopes))
        warn(fit, "twins_near",
             "the twin solutions nearly meet (contact_fraction + sin half_angle is close to 1), so "
             "95%% intervals of these two may cover the truth less often than that: hold one "
             "fixed, or fit the spreads too");
}

static void warn_of_rivals(sskin_fit *fit) {
    size_t rivals = 0;
    for (size_t i = 1; i < fit->search.minimum_count; i++)
        rivals += fit->search.minimum[i].chi2 < fit->search.minimum[0].chi2 + RIVAL_CHI2;

    if (rivals > 0)
        warn(fit, "ambiguous", "%zu other solution%s about as well, and the errors leave %s out%s",
             rivals, rivals == 1 ? " fits" : "s fit", rivals == 1 ? "it" : "them",
             sskin_problem_has_twins(&fit->problem)
                 ? ": means cannot tell contact_fraction and half_angle from their twin, so the "
                   "one nearer the starting model is given"
                 : "");
}

void sskin_fit_add_warnings(sskin_fit *fit) {
    warn_of_chi2(fit);
    warn_of_ranges(fit);
    warn_of_trials(fit);
    if (sskin_problem_has_twins(&fit->problem))
        warn_of_twins(fit);
    warn_of_rivals(fit);
}
