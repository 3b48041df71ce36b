#include "study/sweep/curve.h"

#include <string.h>

/* The prior's length, in ln(mass). The paper's drift goes from its reversal to its fastest in about
 * this, a factor of e. */
static const double LENGTH = 1;

/* Points within this share of that length count as equally near. */
static const double NEARBY = 0.1;

/* No drift is known better than this share of the largest, nor than this (m/s). It keeps rings that
 * never move from making the process singular. */
static const double LEAST_SHARE = 1e-3, LEAST_DRIFT = 1e-9;

/* A ring drifts measurably at this many standard errors: over SSKIN_Z_95, since many rings are
 * tried. */
static const double MEASURABLE = 3;

/* A ring that is surely slower than this (m/s), about a millimetre in a trial, does not drift. */
static const double NEGLIGIBLE = 1e-5;

/* The first node that is not below `mass`. */
static size_t node_at(const sskin_curve *curve, double mass) {
    size_t node = 0;
    while (node < curve->drift.nodes && curve->mass[node] < mass)
        node++;
    return node;
}

static void insert_node(sskin_curve *curve, double mass) {
    const size_t node = node_at(curve, mass);
    if (node < curve->drift.nodes && curve->mass[node] == mass)
        return;

    memmove(&curve->mass[node + 1], &curve->mass[node], (curve->drift.nodes - node) * sizeof mass);
    curve->mass[node] = mass;
    curve->drift.nodes++;
}

void sskin_curve_lay_out(sskin_curve *curve, const sskin_series *series, size_t given) {
    memset(curve, 0, sizeof *curve);
    for (size_t i = 0; i < given; i++)
        insert_node(curve, series->points[i].mass);

    /* Three digits are as many as anyone would order. */
    const double low = curve->mass[0], high = curve->mass[curve->drift.nodes - 1];
    for (size_t i = 0; i < GRID_NODES; i++) {
        const double even = low * pow(high / low, (double)i / (GRID_NODES - 1));
        const double mass = sskin_round_to_digits(even, 3);
        if (mass > low && mass < high)
            insert_node(curve, mass);
    }
}

/* The calibration's error at a mass: that of the points, weighted by their trials and nearness. */
static double calibration_error(const sskin_series *series, double mass) {
    double sum = 0, weights = 0;
    for (sskin_point *point = series->points; point < series->points + series->count; point++) {
        const sskin_prediction drift = sskin_predict(&point->along, point->uncertain);
        const double distance = fabs(log(point->mass / mass)) / LENGTH;
        const double weight = drift.freedom / (pow(distance, 2) + pow(NEARBY, 2));
        if (drift.freedom > 0) {
            sum += weight * sskin_wide(&drift, drift.calibration);
            weights += weight;
        }
    }
    return sum / weights;
}

bool sskin_curve_fit(sskin_curve *curve, const sskin_series *series) {
    double highest = LEAST_DRIFT, height[SSKIN_MAX_NODES] = {0};
    size_t known = 0;
    for (sskin_point *point = series->points; point < series->points + series->count; point++) {
        const sskin_prediction drift = sskin_predict(&point->along, point->uncertain);
        highest = fmax(highest, fabs(drift.mean) + sskin_wide(&drift, drift.simulation));
        known += drift.freedom > 0;
    }

    for (size_t i = 0; i < curve->drift.nodes; i++) {
        curve->drift.place[i] = log(curve->mass[i]) / LENGTH;
        height[i] = highest;
    }
    sskin_process_widen(&curve->drift, height);

    for (sskin_point *point = series->points; point < series->points + series->count; point++) {
        const sskin_prediction drift = sskin_predict(&point->along, point->uncertain);
        if (drift.freedom > 0)
            sskin_process_observe(
                &curve->drift, node_at(curve, point->mass), drift.mean,
                hypot(sskin_wide(&drift, drift.simulation), LEAST_SHARE * highest));
    }

    /* All the points share the calibration's error, so no number of them averages it away. */
    for (size_t i = 0; i < curve->drift.nodes; i++)
        curve->calibration[i] = calibration_error(series, curve->mass[i]);
    sskin_process_widen(&curve->drift, curve->calibration);
    return known > 1;
}

/* Each node's `score` is its distance from the goal in standard errors. Lists the stretches within
 * SSKIN_Z_95, and the places where the score leaps across 0, each with its node of least score. */
static sskin_answers find_stretches(const sskin_curve *curve, const double *score) {
    sskin_answers answers = {0};
    size_t first = 0;

    for (size_t last = 1; last < curve->drift.nodes && answers.count < MAX_ANSWERS; last++) {
        if (fabs(score[last]) <= SSKIN_Z_95 && last + 1 < curve->drift.nodes)
            continue;

        size_t best = first;
        for (size_t i = first; i <= last; i++)
            if (fabs(score[i]) < fabs(score[best]))
                best = i;

        const double error = sskin_process_error(&curve->drift, best);
        if (fabs(score[best]) <= SSKIN_Z_95 || score[first] * score[last] < 0)
            answers.answer[answers.count++] =
                (sskin_answer){first,
                               last,
                               curve->mass[best],
                               curve->drift.mean[best],
                               error,
                               pow(curve->calibration[best] / error, 2)};
        first = last;
    }
    return answers;
}

/* A drift is found where the curve is surely above it at one end and below at the other. */
static sskin_answers seek_drift(const sskin_curve *curve, double drift) {
    double score[SSKIN_MAX_NODES] = {0};
    for (size_t i = 0; i < curve->drift.nodes; i++)
        score[i] = (curve->drift.mean[i] - drift) / sskin_process_error(&curve->drift, i);

    sskin_answers answers = find_stretches(curve, score);
    for (size_t i = 0; i < answers.count; i++) {
        sskin_answer *answer = &answers.answer[i];
        const double first = score[answer->first], last = score[answer->last];
        answer->found = first * last < 0 && fmin(fabs(first), fabs(last)) > SSKIN_Z_95;
    }
    return answers;
}

static double direction(const sskin_process *drift, sskin_goal goal, size_t node) {
    if (goal == SSKIN_GOAL_FASTEST)
        return copysign(1, drift->mean[node]);
    return goal == SSKIN_GOAL_FASTEST_TOWARD ? 1 : -1;
}

/* The speed in the wanted direction, plus so many standard errors. */
static double speed(const sskin_process *drift, sskin_goal goal, size_t node, double errors) {
    return direction(drift, goal, node) * drift->mean[node] +
           errors * sskin_process_error(drift, node);
}

static size_t fastest(const sskin_process *drift, sskin_goal goal, double errors) {
    size_t best = 0;
    for (size_t i = 0; i < drift->nodes; i++)
        if (speed(drift, goal, i, errors) > speed(drift, goal, best, errors))
            best = i;
    return best;
}

/* By how many standard errors node `a` is faster than node `b`. */
static double lead(const sskin_process *drift, sskin_goal goal, size_t a, size_t b) {
    const double signs = direction(drift, goal, a) * direction(drift, goal, b);
    const double variance =
        drift->covariance[a][a] + drift->covariance[b][b] - 2 * signs * drift->covariance[a][b];
    return variance > 0 ? (speed(drift, goal, a, 0) - speed(drift, goal, b, 0)) / sqrt(variance)
                        : 0;
}

/* A ring may be the fastest unless the best one surely beats it, or the one with the highest lower
 * bound does: a best one with a wide error beats nothing. Each test errs in 2.5% of cases. */
static sskin_answers seek_fastest(const sskin_curve *curve, sskin_goal goal) {
    const sskin_process *drift = &curve->drift;
    const size_t best = fastest(drift, goal, 0), surest = fastest(drift, goal, -SSKIN_Z_95);
    const bool measurable = speed(drift, goal, best, -MEASURABLE) >= 0;

    /* Only narrow errors can show that no ring drifts that way. */
    const double most = speed(drift, goal, fastest(drift, goal, SSKIN_Z_95), SSKIN_Z_95);
    if (!measurable && most < NEGLIGIBLE)
        return (sskin_answers){0};

    double score[SSKIN_MAX_NODES] = {0};
    for (size_t i = 0; i < drift->nodes; i++)
        score[i] = fmax(lead(drift, goal, best, i), lead(drift, goal, surest, i));

    sskin_answers answers = find_stretches(curve, score);
    for (size_t i = 0; i < answers.count; i++)
        answers.answer[i].found = measurable && answers.answer[i].mass == curve->mass[best];
    return answers;
}

sskin_answers sskin_curve_answer(const sskin_curve *curve, sskin_goal goal, double drift) {
    if (goal == SSKIN_GOAL_DRIFT)
        return seek_drift(curve, drift);
    return seek_fastest(curve, goal);
}
