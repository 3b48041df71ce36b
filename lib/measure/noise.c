/* The tracker's noise, from the take itself. A third difference cancels any motion of steady
 * acceleration and keeps white noise, with 20 times its variance. Its lower quartile ignores
 * collisions and glitches. A slow camera's estimate is too high, since it holds some motion. */
#include "measure/list.h"

#include <gsl/gsl_statistics_double.h>

/* The lower quartile of the size of a normal deviate. */
static const double QUARTILE = 0.3186393639643752;

enum { X, Y, HEADING };

static double step_into(const sskin_body *body, int coordinate, size_t row) {
    if (coordinate == HEADING)
        return sskin_wrapped(body->heading[row] - body->heading[row - 1]);
    return body->xy[2 * row + (size_t)coordinate] - body->xy[2 * row - 2 + (size_t)coordinate];
}

/* Adds the variance of one coordinate's noise to a mean, if it is ever seen in four frames. */
static void add_variance(const sskin_trial *trial, const sskin_body *body, int coordinate,
                         double *sizes, sskin_moments *variance) {
    size_t count = 0;
    for (size_t row = 3; row < trial->rows; row++) {
        sizes[count] =
            fabs(step_into(body, coordinate, row) + step_into(body, coordinate, row - 2) -
                 2 * step_into(body, coordinate, row - 1));
        count += !isnan(sizes[count]) && sskin_clock_frames(trial->clock, row - 3, row) == 3;
    }

    if (count > 0)
        sskin_moments_add(variance,
                          pow(gsl_stats_select(sizes, 1, count, count / 4) / QUARTILE, 2) / 20);
}

sskin_status sskin_find_noise(const sskin_trial *trial, const sskin_body *bodies, size_t count,
                              bool of_heading, double *noise) {
    SSKIN_TEMPORARY(double, sizes, trial->rows);
    sskin_moments variance = {0};
    for (size_t i = 0; i < count; i++) {
        add_variance(trial, &bodies[i], of_heading ? HEADING : X, sizes, &variance);
        if (!of_heading)
            add_variance(trial, &bodies[i], Y, sizes, &variance);
        SSKIN_TRY(sskin_progress((double)i / (double)count));
    }

    *noise = sqrt(sskin_moments_mean(&variance));
    return SSKIN_OK;
}

sskin_status sskin_measure_noise(const sskin_subject *of, sskin_columns *found) {
    static const char *const names[] = {"robot_noise", "robot_turn_noise", "ring_noise",
                                        "ring_turn_noise"};
    const sskin_trial *trial = of->trial;

    for (size_t i = 0; i < (trial->body_count > trial->robots ? 4 : 2); i++) {
        double noise = NAN;
        SSKIN_TRY(sskin_find_noise(trial, i < 2 ? trial->bodies : trial->ring,
                                   i < 2 ? trial->robots : 1, i % 2, &noise));
        sskin_record(found, names[i], noise);
    }
    return SSKIN_OK;
}
