#include "fit/report.h"

#include "common/cli.h"
#include "common/table.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

/* A row whose name `format` makes. An error of NAN leaves that cell empty. */
__attribute__((format(printf, 5, 6))) static void
write_row(FILE *out, double value, double error, const char *unit, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(out, format, arguments);
    va_end(arguments);
    fputc(',', out);
    table_number(out, value, ',');
    if (isnan(error))
        fputc(',', out);
    else
        table_number(out, error, ',');
    table_text(out, unit, '\n');
}

static const char *unit_of(const char *name) {
    size_t index = 0;
    while (strcmp(sskin_model_parameter(index)->name, name) != 0)
        index++;
    return sskin_model_parameter(index)->unit;
}

static void report_residuals(FILE *out, const fit_result *result) {
    static const char *const kinds[] = {"mean_par", "sd_par", "sd_perp"};
    const double *residuals = sskin_fit_residuals(result->fit);
    const double *ring_mass = sskin_drift_table_column(result->table, "ring_mass");
    const double *mass_ratio = sskin_drift_table_column(result->table, "mass_ratio");
    for (size_t row = 0; row < sskin_drift_table_row_count(result->table); row++) {
        if (isnan(ring_mass[row]))
            write_row(out, mass_ratio[row], NAN, "", "row%zu:mass_ratio", row + 1);
        else
            write_row(out, ring_mass[row], NAN, "kg", "row%zu:ring_mass", row + 1);
        for (size_t kind = 0; kind < 3; kind++)
            if (!isnan(residuals[3 * row + kind]))
                write_row(out, residuals[3 * row + kind], NAN, "", "row%zu:residual:%s", row + 1,
                          kinds[kind]);
    }
}

void report_fit(FILE *out, const fit_result *result) {
    const sskin_fit *fit = result->fit;
    const char *const *names = result->names;
    fputs("name,value,error,unit\n", out);
    for (size_t i = 0; i < result->count; i++)
        write_row(out, sskin_fit_values(fit)[i], sskin_fit_errors(fit)[i], unit_of(names[i]), "%s",
                  names[i]);
    double ratio = 0, error = 0;
    if (sskin_fit_critical_mass_ratio(fit, &ratio, &error) == SSKIN_OK)
        write_row(out, ratio, error, "", "critical_mass_ratio");
    else
        cli_note("%s", sskin_last_error());
    write_row(out, sskin_fit_chi2(fit, 0), NAN, "", "chi2");
    write_row(out, (double)sskin_fit_degrees_of_freedom(fit), NAN, "", "degrees_of_freedom");
    if (sskin_fit_degrees_of_freedom(fit) > 0)
        write_row(out, sskin_fit_p_value(fit), NAN, "", "p_value");
    for (size_t i = 0; i < result->count; i++)
        for (size_t j = i + 1; j < result->count; j++)
            write_row(out, sskin_fit_correlations(fit)[i * result->count + j], NAN, "",
                      "correlation:%s:%s", names[i], names[j]);
    for (size_t other = 1; other < sskin_fit_solution_count(fit); other++) {
        for (size_t i = 0; i < result->count; i++)
            write_row(out, parameter_of(sskin_fit_model(fit, other), names[i]), NAN,
                      unit_of(names[i]), "other%zu:%s", other, names[i]);
        write_row(out, sskin_fit_chi2(fit, other), NAN, "", "other%zu:chi2", other);
    }
    report_residuals(out, result);
}

void report_ring(FILE *out, const sskin_fit *fit, const char *label, double ring_mass,
                 double confidence) {
    const sskin_model *model = sskin_fit_model(fit, 0);
    const double ratio = parameter_of(model, "robot_mass") / ring_mass;
    double mean = 0, error = 0, trials = 0, derivative = 0;
    cli_check(sskin_fit_band(fit, &ratio, 1, &mean, &error));
    write_row(out, ring_mass, NAN, "kg", "%s:ring_mass", label);
    write_row(out, ratio, NAN, "", "%s:mass_ratio", label);
    write_row(out, mean, error, "m/s", "%s:mean_par", label);
    if (sskin_plan_trials(model, ring_mass, confidence, &trials) == SSKIN_OK)
        write_row(out, trials, NAN, "", "%s:trials_needed", label);
    else
        cli_note("%s", sskin_last_error());
    if (fabs(mean) < 2 * error)
        cli_note("%s: the fit does not fix the sign of this drift, so it may take many more trials",
                 label);
    const sskin_parameter *row = NULL;
    for (size_t index = 0; (row = sskin_model_parameter(index)) != NULL; index++) {
        if (row->choices != NULL)
            continue;
        char unit[64];
        snprintf(unit, sizeof unit, "m/s%s%s", row->unit[0] ? " per " : "", row->unit);
        cli_check(sskin_plan_sensitivity(model, ring_mass, row->name, &derivative));
        write_row(out, derivative, NAN, unit, "%s:sensitivity:%s", label, row->name);
    }
}
