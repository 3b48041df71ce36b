/* The tables of a design. Each may be left half made by a failure, for the caller to free. */
#ifndef SSKIN_STUDY_TABLES_H
#define SSKIN_STUDY_TABLES_H

#include "study/sweep/study.h"

/* search.c. Adds trials around the answers to the goal, and then lists them. */
sskin_status sskin_study_search(sskin_study *study, sskin_columns **rings);

/* points.c */
sskin_status sskin_study_points(const sskin_study *study, sskin_columns **table);
sskin_status sskin_study_trials(const sskin_study *study, sskin_columns **table);

/* agreement.c */
sskin_status sskin_study_model(const sskin_study *study, sskin_columns **table);
sskin_status sskin_study_agreement(const sskin_study *study, sskin_columns **table);

/* The kinetic model's mean drift for a series' robots, or NaN where it has none. */
sskin_status sskin_series_predict(const sskin_series *series, const double *mass, size_t count,
                                  double *drift);

#endif
