/* The search for every minimum of chi^2. */
#ifndef SSKIN_FIT_SEARCH_H
#define SSKIN_FIT_SEARCH_H

#include "fit/problem.h"

/* Besides those spread along the axes, there are the first guess and the twin of the best. */
enum { STARTS_PER_AXIS = 8, MAX_STARTS = STARTS_PER_AXIS * MAX_FREE + 2 };

typedef struct {
    fit_point point;
    double chi2;
    bool converged;
} fit_minimum;

typedef struct {
    fit_point start[MAX_STARTS];
    fit_minimum minimum[MAX_STARTS]; /* distinct, the result first */
    size_t start_count, minimum_count;
} fit_search;

sskin_status sskin_fit_search(const fit_problem *problem, fit_search *search);

#endif
