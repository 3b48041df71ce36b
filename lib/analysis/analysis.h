/* For other modules: the public measures that take times, for a caller that has their clock, such
 * as that of a take. The arrays have clock->rows rows, and are checked as there. */
#ifndef SSKIN_ANALYSIS_ANALYSIS_H
#define SSKIN_ANALYSIS_ANALYSIS_H

#include "core/clock.h"

#include <sskin/analysis.h>

sskin_status sskin_clocked_drift(const double *ring_xy, const double *robot_xy,
                                 const double *inactive, const sskin_clock *clock, size_t robots,
                                 sskin_drift_rule rule, size_t stride, double *path,
                                 double velocity[2], double *time_used);

sskin_status sskin_clocked_temperature(const double *xy, const double *heading,
                                       const sskin_clock *clock, size_t robots, size_t stride,
                                       double turn_length, double max_speed, double max_turn_rate,
                                       double *temperature);

sskin_status sskin_clocked_count_lost(const double *xy, const sskin_clock *clock, uint64_t *lost,
                                      uint64_t *gaps, uint64_t *longest);

sskin_status sskin_clocked_inactive_time(const double *inactive, const sskin_clock *clock,
                                         size_t robots, double *inactive_time);

sskin_status sskin_clocked_patterns(const double *inactive, const sskin_clock *clock, size_t robots,
                                    sskin_patterns **patterns);

#endif
