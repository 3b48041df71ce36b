#include "study/sweep/curve.h"

#include "study/experiment.h"

#include <string.h>

/* The prior's length, in ln(mass). The paper's drift goes from its reversal to its fastest in about
 * this, a factor of e. */
static const double LENGTH = 1;

/* No drift is known better than this share of the largest, nor than this (m/s). It keeps rings that
 * never move from making the process singular. */
static const double LEAST_SHARE = 1e-3, LEAST_DRIFT = 1e-9;

/* A ring drifts measurably at this many standard errors: over SSKIN_Z_95, since many rings are
 * tried. */
static const double MEASURABLE = 3;

/* The first node that is not below `mass`. */
static size_t node_at(const sskin_curve *curve, double mass) {
    size_t node = 0;
    while (node < curve->nodes && curve->mass[node] < mass)
        node++;
    return node;
}

static void insert_node(sskin_curve *curve, double mass) {
    const size_t node = node_at(curve, mass);
    if (node < curve->nodes && curve->mass[node] == mass)
        return;

    memmove(&curve->mass[node + 1], &curve->mass[node], (curve->nodes - node) * sizeof mass);
    curve->mass[node] = mass;
    curve->nodes++;
}

void sskin_curve_lay_out(sskin_curve *curve, const sskin_series *series, size_t given) {
    curve->nodes = 0;
    for (size_t i = 0; i < given; i++)
        insert_node(curve, series->points[i].mass);

    /* Three digits are as many as anyone would order. */
    const double low = curve->mass[0], high = curve->mass[curve->nodes - 1];
    for (size_t i = 0; i < GRID_NODES; i++) {
        const double even = low * pow(high / low, (double)i / (GRID_NODES - 1));
        const double mass = sskin_round_to_digits(even, 3);
        if (mass > low && mass < high)
            insert_node(curve, mass);
    }
}

/* Matern's of order 5/2: smooth, but less rigid than a Gaussian, so gaps stay uncertain. */
static double correlation(double first, double second) {
    const double r = sqrt(5) * fabs(log(first / second)) / LENGTH;
    return (1 + r + r * r / 3) * exp(-r);
}

/* Kalman's update for one noisy value at a node. */
static void observe(sskin_curve *curve, size_t node, double value, double error) {
    const double variance = curve->covariance[node][node] + error * error;
    const double surprise = value - curve->mean[node];

    double shared[MAX_NODES];
    memcpy(shared, curve->covariance[node], sizeof shared);

    for (size_t i = 0; i < curve->nodes; i++) {
        curve->mean[i] += shared[i] * surprise / variance;
        for (size_t j = 0; j < curve->nodes; j++)
            curve->covariance[i][j] -= shared[i] * shared[j] / variance;
    }
}

bool sskin_curve_fit(sskin_curve *curve, const sskin_series *series) {
    double height = LEAST_DRIFT;
    size_t known = 0;
    for (size_t i = 0; i < series->count; i++) {
        const sskin_moments *drift = &series->points[i].along;
        height = fmax(height, fabs(drift->mean) + wide_error(drift));
        known += drift->count > 1;
    }

    for (size_t i = 0; i < curve->nodes; i++) {
        curve->mean[i] = 0;
        for (size_t j = 0; j < curve->nodes; j++)
            curve->covariance[i][j] = height * height * correlation(curve->mass[i], curve->mass[j]);
    }

    for (size_t i = 0; i < series->count; i++) {
        const sskin_point *point = &series->points[i];
        if (point->along.count > 1)
            observe(curve, node_at(curve, point->mass), point->along.mean,
                    hypot(wide_error(&point->along), LEAST_SHARE * height));
    }
    return known > 1;
}

double sskin_curve_error(const sskin_curve *curve, size_t node) {
    return sqrt(fmax(curve->covariance[node][node], 0));
}

/* Each node's `score` is its distance from the goal in standard errors. Lists the stretches within
 * SSKIN_Z_95, and the places where the score leaps across 0, each with its node of least score. */
static sskin_answers find_stretches(const sskin_curve *curve, const double *score) {
    sskin_answers answers = {0};
    size_t first = 0;

    for (size_t last = 1; last < curve->nodes && answers.count < MAX_ANSWERS; last++) {
        if (fabs(score[last]) <= SSKIN_Z_95 && last + 1 < curve->nodes)
            continue;

        size_t best = first;
        for (size_t i = first; i <= last; i++)
            if (fabs(score[i]) < fabs(score[best]))
                best = i;

        if (fabs(score[best]) <= SSKIN_Z_95 || score[first] * score[last] < 0)
            answers.answer[answers.count++] = (sskin_answer){
                first, last, curve->mass[best], curve->mean[best], sskin_curve_error(curve, best)};
        first = last;
    }
    return answers;
}

/* A drift is found where the curve is surely above it at one end and below at the other. */
static sskin_answers seek_drift(const sskin_curve *curve, double drift) {
    double score[MAX_NODES] = {0};
    for (size_t i = 0; i < curve->nodes; i++)
        score[i] = (curve->mean[i] - drift) / sskin_curve_error(curve, i);

    sskin_answers answers = find_stretches(curve, score);
    for (size_t i = 0; i < answers.count; i++) {
        sskin_answer *answer = &answers.answer[i];
        const double first = score[answer->first], last = score[answer->last];
        answer->found = first * last < 0 && fmin(fabs(first), fabs(last)) > SSKIN_Z_95;
    }
    return answers;
}

static double direction(sskin_goal goal, double drift) {
    if (goal == SSKIN_GOAL_FASTEST)
        return copysign(1, drift);
    return goal == SSKIN_GOAL_FASTEST_TOWARD ? 1 : -1;
}

/* A ring may be the fastest unless the best one surely beats it. */
static sskin_answers seek_fastest(const sskin_curve *curve, sskin_goal goal) {
    double sign[MAX_NODES] = {0}, speed[MAX_NODES] = {0}, score[MAX_NODES] = {0};
    size_t best = 0;
    bool still = true;
    for (size_t i = 0; i < curve->nodes; i++) {
        sign[i] = direction(goal, curve->mean[i]);
        speed[i] = sign[i] * curve->mean[i];
        still = still && speed[i] < MEASURABLE * sskin_curve_error(curve, i);
        if (speed[i] > speed[best])
            best = i;
    }

    for (size_t i = 0; i < curve->nodes; i++) {
        const double variance = curve->covariance[best][best] + curve->covariance[i][i] -
                                2 * sign[best] * sign[i] * curve->covariance[best][i];
        if (variance > 0)
            score[i] = (speed[best] - speed[i]) / sqrt(variance);
    }

    sskin_answers answers = find_stretches(curve, score);
    answers.still = still;
    for (size_t i = 0; i < answers.count; i++)
        answers.answer[i].found = answers.answer[i].mass == curve->mass[best] &&
                                  speed[best] >= MEASURABLE * sskin_curve_error(curve, best);
    return answers;
}

sskin_answers sskin_curve_answer(const sskin_curve *curve, sskin_goal goal, double drift) {
    if (goal == SSKIN_GOAL_DRIFT)
        return seek_drift(curve, drift);
    return seek_fastest(curve, goal);
}
