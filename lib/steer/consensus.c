/* Averaging consensus among robots that hear only their neighbours. */
#include "steer/controller.h"

/* Averaging ends once no estimate moves further than this in a round (m). */
static const double SETTLED = 1e-12;

/* Metropolis weights (Xiao, Boyd and Lall, 2005): w_ij = 1 / max(n_i, n_j), where robot i hears n_i
 * robots, itself among them, and keeps the rest of the weight. They are symmetric, so each round
 * preserves the mean. When all are linked every weight is exactly 1/n, and one round gives all the
 * same bits. */
static void weigh(const uint64_t *hears, size_t robots, double (*weight)[STEER_MAX_ROBOTS]) {
    double share[STEER_MAX_ROBOTS];
    for (size_t i = 0; i < robots; i++)
        share[i] = hears[i] != 0 ? 1.0 / __builtin_popcountll(hears[i]) : 0;

    for (size_t i = 0; i < robots; i++) {
        double kept = 0;
        for (size_t j = 0; j < robots; j++) {
            weight[i][j] = 0;
            if (hears[i] >> j & 1) {
                weight[i][j] = share[j] < share[i] ? share[j] : share[i];
                kept += share[i] - weight[i][j];
            }
        }
        weight[i][i] += kept;
    }
}

/* True if an estimate still moved. */
static bool average(double (*weight)[STEER_MAX_ROBOTS], size_t robots, sskin_consensus *consensus) {
    double told[STEER_MAX_ROBOTS][2];
    memcpy(told, consensus->centroid, robots * sizeof *told);

    bool moved = false;
    for (size_t i = 0; i < robots; i++) {
        if (consensus->hears[i] == 0)
            continue;

        double sum[2] = {0, 0};
        for (size_t j = 0; j < robots; j++)
            if (weight[i][j] > 0) {
                sum[0] += weight[i][j] * told[j][0];
                sum[1] += weight[i][j] * told[j][1];
            }

        moved |= sskin_squared_distance(sum, told[i]) > SETTLED * SETTLED;
        memcpy(consensus->centroid[i], sum, sizeof sum);
    }
    return moved;
}

void sskin_consensus_reach(const double *xy, size_t robots, double range, size_t rounds,
                           sskin_consensus *consensus) {
    for (size_t i = 0; i < robots; i++) {
        uint64_t hears = 0;
        for (size_t j = 0; j < robots; j++)
            if (sskin_squared_distance(xy + 2 * i, xy + 2 * j) <= range * range) /* not if NaN */
                hears |= (uint64_t)1 << j;

        consensus->hears[i] = hears;
        consensus->centroid[i][0] = hears != 0 ? xy[2 * i] : NAN;
        consensus->centroid[i][1] = hears != 0 ? xy[2 * i + 1] : NAN;
    }

    double weight[STEER_MAX_ROBOTS][STEER_MAX_ROBOTS];
    weigh(consensus->hears, robots, weight);
    while (rounds > 0 && average(weight, robots, consensus))
        rounds--;
}
