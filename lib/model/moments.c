/* The moments of the drift (Eqs. 1 and 2), as averages of the nudge law over theta. With a = R_A
 * and b = R_B, one nudge has
 *
 *     the mean                 d = mean_a a + mean_b b,
 *     the variance along       par_a a^2 + par_b b^2 - (1 + slip) d^2,
 *     the variance across      perp_a a^2 + perp_b b^2,
 *
 * where slip is 0 but in the published convention. A trial is f T nudges, divided by T. */
#include "model/moments.h"

#include "model/nudge_law.h"
#include "model/series.h"

typedef struct {
    double mean_a, mean_b, par_a, par_b, perp_a, perp_b, slip;
} weights;

/* Integrals over each region of the half circle, from theta = 0 to pi. */
typedef struct {
    double one[REGION_COUNT];
    double cosine[REGION_COUNT];
    double cosine_squared[REGION_COUNT];
    double sine_squared[REGION_COUNT];
} integrals;

SSKIN_INLINE integrals integrals_at(double half_angle, bool fused) {
    const double side = M_PI_2 - half_angle;
    const sine_pair edge = sine_in_quadrant(half_angle, side, fused);
    const double lobe = edge.sine * edge.cosine;

    return (integrals){
        .one = {half_angle, side, M_PI_2},
        .cosine = {edge.sine, 1 - edge.sine, -1},
        .cosine_squared = {0.5 * (half_angle + lobe), 0.5 * (side - lobe), M_PI_4},
        .sine_squared = {0.5 * (half_angle - lobe), 0.5 * (side + lobe), M_PI_4},
    };
}

/* Their derivatives by Psi: region I gains at its edge what region II loses. */
SSKIN_INLINE integrals integral_slopes_at(double half_angle, bool fused) {
    const sine_pair edge = sine_in_quadrant(half_angle, M_PI_2 - half_angle, fused);
    const double along = edge.cosine * edge.cosine, across = edge.sine * edge.sine;

    return (integrals){
        .one = {1, -1, 0},
        .cosine = {edge.cosine, -edge.cosine, 0},
        .cosine_squared = {along, -along, 0},
        .sine_squared = {across, -across, 0},
    };
}

/* The average over theta of a function that counts only where the law gives `step`. */
SSKIN_INLINE double average(const double integral[REGION_COUNT], nudge_step step, bool touching) {
    double sum = -0.0; /* the compiler may skip adding to this zero, but not to +0 */
#pragma GCC unroll 4
    for (int region = 0; region < REGION_COUNT; region++)
        if (sskin_nudge_law((nudge_region)region, touching) == step)
            sum += integral[region];

    return sum * M_1_PI;
}

/* Linear in the integrals. `published` is 1 or 0. */
SSKIN_INLINE weights weights_given(const integrals *of, bool touching, double published) {
    weights w = {.mean_a = average(of->cosine, STEP_ALONE, touching),
                 .mean_b = average(of->cosine, STEP_LOADED, touching),
                 .par_a = average(of->cosine_squared, STEP_ALONE, touching),
                 .par_b = average(of->cosine_squared, STEP_LOADED, touching),
                 .perp_a = average(of->sine_squared, STEP_ALONE, touching),
                 .perp_b = average(of->sine_squared, STEP_LOADED, touching)};

    /* The printed variances leave out the nudge that moves nothing, and have a wrong sign. */
    w.slip = published * average(of->one, STEP_NONE, touching);
    if (touching)
        w.perp_b -= published * of->one[REGION_SHIELDED] * M_1_PI;
    return w;
}

SSKIN_INLINE void store_weights(block_weights *all, size_t i, bool touching, weights w) {
    all->mean_a[touching][i] = w.mean_a;
    all->mean_b[touching][i] = w.mean_b;
    all->par_a[touching][i] = w.par_a;
    all->par_b[touching][i] = w.par_b;
    all->perp_a[touching][i] = w.perp_a;
    all->perp_b[touching][i] = w.perp_b;
    all->slip[touching][i] = w.slip;
}

SSKIN_INLINE weights stored_weights(const block_weights *all, size_t i, bool touching) {
    return (weights){all->mean_a[touching][i], all->mean_b[touching][i], all->par_a[touching][i],
                     all->par_b[touching][i],  all->perp_a[touching][i], all->perp_b[touching][i],
                     all->slip[touching][i]};
}

SSKIN_INLINE void find_weights(model_block *block, bool fused) {
    const double published = block->published;

    for (size_t i = 0; i < block->count; i++) {
        const integrals of = integrals_at(block->input[MODEL_HALF_ANGLE][i], fused);
        store_weights(&block->weights, i, false, weights_given(&of, false, published));
        store_weights(&block->weights, i, true, weights_given(&of, true, published));
    }
}

/* p x + q y */
SSKIN_INLINE double blend(double p, double x, double q, double y, bool fused) {
    return multiply_add(p, x, q * y, fused);
}

SSKIN_INLINE weights mix(double p, weights x, double q, weights y, bool fused) {
    return (weights){blend(p, x.mean_a, q, y.mean_a, fused), blend(p, x.mean_b, q, y.mean_b, fused),
                     blend(p, x.par_a, q, y.par_a, fused),   blend(p, x.par_b, q, y.par_b, fused),
                     blend(p, x.perp_a, q, y.perp_a, fused), blend(p, x.perp_b, q, y.perp_b, fused),
                     blend(p, x.slip, q, y.slip, fused)};
}

/* The robot is free with probability 1 - lambda, and touches with probability lambda. */
SSKIN_INLINE weights weights_at(const model_block *block, size_t i, bool fused) {
    const double contact = block->input[MODEL_CONTACT_FRACTION][i];

    return mix(1 - contact, stored_weights(&block->weights, i, false), contact,
               stored_weights(&block->weights, i, true), fused);
}

typedef struct {
    double mean, par, perp;
} moments;

SSKIN_INLINE moments nudge_moments(weights w, double a, double b, bool fused) {
    const double mean = w.mean_a * a + w.mean_b * b; /* not fused, so that it can cancel to 0 */
    const double square = blend(w.par_a, a * a, w.par_b, b * b, fused);
    const double par = multiply_add(-1 - w.slip, mean * mean, square, fused);
    const double perp = blend(w.perp_a, a * a, w.perp_b, b * b, fused);

    /* Rounding can take a variance of 0 below it. */
    return (moments){mean, par > 0 ? par : 0, perp > 0 ? perp : 0};
}

/* With `one_law` the compiler takes the weights out of the loop. */
SSKIN_INLINE void write_moments(const model_block *restrict block, bool one_law,
                                double *restrict mean_par, double *restrict var_par,
                                double *restrict var_perp, bool fused) {
    for (size_t i = 0; i < block->count; i++) {
        const size_t law = one_law ? 0 : i;
        const double rate = block->input[MODEL_NUDGE_RATE][law];
        const double rate_per_time = rate / block->input[MODEL_DURATION][law];
        const moments nudge =
            nudge_moments(weights_at(block, law, fused), block->input[INPUT_R_A][i],
                          block->input[INPUT_R_B][i], fused);

        mean_par[i] = rate * nudge.mean;
        var_par[i] = rate_per_time * nudge.par;
        var_perp[i] = rate_per_time * nudge.perp;
    }
}

SSKIN_INLINE void find_moments(model_block *block, bool fused) {
    if (block->one_law)
        write_moments(block, true, block->mean_par, block->var_par, block->var_perp, fused);
    else
        write_moments(block, false, block->mean_par, block->var_par, block->var_perp, fused);
}

/* mean / sd of a trial, found in units of R_A, whose square could underflow. */
SSKIN_INLINE void find_scores(model_block *block, bool fused) {
    for (size_t i = 0; i < block->count; i++) {
        const double a = block->input[INPUT_R_A][i], share = block->input[INPUT_R_B][i] / a;
        const moments nudge =
            nudge_moments(weights_at(block, i, fused), 1, a > 0 ? share : 1, fused);

        const double nudges = block->input[MODEL_NUDGE_RATE][i] * block->input[MODEL_DURATION][i];
        const double score = nudge.mean * sqrt(nudges / nudge.par);
        block->score[i] = nudge.mean != 0 ? score : 0;
    }
}

/* The derivatives of a nudge's moments, from those of its weights (dw) and its steps (da, db). */
SSKIN_INLINE moments nudge_slopes(weights w, weights dw, double a, double da, double b, double db) {
    const double d = w.mean_a * a + w.mean_b * b;
    const double mean = w.mean_a * da + w.mean_b * db + dw.mean_a * a + dw.mean_b * b;

    const double par = a * (2 * w.par_a * da + dw.par_a * a) +
                       b * (2 * w.par_b * db + dw.par_b * b) -
                       d * (2 * (1 + w.slip) * mean + dw.slip * d);
    const double perp =
        a * (2 * w.perp_a * da + dw.perp_a * a) + b * (2 * w.perp_b * db + dw.perp_b * b);
    return (moments){mean, par, perp};
}

SSKIN_INLINE weights weight_slopes(const model_block *block, size_t by, size_t i, double published,
                                   bool fused) {
    if (by == MODEL_CONTACT_FRACTION)
        return mix(-1, stored_weights(&block->weights, i, false), 1,
                   stored_weights(&block->weights, i, true), fused);

    if (by == MODEL_HALF_ANGLE) {
        const double contact = block->input[MODEL_CONTACT_FRACTION][i];
        const integrals of = integral_slopes_at(block->input[by][i], fused);
        return mix(1 - contact, weights_given(&of, false, published), contact,
                   weights_given(&of, true, published), fused);
    }
    return (weights){0};
}

SSKIN_INLINE void write_slopes(model_block *block, size_t by, bool fused) {
    const double published = block->published;

    for (size_t i = 0; i < block->count; i++) {
        const double rate = block->input[MODEL_NUDGE_RATE][i];
        const double per_time = 1 / block->input[MODEL_DURATION][i];
        const double a = block->input[INPUT_R_A][i], da = block->slope[OUTPUT_R_A][i];
        const double b = block->input[INPUT_R_B][i], db = block->slope[OUTPUT_R_B][i];

        const weights w = weights_at(block, i, fused);
        moments slope =
            nudge_slopes(w, weight_slopes(block, by, i, published, fused), a, da, b, db);
        double mean_factor = rate, variance_factor = rate * per_time;

        /* The mean goes as f, and the variances as f / T. */
        if (by == MODEL_NUDGE_RATE || by == MODEL_DURATION)
            slope = nudge_moments(w, a, b, fused);
        if (by == MODEL_NUDGE_RATE) {
            mean_factor = 1;
            variance_factor = per_time;
        } else if (by == MODEL_DURATION) {
            slope.mean = 0;
            variance_factor *= -per_time;
        }

        block->slope[OUTPUT_MEAN_PAR][i] = mean_factor * slope.mean;
        block->slope[OUTPUT_VAR_PAR][i] = variance_factor * slope.par;
        block->slope[OUTPUT_VAR_PERP][i] = variance_factor * slope.perp;
    }
}

/* `by` is a constant in each call, so that its loop has no branch. */
SSKIN_INLINE void find_moment_slopes(model_block *block, bool fused) {
    switch (block->by) {
    case MODEL_NUDGE_RATE: write_slopes(block, MODEL_NUDGE_RATE, fused); break;
    case MODEL_DURATION: write_slopes(block, MODEL_DURATION, fused); break;
    case MODEL_CONTACT_FRACTION: write_slopes(block, MODEL_CONTACT_FRACTION, fused); break;
    case MODEL_HALF_ANGLE: write_slopes(block, MODEL_HALF_ANGLE, fused); break;
    default: write_slopes(block, INPUT_MASS_RATIO, fused); /* all that act through the steps */
    }
}

ON_EVERY_PATH(find_weights);
ON_EVERY_PATH(find_moments);
ON_EVERY_PATH(find_scores);
ON_EVERY_PATH(find_moment_slopes);

void sskin_block_weights(model_block *block) {
    find_weights_on[sskin_cpu_path()](block);
}

void sskin_block_moments(model_block *block) {
    find_moments_on[sskin_cpu_path()](block);
}

/* The sum of many nudges is normal. */
void sskin_block_toward(model_block *block, double *chance) {
    find_scores_on[sskin_cpu_path()](block);

    for (size_t i = 0; i < block->count; i++)
        chance[i] = 0.5 * erfc(-block->score[i] * M_SQRT1_2);
}

void sskin_block_moment_slopes(model_block *block) {
    find_moment_slopes_on[sskin_cpu_path()](block);
}
