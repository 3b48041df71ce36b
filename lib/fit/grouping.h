/* Single trials, summed up for each ring. */
#ifndef SSKIN_FIT_GROUPING_H
#define SSKIN_FIT_GROUPING_H

#include "fit/drift_table.h"

/* For trials whose cells were checked. Those with no v_par are left out, and counted. */
sskin_status sskin_group_trials(const drift_rows *trials, drift_cell *fault,
                                sskin_drift_table **table);

#endif
