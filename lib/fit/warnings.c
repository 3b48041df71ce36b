/* The reasons not to take a fit's values and errors at their word. */
#include "core/number.h"
#include "fit/handle.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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

static void warn_of_rivals(sskin_fit *fit) {
    const bool twins = sskin_problem_has_twins(&fit->problem);
    if (twins && fit->twins_near)
        warn(fit, "twins_near",
             "the twin solutions nearly meet (contact_fraction + sin half_angle is close to 1), so "
             "the errors of these two are wide enough for both: to narrow them hold one fixed, or "
             "fit the spreads too");

    if (fit->rivals == 0)
        return;
    const bool far_twins = twins && !fit->twins_near;
    const char *them = fit->rivals == 1 ? "it" : "them";
    warn(fit, "ambiguous", "%zu other solution%s about as well, and the errors %s %s %s",
         fit->rivals, fit->rivals == 1 ? " fits" : "s fit", far_twins ? "leave" : "take", them,
         far_twins
             ? "out: means cannot tell contact_fraction and half_angle from their twin, so the "
               "one nearer the starting model is given"
             : "in");
}

void sskin_fit_add_warnings(sskin_fit *fit) {
    if (fit->degrees_of_freedom == 0)
        warn(fit, "untested",
             "there are as many parameters as measurements, so chi2 cannot test the model");
    else if (fit->evidence[EVIDENCE_P_VALUE] < POOR_FIT)
        warn(fit, "poor_fit",
             "the fit is poor (chi2 = %.5g for %zu degrees of freedom, p = %.2g): the model does "
             "not describe these data, and the errors are too small; check the units (kg, s, m/s)",
             fit->search.minimum[0].chi2, fit->degrees_of_freedom, fit->evidence[EVIDENCE_P_VALUE]);

    warn_of_ranges(fit);

    if (fit->problem.fewest_trials < ENOUGH_TRIALS)
        warn(fit, "few_trials",
             "a ring has only %.0f trials, and with fewer than %d its spread is uncertain: the "
             "errors and the p-value allow for that, so more trials would narrow them quickly",
             fit->problem.fewest_trials, ENOUGH_TRIALS);

    warn_of_rivals(fit);

    if (fit->other_robots)
        warn(
            fit, "other_robots",
            "these are the paper's measurements, so they are fitted with the paper's robots; your "
            "own settings serve only the fitted model and its plans, which have no error estimate");
}
