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

/* The weights of a robot that is free with probability p, and touches with probability q. */
SSKIN_INLINE weights mix(const integrals *of, double p, double q, double published, bool fused) {
    const weights x = weights_given(of, false, published), y = weights_given(of, true, published);
    p *= M_1_PI;
    q *= M_1_PI;

    return (weights){blend(p, x.mean_a, q, y.mean_a, fused), blend(p, x.mean_b, q, y.mean_b, fused),
                     blend(p, x.par_a, q, y.par_a, fused),   blend(p, x.par_b, q, y.par_b, fused),
                     blend(p, x.perp_a, q, y.perp_a, fused), blend(p, x.perp_b, q, y.perp_b, fused),
                     blend(p, x.slip, q, y.slip, fused)};
}

typedef struct {
    double mean, par, perp;
} moments;

/* The mean and the mean squares. */
SSKIN_INLINE moments weigh(weights w, double a, double b, bool fused) {
    return (moments){w.mean_a * a + w.mean_b * b, /* not fused, so that it can cancel to 0 */
                     blend(w.par_a, a * a, w.par_b, b * b, fused),
                     blend(w.perp_a, a * a, w.perp_b, b * b, fused)};
}

/* The mean and the variances of one nudge. Lambda comes in last, so its sweep repeats little. */
SSKIN_INLINE moments nudge_moments(const integrals *of, double contact, double a, double b,
                                   double published, bool fused) {
    const weights free = weights_given(of, false, published);
    const weights touching = weights_given(of, true, published);
    const moments x = weigh(free, a, b, fused), y = weigh(touching, a, b, fused);

    const double p = (1 - contact) * M_1_PI, q = contact * M_1_PI;
    const double mean = blend(p, x.mean, q, y.mean, fused);
    const double slip = blend(p, free.slip, q, touching.slip, fused);
    const double par =
        multiply_add(-1 - slip, mean * mean, blend(p, x.par, q, y.par, fused), fused);
    const double perp = blend(p, x.perp, q, y.perp, fused);

    /* Rounding can take a variance of 0 below it. */
    return (moments){mean, par > 0 ? par : 0, perp > 0 ? perp : 0};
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
    if (by == MODEL_CONTACT_FRACTION) {
        const integrals of = integrals_at(block, i);
        return mix(&of, -1, 1, published, fused);
    }

    if (by == MODEL_HALF_ANGLE) {
        const double contact = block->input[MODEL_CONTACT_FRACTION][i];
        const integrals of = integral_slopes_at(block, i);
        return mix(&of, 1 - contact, contact, published, fused);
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

        const double contact = block->input[MODEL_CONTACT_FRACTION][i];
        const integrals of = integrals_at(block, i);
        const weights w = mix(&of, 1 - contact, contact, published, fused);
        moments slope =
            nudge_slopes(w, weight_slopes(block, by, i, published, fused), a, da, b, db);
        double mean_factor = rate, variance_factor = rate * per_time;

        /* The mean goes as f, and the variances as f / T. */
        if (by == MODEL_NUDGE_RATE || by == MODEL_DURATION)
            slope = nudge_moments(&of, contact, a, b, published, fused);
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

STAGE(sskin_block_edges, find_edges)
STAGE(sskin_block_moments, find_moments)
STAGE(sskin_block_toward, find_toward)
STAGE(sskin_block_moment_slopes, find_moment_slopes)
