/* The statistics by which takes are compared: how far five things move in six spans of time. None
 * depends on where a marker points, since only changes of heading count. */
#ifndef SSKIN_STUDY_MOTION_H
#define SSKIN_STUDY_MOTION_H

#include <sskin/trial.h>

#include <stdbool.h>

/* Statistic i is of kind i % MOTION_KINDS, at lag i / MOTION_KINDS. The most telling come first. */
enum { MOTION_KINDS = 5, MOTION_LAGS = 6, MOTION_STATISTICS = MOTION_KINDS * MOTION_LAGS };

/* Simulations are recorded at this rate (1/s), the paper's, whatever the lab's. */
enum { MOTION_FRAME_RATE = 120 };

extern const char *const sskin_motion_names[MOTION_KINDS];

/* Lags (s) that are whole steps of one recording. NaN if it is too short or too coarse for one. */
typedef struct {
    double base;
    double lag[MOTION_LAGS];
} sskin_motion_lags;

sskin_motion_lags sskin_motion_choose_lags(const sskin_trial *trial);

/* Each is ln(MSD(lag) - MSD(base)), or NaN if the take cannot tell. The difference cancels the
 * tracker's noise, which adds the same to every lag. */
sskin_status sskin_motion_measure(const sskin_trial *trial, const sskin_motion_lags *lags,
                                  double statistics[MOTION_STATISTICS]);

/* Whether two sets of statistics agree exactly, in what they lack too. */
bool sskin_motion_same(const double *first, const double *second);

#endif
