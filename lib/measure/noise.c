/* The tracker's noise, from the take itself. A third difference cancels any motion of steady
 * acceleration and keeps white noise, with 20 times its variance. Its lower quartile ignores
 * collisions and glitches. A slow camera's estimate is too high, since it holds some motion. */
#include "measure/list.h"

#include "core/sort.h"
#include "numeric/moments.h"

/* The lower quartile of the size of a normal deviate. */
static const double QUARTILE = 0.3186393639643752;

enum { X, Y, HEADING };

static double step_into(const sskin_body *body, int coordinate, size_t row) {
    if (coordinate == HEADING)
        return sskin_wrapped(body->heading[row] - body->heading[row - 1]);
    return body->xy[2 * row + (size_t)coordinate] - body->xy[2 * row - 2 + (size_t)coordinate];
}

/* Adds the variance of one coordinate's noise to a mean, if it is ever seen in four frames. */
static sskin_status add_variance(const sskin_trial *trial, const sskin_body *body, int coordinate,
                                 double *sizes, sskin_moments *variance) {
    size_t count = 0;
    for (size_t row = 3; row < trial->rows; row++) {
        sizes[count] =
            fabs(step_into(body, coordinate, row) + step_into(body, coordinate, row - 2) -
                 2 * step_into(body, coordinate, row - 1));
        count += !isnan(sizes[count]) && sskin_clock_frames(trial->clock, row - 3, row) == 3;
    }

    SSKIN_TRY(sskin_sort(sizes, count, sizeof *sizes, sskin_double_before, NULL));
    if (count > 0)
        sskin_moments_add(variance, pow(sizes[count / 4] / QUARTILE, 2) / 20);
    return SSKIN_OK;
}

sskin_status sskin_measure_noise(const sskin_subject *of, sskin_columns *found) {
    const sskin_trial *trial = of->trial;
    double *sizes = malloc(trial->rows * sizeof *sizes);
    sskin_status status = sizes != NULL ? SSKIN_OK : SSKIN_OUT_OF_MEMORY();

    sskin_moments variance[2][2] = {0}; /* of the ring or not, and of a heading or not */
    for (size_t i = 0; i < trial->body_count; i++)
        for (int coordinate = X; coordinate <= HEADING && status == SSKIN_OK; coordinate++)
            status = add_variance(trial, &trial->bodies[i], coordinate, sizes,
                                  &variance[i == trial->robots][coordinate == HEADING]);
    free(sizes);

    sskin_record(found, "robot_noise", sqrt(sskin_moments_mean(&variance[0][0])));
    sskin_record(found, "robot_turn_noise", sqrt(sskin_moments_mean(&variance[0][1])));
    sskin_record(found, "ring_noise", sqrt(sskin_moments_mean(&variance[1][0])));
    sskin_record(found, "ring_turn_noise", sqrt(sskin_moments_mean(&variance[1][1])));
    return status;
}
