/* The MSD by correlation, with the digits of a direct sum. */
#ifndef SSKIN_ANALYSIS_MSD_FOURIER_H
#define SSKIN_ANALYSIS_MSD_FOURIER_H

#include "analysis/displacements.h"

enum { SSKIN_ON_GRID = 0 };

/* Adds the pairs, at lags 1 to `lags`, of two or more samples that are not lost. `groups` is that
 * of sskin_correlate_uneven, or SSKIN_ON_GRID. */
sskin_status sskin_msd_add_correlated(sskin_track track, size_t groups, size_t lags,
                                      sskin_displacements *sums);

#endif
