/* A Gaussian process in one variable, known at a few nodes (Rasmussen and Williams, 2006). */
#ifndef SSKIN_NUMERIC_GAUSSIAN_PROCESS_H
#define SSKIN_NUMERIC_GAUSSIAN_PROCESS_H

#include <stddef.h>

enum { SSKIN_MAX_NODES = 256 };

/* Start it as {0}, and set its nodes. */
typedef struct {
    size_t nodes;
    double place[SSKIN_MAX_NODES]; /* in units of the length over which it changes */
    double mean[SSKIN_MAX_NODES], covariance[SSKIN_MAX_NODES][SSKIN_MAX_NODES];
} sskin_process;

/* Adds an unknown smooth function, with this standard deviation at each node. */
void sskin_process_widen(sskin_process *process, const double *height);

/* Conditions it on one noisy value. */
void sskin_process_observe(sskin_process *process, size_t node, double value, double error);

double sskin_process_error(const sskin_process *process, size_t node);

#endif
