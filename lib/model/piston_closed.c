/* Eq. 4 in closed form. In the phase u = omega t, with drag k = (mb - m) g mu / (m2 A0 omega^2),
 *
 *     R = (m2 A0 / Mt) G,    G(u) = sin(u + gamma) - sin(gamma) - k u^2 / 2.
 *
 * For k <= 0 the stroke ends first, at u = pi/2 - gamma. Otherwise the nudge ends at the maximum
 * of G, where cos(u + gamma) = k u; so an error d in u, once corrected for, costs only d^3.
 *
 * A choice between two numbers is written `c ? a : b` in the loops, since that vectorises. */
#include "core/values.h"
#include "model/block.h"
#include "model/series.h"

/* A Newton step below this share of u leaves G exact to rounding. */
static const double CONVERGED = 2e-5;

/* The square of this fits in a float. A larger drag, far past any floor's, is solved slowly. */
static const float LARGEST_DRAG = 1e18F;

/* Stands for a step whose root is yet to be found. */
static const double MISSED = -1;

typedef struct {
    double rise;   /* sin(u + gamma) - sin(gamma) */
    double fall;   /* cos(gamma) - cos(u + gamma) */
    double sine;   /* sin(u + gamma) */
    double cosine; /* cos(u + gamma) */
} stroke_point;

/* As products of the half angle's sine, which keep the differences exact for small u. */
SSKIN_INLINE stroke_point stroke_from(const block_strokes *strokes, size_t i, sine_pair half,
                                      bool fused) {
    const double sine = strokes->sin_phase[i], cosine = strokes->cos_phase[i];

    const double chord = 2 * half.sine;
    const double mid_cosine = multiply_add(cosine, half.cosine, -sine * half.sine, fused);
    const double mid_sine = multiply_add(sine, half.cosine, cosine * half.sine, fused);

    return (stroke_point){.rise = chord * mid_cosine,
                          .fall = chord * mid_sine,
                          .sine = multiply_add(chord, mid_cosine, sine, fused),
                          .cosine = multiply_add(-chord, mid_sine, cosine, fused)};
}

SSKIN_INLINE stroke_point stroke_at(const block_strokes *strokes, size_t i, double u, bool fused) {
    return stroke_from(strokes, i, sine_series(0.5 * u, fused), fused);
}

SSKIN_INLINE void find_strokes(model_block *block, bool fused) {
    block_array *input = block->input;
    block_strokes *strokes = &block->strokes;

    for (size_t i = 0; i < block->count; i++) {
        const double phase = input[MODEL_STROKE_PHASE][i];
        const sine_pair at = sine_in_quadrant(fabs(phase), sskin_phase_left(fabs(phase)), fused);

        strokes->sin_phase[i] = copysign(at.sine, phase);
        strokes->cos_phase[i] = at.cosine;
        strokes->ahead[i] = sskin_phase_left(phase);

        const double span = sskin_phase_left(phase) * sskin_phase_left(-phase);

        strokes->phase[i] = (float)phase;
        strokes->span[i] = (float)span;
        strokes->bend[i] = (float)(0.5 * span / strokes->cos_phase[i]);
        strokes->full_rise[i] = stroke_at(strokes, i, strokes->ahead[i], fused).rise;

        const double robot = input[MODEL_ROBOT_MASS][i], arm = input[MODEL_ARM_MASS][i];
        const double rate = input[MODEL_STROKE_RATE][i];
        const double reach = input[MODEL_STROKE_AMPLITUDE][i] * (robot - 2 * arm) / robot;

        strokes->reach[i] = reach;
        strokes->pusher[i] = (robot - arm) / robot;
        strokes->grip[i] = input[MODEL_GRAVITY][i] / (reach * rate * rate);
    }
}

/* The root with the cosine replaced by the parabola through its zeros and its value at u = 0:
 * u^2 + 2 b u = span. */
SSKIN_INLINE float first_guess(const block_strokes *strokes, size_t i, float k, bool fused) {
    const float span = strokes->span[i];
    const float b = multiply_add_float(k, strokes->bend[i], strokes->phase[i], fused);

    const float sum = sqrtf(multiply_add_float(b, b, span, fused)) + fabsf(b);
    const float quotient = span / sum;
    return b > 0 ? quotient : sum;
}

/* Halley's step toward the root of the speed, G' = cos(u + gamma) - k u. It need only come within
 * CONVERGED, so single precision will do, at twice the pace. */
SSKIN_INLINE float halley_step(float phase, float k, float u, bool fused) {
    const rough_pair at = rough_series(u + phase, fused);
    const float speed = multiply_add_float(-k, u, at.cosine, fused), slowing = k + at.sine;

    return u +
           speed * slowing / multiply_add_float(slowing, slowing, 0.5F * speed * at.cosine, fused);
}

/* Near each root; infinite where there is none, or the estimate failed. */
SSKIN_INLINE void estimate_roots(const block_strokes *strokes, const double *drag, size_t count,
                                 float *restrict u, bool fused) {
    float k[BLOCK_POINTS];
    for (size_t i = 0; i < count; i++) {
        const float rounded = (float)drag[i];
        k[i] = rounded < LARGEST_DRAG ? rounded : LARGEST_DRAG;
        u[i] = first_guess(strokes, i, k[i], fused);
    }

    for (size_t i = 0; i < count; i++) {
        const float root = halley_step(strokes->phase[i], k[i], u[i], fused);
        u[i] = ((k[i] > 0) & (root > 0)) ? root : INFINITY;
    }
}

/* G at its end, from a `u` near it; MISSED if `u` is not near enough. */
SSKIN_INLINE double travel_near(stroke_point at, double k, double u, bool fused) {
    const double speed = multiply_add(-k, u, at.cosine, fused);
    const double newton = speed / (k + at.sine), correction = k > 0 ? newton : 0;

    const double travel =
        multiply_add(0.5, multiply_add(speed, correction, -k * u * u, fused), at.rise, fused);
    return fabs(correction) <= CONVERGED * u ? travel : MISSED;
}

/* For the few roots that one Halley step misses. The speed is concave, so Newton's method falls
 * to the root from any point past it. As cos(u + gamma) <= cos(gamma) + u, one is at
 * cos(gamma) / (k - 1). */
static double travel_slowly(const block_strokes *strokes, size_t i, double k, double *end) {
    enum { MAX_ROUNDS = 200 }; /* near a double root, each round only halves the error */

    double u = strokes->ahead[i];
    if (k > 2)
        u = fmin(u, strokes->cos_phase[i] / (k - 1));

    stroke_point at = stroke_at(strokes, i, u, false);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        const double excess = (k * u - at.cosine) / (k + at.sine);
        if (!(excess > CONVERGED * CONVERGED * u && excess < u))
            break;

        u -= excess;
        at = stroke_at(strokes, i, u, false);
    }

    *end = u;
    return fmax(at.rise - 0.5 * k * u * u, 0);
}

/* The bit that makes a number negative. Sums of these vectorise where counts do not. */
SSKIN_INLINE uint64_t sign_bit(double value) {
    return (uint64_t)sskin_bits(value) >> 63;
}

/* In passes, so that the processor overlaps many short chains. */
SSKIN_INLINE void solve_boundary(model_block *block, int loaded, bool fused) {
    const size_t count = block->count;
    const block_strokes *strokes = &block->strokes;
    block_boundary *own = &block->boundary[loaded];
    double *step = block->input[INPUT_R_A + loaded];

    /* A boundary that is lighter than a robot needs no root. */
    uint64_t braked = 0;
    for (size_t i = 0; i < count; i++)
        braked += sign_bit(0 - own->drag[i]);

    if (braked == 0) {
        for (size_t i = 0; i < count; i++) {
            const double u = strokes->ahead[i], k = own->drag[i];
            own->end[i] = u;
            step[i] = own->scale[i] * multiply_add(0.5, -k * u * u, strokes->full_rise[i], fused);
        }
        return;
    }

    float root[BLOCK_POINTS];
    estimate_roots(strokes, own->drag, count, root, fused);
    for (size_t i = 0; i < count; i++)
        own->end[i] = root[i] < strokes->ahead[i] ? root[i] : strokes->ahead[i];

    block_array sine, cosine;
    for (size_t i = 0; i < count; i++) {
        const sine_pair half = sine_series(0.5 * own->end[i], fused);
        sine[i] = half.sine;
        cosine[i] = half.cosine;
    }

    uint64_t missed = 0;
    for (size_t i = 0; i < count; i++) {
        const stroke_point at = stroke_from(strokes, i, (sine_pair){sine[i], cosine[i]}, fused);
        step[i] = own->scale[i] * travel_near(at, own->drag[i], own->end[i], fused);
        missed += sign_bit(step[i]);
    }

    for (size_t i = 0; missed > 0 && i < count; i++)
        if (step[i] < 0)
            step[i] = own->scale[i] * travel_slowly(strokes, i, own->drag[i], &own->end[i]);
}

SSKIN_INLINE void find_steps(model_block *block, bool fused) {
    block_boundary *alone = &block->boundary[0], *loaded = &block->boundary[1];
    const double convention = block->published ? PUBLISHED_STEPS : 1;

    /* The masses Mt are in units of the ring's. One division serves all four quotients. */
    for (size_t i = 0; i < block->count; i++) {
        const double ratio = block->input[INPUT_MASS_RATIO][i];
        const double total_a = block->strokes.pusher[i] * ratio + 1, total_b = total_a + ratio;
        const double inverse = 1 / (ratio * total_a * total_b);

        const double grip = block->strokes.grip[i] * block->input[MODEL_FRICTION][i];
        loaded->drag[i] = grip * (inverse * total_a * total_b);
        alone->drag[i] = loaded->drag[i] * (1 - ratio);

        const double reach = convention * block->strokes.reach[i] * ratio * ratio * inverse;
        alone->scale[i] = reach * total_b;
        loaded->scale[i] = reach * total_a;
    }

    solve_boundary(block, 0, fused);
    solve_boundary(block, 1, fused);
}

/* The end moves with k and gamma. At a root G' = 0, so that changes nothing; at the stroke's end it
 * moves against gamma, and G' = -k u. So the derivatives are continuous through k = 0. */
SSKIN_INLINE void find_partials(model_block *block, bool fused) {
    const block_strokes *strokes = &block->strokes;

    for (int loaded = 0; loaded < 2; loaded++) {
        block_boundary *own = &block->boundary[loaded];

        /* Unlike G, its derivatives are not stationary in u, so the root needs all its digits. Each
         * of Newton's steps doubles them. */
        for (int round = 0; round < 2; round++)
            for (size_t i = 0; i < block->count; i++) {
                const double k = own->drag[i], u = own->end[i];
                const stroke_point at = stroke_at(strokes, i, u, fused);
                const double newton = (at.cosine - k * u) / (k + at.sine);
                own->end[i] = ((k > 0) & (fabs(newton) < u)) ? u + newton : u;
            }

        for (size_t i = 0; i < block->count; i++) {
            const double k = own->drag[i], u = own->end[i], scale = own->scale[i];
            const stroke_point at = stroke_at(strokes, i, u, fused);

            own->by_drag[i] = -0.5 * scale * u * u;
            own->by_reach[i] = scale * at.rise; /* G - k dG/dk, since k goes as 1 / reach */
            own->by_phase[i] = scale * ((k < 0 ? k : 0) * u - at.fall);
        }
    }
}

/* dR/d(input) by the chain rule, from R = reach G(k, gamma) / (pusher + mb / m). */
SSKIN_INLINE double step_slope(const model_block *block, int loaded, size_t by, size_t i) {
    const block_array *input = block->input;
    const block_boundary *own = &block->boundary[loaded];
    const double robot = input[MODEL_ROBOT_MASS][i], arm = input[MODEL_ARM_MASS][i];
    const double ratio = input[INPUT_MASS_RATIO][i], grip = block->strokes.grip[i];

    const double total = (block->strokes.pusher[i] + loaded) * ratio + 1;
    const double by_total = -input[INPUT_R_A + loaded][i] * ratio / total;
    const double by_arm = -by_total / robot - 2 * own->by_reach[i] / (robot - 2 * arm);
    const double by_boundary = by_total + own->by_drag[i] * grip * input[MODEL_FRICTION][i];

    switch (by) {
    case MODEL_ROBOT_MASS: return -by_arm * arm / robot;
    case MODEL_ARM_MASS: return by_arm;
    case MODEL_FRICTION: return own->by_drag[i] * grip * (1 - (1 - loaded) * ratio) / ratio;
    case MODEL_GRAVITY: return own->by_drag[i] * own->drag[i] / input[by][i];
    case MODEL_STROKE_AMPLITUDE: return own->by_reach[i] / input[by][i];
    case MODEL_STROKE_RATE: return -2 * own->by_drag[i] * own->drag[i] / input[by][i];
    case MODEL_STROKE_PHASE: return own->by_phase[i];
    case INPUT_MASS_RATIO: return -by_boundary / (ratio * ratio);
    default: return 0;
    }
}

/* Unrolled, so that `by` is a constant in each loop, which then holds its own case alone. */
SSKIN_INLINE void find_step_slopes(model_block *block, bool fused) {
    (void)fused;

#pragma GCC unroll 16
    for (size_t by = 0; by <= INPUT_MASS_RATIO; by++) {
        if (by != block->by)
            continue;

        for (size_t i = 0; i < block->count; i++) {
            block->slope[OUTPUT_R_A][i] = step_slope(block, 0, by, i);
            block->slope[OUTPUT_R_B][i] = step_slope(block, 1, by, i);
        }
    }
}

STAGE(sskin_block_strokes, find_strokes)
STAGE(sskin_block_steps, find_steps)
STAGE(sskin_block_partials, find_partials)
STAGE(sskin_block_step_slopes, find_step_slopes)
