#include "numeric/gaussian_process.h"

#include <math.h>
#include <string.h>

/* Matern's kernel of order 5/2: smooth, but less rigid than a Gaussian, so gaps stay uncertain. */
void sskin_process_widen(sskin_process *process, const double *height) {
    for (size_t i = 0; i < process->nodes; i++)
        for (size_t j = 0; j < process->nodes; j++) {
            const double r = sqrt(5) * fabs(process->place[i] - process->place[j]);
            process->covariance[i][j] += height[i] * height[j] * (1 + r + r * r / 3) * exp(-r);
        }
}

/* Kalman's update. */
void sskin_process_observe(sskin_process *process, size_t node, double value, double error) {
    const double variance = process->covariance[node][node] + error * error;
    const double surprise = value - process->mean[node];

    double shared[SSKIN_MAX_NODES];
    memcpy(shared, process->covariance[node], sizeof shared);

    for (size_t i = 0; i < process->nodes; i++) {
        process->mean[i] += shared[i] * surprise / variance;
        for (size_t j = 0; j < process->nodes; j++)
            process->covariance[i][j] -= shared[i] * shared[j] / variance;
    }
}

double sskin_process_error(const sskin_process *process, size_t node) {
    return sqrt(fmax(process->covariance[node][node], 0));
}
