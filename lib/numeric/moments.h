/* The count, mean and spread of values that come one at a time. */
#ifndef SSKIN_NUMERIC_MOMENTS_H
#define SSKIN_NUMERIC_MOMENTS_H

/* Start it as {0}. */
typedef struct {
    double count, mean;
    double squares; /* the sum of the squared distances from the mean */
} sskin_moments;

/* Welford's (1962) recurrence. It keeps the spread of values that are far from 0, and gives equal
 * values a spread of exactly 0. GSL's gsl_rstat would need an allocation for each mean. */
static inline void sskin_moments_add(sskin_moments *moments, double value) {
    const double offset = value - moments->mean;
    moments->count++;
    moments->mean += offset / moments->count;
    moments->squares += offset * (value - moments->mean);
}

/* NaN with no value. */
double sskin_moments_mean(const sskin_moments *moments);

/* The sample's standard deviation, and the standard error of its mean. NaN with under 2 values. */
double sskin_moments_sd(const sskin_moments *moments);
double sskin_moments_error(const sskin_moments *moments);

#endif
