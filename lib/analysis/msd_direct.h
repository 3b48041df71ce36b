/* The MSD by direct sums. Those that add do so at lags 1 to `lags`. */
#ifndef SSKIN_ANALYSIS_MSD_DIRECT_H
#define SSKIN_ANALYSIS_MSD_DIRECT_H

#include "analysis/displacements.h"

enum { SSKIN_MOST_EVEN_LAGS = 1024 };

/* Adds the pairs of a sample at every tick, of which some may be lost. It is vector code, for
 * tracks that reach no more lags than that: a correlation is quicker long before. */
sskin_status sskin_msd_add_even(sskin_track track, size_t lags, sskin_displacements *sums);

/* The tracks of the rest have no lost samples. */

/* Adds every pair, one by one. */
sskin_status sskin_msd_add_pairs(sskin_track track, size_t lags, sskin_displacements *sums);

/* Adds the pairs that one further sample makes with a track. */
void sskin_msd_add_sample(sskin_track track, double tick, const double xy[2], size_t lags,
                          sskin_displacements *sums);

/* The pairs at one lag. */
sskin_displacements sskin_msd_one_lag(sskin_track track, bool on_grid, size_t lag);

#endif
