/* Spending the budget of runs: in stages, each in a smaller box around the last one's estimate. */
#ifndef SSKIN_STUDY_SEARCH_H
#define SSKIN_STUDY_SEARCH_H

#include "study/calibrate/estimate.h"

/* Gives the last stage's emulator and estimate. Release the emulator even after a failure. */
sskin_status sskin_calibration_search(sskin_problem *problem, sskin_emulator *emulator,
                                      sskin_estimate *estimate);

#endif
