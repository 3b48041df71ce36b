/* One track's part in an MSD, by whichever method is quickest for it. */
#ifndef SSKIN_ANALYSIS_MSD_TRACK_H
#define SSKIN_ANALYSIS_MSD_TRACK_H

#include "analysis/displacements.h"

/* Adds the pairs at lags 1 to `lags`. Samples may be lost, and NULL ticks mean 0, 1, 2, ... */
sskin_status sskin_msd_add_track(sskin_track track, bool on_grid, size_t lags,
                                 sskin_displacements *sums);

#endif
