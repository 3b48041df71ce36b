/* One trial's standard errors, from the scatter of a measure among equal blocks of its time. */
#include "measure/list.h"

#include "numeric/distributions.h"

/* Steps are tested at this many lags, if there are enough for the test to show a gait. One random
 * walk in a thousand fails. */
enum { LAGS = 16, FEWEST_STEPS = 200 };
static const double LEVEL = 1e-3;

/* The mean product of steps `lag` rows apart along one axis, about their mean, and its count. */
static double covariance(const sskin_trial *trial, const double *x, double mean, size_t lag,
                         double *count) {
    double sum = 0;
    *count = 0;
    for (size_t i = 0; i + 1 + lag < trial->rows; i++) {
        const double *a = x + 2 * i, *b = a + 2 * lag;
        const double product = (a[2] - a[0] - mean) * (b[2] - b[0] - mean);
        sum += isnan(product) ? 0 : product;
        *count += !isnan(product);
    }
    return sum / *count;
}

/* True if the ring's steps are independent, as the model's are and those of pushing robots are not,
 * by the test of Box and Pierce (JASA 65, 1970). */
static bool is_random_walk(const sskin_trial *trial) {
    double statistic = 0;

    for (size_t axis = 0; axis < 2 && trial->ring != NULL; axis++) {
        const double *x = trial->ring->xy + axis;
        sskin_moments steps = {0};
        for (size_t i = 0; i + 1 < trial->rows; i++)
            if (!isnan(x[2 * i + 2] - x[2 * i]))
                sskin_moments_add(&steps, x[2 * i + 2] - x[2 * i]);
        if (steps.count < FEWEST_STEPS)
            return false;

        for (size_t lag = 1; lag <= LAGS; lag++) {
            double count = 0;
            const double r =
                covariance(trial, x, steps.mean, lag, &count) * steps.count / steps.squares;
            statistic += count * r * r;
            if (!(sskin_chi2_tail(statistic, 2 * LAGS) > LEVEL))
                return false;
        }
    }
    return trial->ring != NULL;
}

/* Robots can keep an arrangement, and with it a drift, for as long as a trial lasts. All its blocks
 * are then worth only one independent block. */
double sskin_error_per_scatter(const sskin_trial *trial, double blocks) {
    const double worth = is_random_walk(trial) ? blocks : 1;
    return sskin_student_widening(blocks - 1) / sqrt(worth);
}
