/* The mean of a measure over trials, with an error that holds the calibration's too. */
#ifndef SSKIN_STUDY_PREDICTION_H
#define SSKIN_STUDY_PREDICTION_H

#include "numeric/moments.h"
#include "study/runner.h"

/* Trials of jobs that are `drawn`, as they come. Start it as {0}. */
typedef struct {
    sskin_moments all, latest; /* the second has only the trials of the latest draw */
    uint64_t latest_draw;
    double draws;
    double within; /* the sum of the squares within each of the earlier draws */
} sskin_sample;

/* Trials must come in the order of their numbers. */
void sskin_sample_add(sskin_sample *sample, uint64_t trial, double value);

/* Each is NaN if there are too few trials for it. */
typedef struct {
    double mean, sd; /* of the trials of one arena */
    double freedom;  /* the degrees of freedom of the errors */

    /* What the calibration leaves open (0 if the arena is certain), what more trials would mend,
     * and both in quadrature. */
    double calibration, simulation, error;
} sskin_prediction;

sskin_prediction sskin_predict(const sskin_sample *sample, bool uncertain);

/* One of its errors, widened by Student's t so that SSKIN_Z_95 of it make a 95% interval. */
double sskin_wide(const sskin_prediction *prediction, double error);

/* One of its errors as a table gives it. Over a calibration it is widened, since draws are few. */
double sskin_stated(const sskin_prediction *prediction, double error);

/* What would shrink an error, if the calibration has that share of its variance. */
const char *sskin_advice(double share);

/* Writes a sentence about an arena's prediction in the column "text" of the current row. If the
 * data rejected that arena's fit, the sentence ends by saying so. */
void sskin_say(sskin_columns *table, const sskin_arena *arena, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
