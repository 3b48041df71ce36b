/* Fig. 6D of the paper: sampled drift of a heavy, a critical and a light ring. */
#include "common/plot.h"
#include "common/table.h"

#include <sskin/model.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define RANGE .min = 1e-12, .max = 1e12
enum { HEAVY, CRITICAL, LIGHT, RINGS, BINS = 48 };

static double ratios[RINGS] = {0.29, NAN, 3.56};
static uint64_t trials = 10000, seed, first_trial, threads;
static bool published;

static const cli_program program = {
    .name = "sskin-fig6d",
    .summary = "Sample the drift of a heavy, a critical and a light ring (Fig. 6D).",
    .description = "Draws every nudge and writes mass_ratio,trial,v_par,v_perp (m/s), the paper's\n"
                   "rule, the seed and the version. A row depends on its seed and trial number.\n"
                   "Each ring has a seed of its own, so that a fit can take them as independent.",
    .options =
        (const cli_option[]){
            {"heavy", "RATIO", "of the heavy ring", .number = &ratios[HEAVY], RANGE},
            {"critical", "RATIO", "of the middle ring (default: the reversal)",
             .number = &ratios[CRITICAL], RANGE},
            {"light", "RATIO", "of the light ring", .number = &ratios[LIGHT], RANGE},
            {"trials", "N", "trials for each ring", .integer = &trials, .min = 1, .max = 1e7},
            {"seed", "N", "seed of the heavy ring; each next ring adds 10^12", .integer = &seed},
            {"first-trial", "N", "number of the first trial", .integer = &first_trial},
            {"threads", "N", "threads; 0 uses every processor", .integer = &threads, .max = 1024},
            {"published", NULL, "use the steps and rate of the printed figure", .flag = &published},
            {0}},
    .tables = {sskin_model_parameter}};

/* So far apart that runs with different seeds share no draws either. */
static uint64_t seed_of(size_t ring) {
    return seed + ring * UINT64_C(1000000000000);
}

/* A histogram of v_par over the model's mean +- 4.5 s.d., as a density in s/mm. */
static void plot_ring(const sskin_model *model, int ring, const double *velocity) {
    static const char *const names[RINGS] = {"Heavy", "Critical", "Light"};
    double mean = 0, variance = 0, counts[BINS] = {0};
    cli_check(sskin_model_predict(model, &ratios[ring], 1, NULL, NULL, &mean, &variance, NULL));

    const double spread = sqrt(variance), width = 9 * spread / BINS, low = mean - 4.5 * spread;
    for (size_t i = 0; i < trials; i++) {
        const double bin = (velocity[2 * i] - low) / width;
        if (bin >= 0 && bin < BINS)
            counts[(int)bin]++;
    }

    plot_series("%s ring, mass ratio %.3g", names[ring], ratios[ring]);
    for (int bin = 0; bin < BINS; bin++) {
        const double v = low + (bin + 0.5) * width, z = (v - mean) / spread;
        PLOT_ROW("histogram", v, 1e-3 * counts[bin] / (width * (double)trials));
        PLOT_ROW("normal", v, 1e-3 * exp(-z * z / 2) / (spread * sqrt(2 * M_PI)));
    }
}

int main(int argc, char **argv) {
    const cli_request *request = cli_start(&program, argc, argv);
    sskin_model *model = NULL;
    cli_check(published ? sskin_model_new_published(&model) : sskin_model_new(&model));
    CLI_APPLY(request, sskin_model_parameter, sskin_model_set, model);
    cli_check_usage(sskin_model_check(model));
    if (isnan(ratios[CRITICAL]) && sskin_model_critical_mass_ratio(model, &ratios[CRITICAL]))
        cli_fail("%s; give the middle ring's ratio with --critical", sskin_last_error());

    double *velocity = cli_allocate(2 * trials * RINGS, sizeof *velocity);
    for (int ring = 0; ring < RINGS; ring++)
        cli_check_usage(sskin_model_sample(model, ratios[ring], seed_of((size_t)ring), first_trial,
                                           trials, (unsigned)threads,
                                           velocity + 2 * trials * ring));

    plot_panels("samples");
    for (int ring = 0; ring < RINGS && request->plot != NULL; ring++)
        plot_ring(model, ring, velocity + 2 * trials * ring);
    plot_save(request->plot);

    FILE *out = cli_output();
    fputs("mass_ratio,trial,v_par,v_perp,rule,seed,version\n", out);
    for (size_t row = 0; row < trials * RINGS; row++) {
        table_number(out, ratios[row / trials], ',');
        fprintf(out, "%" PRIu64 ",", first_trial + row % trials);
        table_number(out, velocity[2 * row], ',');
        table_number(out, velocity[2 * row + 1], ',');
        fprintf(out, "start,%" PRIu64 ",%s\n", seed_of(row / trials), sskin_version());
    }
    free(velocity);
    sskin_model_free(model);
    return cli_finish();
}
