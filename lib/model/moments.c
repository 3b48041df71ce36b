/* The moments of the drift (Eqs. 1 and 2), as averages of the nudge law over theta. With a = R_A
 * and b = R_B, one nudge has
 *
 *     the mean                 d = mean_a a + mean_b b,
 *     the variance along       par_a a^2 + par_b b^2 - (1 + slip) d^2,
 *     the variance across      perp_a a^2 + perp_b b^2,
 *
 * where slip is 0 but in the published convention. A trial is f T nudges, divided by T. */
#include "model/block.h"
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

SSKIN_INLINE void find_edges(model_block *block, bool fused) {
    block_edges *edges = &block->edges;

    for (size_t i = 0; i < block->count; i++) {
        const double angle = block->input[MODEL_HALF_ANGLE][i];
        const sine_pair edge = sine_in_quadrant(angle, M_PI_2 - angle, fused);

        edges->sine[i] = edge.sine;
        edges->coversine[i] = edge.cosine * edge.cosine / (1 + edge.sine); /* no cancellation */
        edges->lobe[i] = edge.sine * edge.cosine;
    }
}

SSKIN_INLINE integrals integrals_at(const model_block *block, size_t i) {
    const double angle = block->input[MODEL_HALF_ANGLE][i], side = M_PI_2 - angle;
    const double lobe = block->edges.lobe[i];

    return (integrals){
        .one = {angle, side, M_PI_2},
        .cosine = {block->edges.sine[i], block->edges.coversine[i], -1},
        .cosine_squared = {0.5 * (angle + lobe), 0.5 * (side - lobe), M_PI_4},
        .sine_squared = {0.5 * (angle - lobe), 0.5 * (side + lobe), M_PI_4},
    };
}

/* Their derivatives by Psi: region I gains at its edge what region II loses. */
SSKIN_INLINE integrals integral_slopes_at(const model_block *block, size_t i) {
    const double sine = block->edges.sine[i], across = sine * sine;
    const double along = block->edges.coversine[i] * (1 + sine), cosine = sqrt(along);

    return (integrals){
        .one = {1, -1, 0},
        .cosine = {cosine, -cosine, 0},
        .cosine_squared = {along, -along, 0},
        .sine_squared = {across, -across, 0},
    };
}

/* An integral over the regions where the law gives `step`, or with `others` over the rest. */
SSKIN_INLINE double sum_over(const double integral[REGION_COUNT], nudge_step step, bool touching,
                             bool others) {
    double sum = -0.0; /* the compiler may skip adding to this zero, but not to +0 */
#pragma GCC unroll 4
    for (int region = 0; region < REGION_COUNT; region++)
        if ((sskin_nudge_law((nudge_region)region, touching) == step) != others)
            sum += integral[region];
    return sum;
}

/* The cosine's integrals add up to 0, so the one behind need never cancel another. */
SSKIN_INLINE double sum_of_cosine(const integrals *of, nudge_step step, bool touching) {
    if (sskin_nudge_law(REGION_BEHIND, touching) == step)
        return -sum_over(of->cosine, step, touching, true);
    return sum_over(of->cosine, step, touching, false);
}

/* Pi times the weights, for a free or a touching robot. They are linear in the integrals.
 * `published` is 1 or 0. */
SSKIN_INLINE weights weights_given(const integrals *of, bool touching, double published) {
    weights w = {.mean_a = sum_of_cosine(of, STEP_ALONE, touching),
                 .mean_b = sum_of_cosine(of, STEP_LOADED, touching),
                 .par_a = sum_over(of->cosine_squared, STEP_ALONE, touching, false),
                 .par_b = sum_over(of->cosine_squared, STEP_LOADED, touching, false),
                 .perp_a = sum_over(of->sine_squared, STEP_ALONE, touching, false),
                 .perp_b = sum_over(of->sine_squared, STEP_LOADED, touching, false)};

    /* The printed variances leave out the nudge that moves nothing, and have a wrong sign. */
    w.slip = published * sum_over(of->one, STEP_NONE, touching, false);
    if (touching)
        w.perp_b -= published * of->one[REGION_SHIELDED];
    return w;
}

/* p x + q y */
SSKIN_INLINE double blend(double p, double x, double q, double y, bool fused) {
    return multiply_add(p, x, q * y, fused);
}

typedef struct {
    double mean, par, perp, slip;
} moments;

/* R_A and R_B with their squares; or the derivatives of those four. */
typedef struct {
    double a, b, a_squared, b_squared;
} step_powers;

SSKIN_INLINE moments weigh(weights w, step_powers steps, bool fused) {
    return (moments){w.mean_a * steps.a +
                         w.mean_b * steps.b, /* not fused, so that it can cancel to 0 */
                     blend(w.par_a, steps.a_squared, w.par_b, steps.b_squared, fused),
                     blend(w.perp_a, steps.a_squared, w.perp_b, steps.b_squared, fused), w.slip};
}

/* The mean and the mean squares, if the robot is free with probability p and touches with q. They
 * are linear in each argument. The probabilities come in last, so a sweep of lambda repeats little.
 */
SSKIN_INLINE moments raw_moments(const integrals *of, double p, double q, step_powers steps,
                                 double published, bool fused) {
    const moments x = weigh(weights_given(of, false, published), steps, fused);
    const moments y = weigh(weights_given(of, true, published), steps, fused);
    p *= M_1_PI;
    q *= M_1_PI;

    return (moments){blend(p, x.mean, q, y.mean, fused), blend(p, x.par, q, y.par, fused),
                     blend(p, x.perp, q, y.perp, fused), blend(p, x.slip, q, y.slip, fused)};
}

/* The mean and the variances of one nudge. */
SSKIN_INLINE moments nudge_moments(const integrals *of, double contact, double a, double b,
                                   double published, bool fused) {
    const moments raw =
        raw_moments(of, 1 - contact, contact, (step_powers){a, b, a * a, b * b}, published, fused);
    const double par = multiply_add(-1 - raw.slip, raw.mean * raw.mean, raw.par, fused);

    /* Rounding can take a variance of 0 below it. */
    return (moments){raw.mean, par > 0 ? par : 0, raw.perp > 0 ? raw.perp : 0, raw.slip};
}

/* What `one_law` or `one_nudge` holds fixed, the compiler takes out of the loop. */
SSKIN_INLINE void write_moments(const model_block *restrict block, bool one_law, bool one_nudge,
                                double *restrict mean_par, double *restrict var_par,
                                double *restrict var_perp, bool fused) {
    const block_array *input = block->input;
    const double published = block->published;

    for (size_t i = 0; i < block->count; i++) {
        const size_t law = one_law ? 0 : i, steps = one_nudge ? 0 : i;
        const integrals of = integrals_at(block, one_nudge ? 0 : law);
        const moments nudge =
            nudge_moments(&of, input[MODEL_CONTACT_FRACTION][law], input[INPUT_R_A][steps],
                          input[INPUT_R_B][steps], published, fused);

        const double rate = input[MODEL_NUDGE_RATE][law];
        const double rate_per_time = rate / input[MODEL_DURATION][law];
        mean_par[i] = rate * nudge.mean;
        var_par[i] = rate_per_time * nudge.par;
        var_perp[i] = rate_per_time * nudge.perp;
    }
}

SSKIN_INLINE void find_moments(model_block *block, bool fused) {
    double *mean_par = block->mean_par, *var_par = block->var_par, *var_perp = block->var_perp;

    if (block->one_law)
        write_moments(block, true, false, mean_par, var_par, var_perp, fused);
    else if (block->one_nudge)
        write_moments(block, false, true, mean_par, var_par, var_perp, fused);
    else
        write_moments(block, false, false, mean_par, var_par, var_perp, fused);
}

/* The sum of many nudges is normal, so the chance follows from the mean over the standard
 * deviation. That is found in units of R_A, whose square could underflow. */
SSKIN_INLINE void find_toward(model_block *block, bool fused) {
    const double published = block->published;

    for (size_t i = 0; i < block->count; i++) {
        const double a = block->input[INPUT_R_A][i], share = block->input[INPUT_R_B][i] / a;
        const integrals of = integrals_at(block, i);
        const moments nudge = nudge_moments(&of, block->input[MODEL_CONTACT_FRACTION][i], 1,
                                            a > 0 ? share : 1, published, fused);

        const double nudges = block->input[MODEL_NUDGE_RATE][i] * block->input[MODEL_DURATION][i];
        const double score = nudge.mean * sqrt(nudges / nudge.par);
        block->toward[i] = nudge.mean != 0 ? score : 0;
    }

    for (size_t i = 0; i < block->count; i++)
        block->toward[i] = 0.5 * erfc(-block->toward[i] * M_SQRT1_2);
}

/* The derivatives of raw_moments. As they are linear, each comes from that of one argument. */
SSKIN_INLINE moments raw_slopes(const model_block *block, size_t by, size_t i, double published,
                                bool fused) {
    const double contact = block->input[MODEL_CONTACT_FRACTION][i];
    const double a = block->input[INPUT_R_A][i], da = block->slope[OUTPUT_R_A][i];
    const double b = block->input[INPUT_R_B][i], db = block->slope[OUTPUT_R_B][i];
    const step_powers steps = {a, b, a * a, b * b}, changes = {da, db, 2 * a * da, 2 * b * db};
    const integrals of =
        by == MODEL_HALF_ANGLE ? integral_slopes_at(block, i) : integrals_at(block, i);

    if (by == MODEL_CONTACT_FRACTION)
        return raw_moments(&of, -1, 1, steps, published, fused);
    if (by == MODEL_HALF_ANGLE)
        return raw_moments(&of, 1 - contact, contact, steps, published, fused);

    const moments slope = raw_moments(&of, 1 - contact, contact, changes, published, fused);
    return (moments){slope.mean, slope.par, slope.perp, 0}; /* the slip holds no step */
}

SSKIN_INLINE void write_slopes(model_block *block, size_t by, bool fused) {
    const double published = block->published;

    for (size_t i = 0; i < block->count; i++) {
        const integrals of = integrals_at(block, i);
        const moments nudge =
            nudge_moments(&of, block->input[MODEL_CONTACT_FRACTION][i], block->input[INPUT_R_A][i],
                          block->input[INPUT_R_B][i], published, fused);
        moments slope = raw_slopes(block, by, i, published, fused);
        slope.par -= nudge.mean * (2 * (1 + nudge.slip) * slope.mean + slope.slip * nudge.mean);

        /* The mean goes as f, and the variances as f / T. */
        const double per_time = 1 / block->input[MODEL_DURATION][i];
        const double rate = by == MODEL_NUDGE_RATE ? 1 : block->input[MODEL_NUDGE_RATE][i];
        if (by == MODEL_NUDGE_RATE)
            slope = nudge;
        else if (by == MODEL_DURATION)
            slope = (moments){0, -per_time * nudge.par, -per_time * nudge.perp};

        block->slope[OUTPUT_MEAN_PAR][i] = rate * slope.mean;
        block->slope[OUTPUT_VAR_PAR][i] = rate * per_time * slope.par;
        block->slope[OUTPUT_VAR_PERP][i] = rate * per_time * slope.perp;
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

STAGE(sskin_block_edges, find_edges)
STAGE(sskin_block_moments, find_moments)
STAGE(sskin_block_toward, find_toward)
STAGE(sskin_block_moment_slopes, find_moment_slopes)
