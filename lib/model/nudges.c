/* Each loop over the lanes is plain, so that the compiler vectorises it for any processor. */
#include "model/nudges.h"

#include "core/random.h"
#include "model/series.h"

#include <string.h>

/* Minimax polynomials in x^2 on |x| <= 1/2: sin(pi x) / x within 6e-7, cos(pi x) within 1e-7.
 * Each is divided by its highest coefficient, which multiplies the sums instead. */
#define SINE_TOP (-0.55463618)
#define COSINE_TOP 0.219696805
static const float SINE[] = {(float)(3.14158201 / SINE_TOP), (float)(-5.16714287 / SINE_TOP),
                             (float)(2.54189897 / SINE_TOP)};
static const float COSINE[] = {(float)(0.99999994 / COSINE_TOP), (float)(-4.934793 / COSINE_TOP),
                               (float)(4.05841208 / COSINE_TOP), (float)(-1.33188021 / COSINE_TOP)};

/* Lanes are drawn one vector at a time, so that their state can stay in registers. */
typedef struct {
    nudge_rule rule;
    size_t width;
    bool fused;
} lane_group;

typedef struct {
    float x[NUDGE_LANES], square[NUDGE_LANES];
    float step[NUDGE_LANES]; /* in units of R_A, and negative if it goes behind */
} nudge_row;

/* Sums over a round. They then go into doubles, so that rounding does not grow with a trial. */
typedef struct {
    float par[NUDGE_LANES], perp[NUDGE_LANES];
} float_sums;

nudge_rule sskin_nudge_rule(const model_settings *model, double r_b_over_r_a) {
    const double draws = 0x1p31, shielded = model->value[MODEL_HALF_ANGLE] / M_PI;
    const double touching = round(model->value[MODEL_CONTACT_FRACTION] * draws);

    return (nudge_rule){.touching = (uint32_t)touching,
                        .touching_scale = (float)(1 / fmax(touching, 1)),
                        .free_scale = (float)(-1 / fmax(draws - touching, 1)),
                        .shield = (float)(shielded * shielded),
                        .r_b = (float)r_b_over_r_a};
}

/* A round of Philox must wait for the last, so the sets of streams take turns at each. */
SSKIN_INLINE void start_lanes(nudge_streams *streams, size_t sets, uint64_t seed, uint64_t trial,
                              bool one_trial, uint32_t stream) {
    for (size_t set = 0; set < sets; set++)
        for (uint32_t lane = 0; lane < NUDGE_LANES; lane++) {
            const uint32_t place = (uint32_t)set * NUDGE_LANES + lane;
            const uint32_t low = (uint32_t)trial + place * !one_trial;
            streams[set].state[0][lane] = low;
            streams[set].state[1][lane] = (uint32_t)(trial >> 32) + (low < (uint32_t)trial);
            streams[set].state[2][lane] = SSKIN_STREAM_NUDGES;
            streams[set].state[3][lane] = stream + place * one_trial;
        }

    for (uint32_t round = 0; round < SSKIN_PHILOX_ROUNDS; round++)
        for (size_t set = 0; set < sets; set++)
            for (size_t lane = 0; lane < NUDGE_LANES; lane++) {
                uint32_t(*s)[NUDGE_LANES] = streams[set].state;
                uint32_t words[4] = {s[0][lane], s[1][lane], s[2][lane], s[3][lane]};
                sskin_philox_round(words, seed, round);
#pragma GCC unroll 4
                for (int i = 0; i < 4; i++)
                    s[i][lane] = words[i];
            }
}

/* xoshiro128+ (Blackman and Vigna, 2021). */
SSKIN_INLINE uint32_t next_bits(nudge_streams *streams, size_t lane) {
    uint32_t(*s)[NUDGE_LANES] = streams->state;
    const uint32_t s0 = s[0][lane], s1 = s[1][lane], s2 = s[2][lane], s3 = s[3][lane];

    s[0][lane] = s0 ^ s3 ^ s1;
    s[1][lane] = s1 ^ s2 ^ s0;
    s[2][lane] = s2 ^ s0 ^ s1 << 9;
    s[3][lane] = (s3 ^ s1) << 11 | (s3 ^ s1) >> 21;
    return s0 + s3;
}

/* A choice made in bits, since from a branch the compiler would make two copies of what follows. */
SSKIN_INLINE float by_sign(int32_t w, float if_negative, float otherwise) {
    union {
        float real;
        int32_t bits;
    } yes = {if_negative}, chosen = {otherwise};

    chosen.bits ^= (yes.bits ^ chosen.bits) & w >> 31;
    return chosen.real;
}

/* The law for one region, which the compiler reads. */
SSKIN_INLINE float step_in(nudge_region region, int32_t w, float r_a, float r_b) {
    const float length[STEP_KINDS] = {[STEP_ALONE] = r_a, [STEP_LOADED] = r_b};
    const float if_touching = length[sskin_nudge_law(region, true)];
    const float if_free = length[sskin_nudge_law(region, false)];
    return by_sign(w, if_touching, if_free);
}

/* From the high 16 of `bits`. `offset` is the round's low 16, less rule.touching. */
SSKIN_INLINE void make_nudge(nudge_rule rule, uint32_t bits, uint32_t offset, nudge_row *row,
                             size_t lane) {
    const int32_t w = (int32_t)((bits & 0x7FFF0000) + offset);

    /* Never fused, so that every path puts a nudge in the same region. */
    const float x = (float)w * by_sign(w, rule.touching_scale, rule.free_scale) + 0.5F;

    const float behind = step_in(REGION_BEHIND, w, -1, -rule.r_b);
    const float shielded = step_in(REGION_SHIELDED, w, 1, rule.r_b);
    const float side = step_in(REGION_SIDE, w, 1, rule.r_b);
    const float ahead = x * x < rule.shield ? shielded : side;

    row->x[lane] = x;
    row->square[lane] = x * x;
    row->step[lane] = (int32_t)bits < 0 ? behind : ahead;
}

/* Adds cos(pi x) and sin(pi x), times the step, to the sums along and across. */
SSKIN_INLINE void add_row(lane_group group, const nudge_row *row, float_sums *sums) {
    const bool fused = group.fused;

    for (size_t lane = 0; lane < group.width; lane++) {
        const float x = row->x[lane], square = row->square[lane], step = row->step[lane];

        float sine = multiply_add_float(square + SINE[2], square, SINE[1], fused);
        sine = multiply_add_float(sine, square, SINE[0], fused);

        float cosine = multiply_add_float(square + COSINE[3], square, COSINE[2], fused);
        cosine = multiply_add_float(cosine, square, COSINE[1], fused);
        cosine = multiply_add_float(cosine, square, COSINE[0], fused);

        sums->par[lane] = multiply_add_float(cosine, step, sums->par[lane], fused);
        sums->perp[lane] = multiply_add_float(sine, x * step, sums->perp[lane], fused);
    }
}

/* Draws up to a round into `rows`, and unless `sums` is NULL first adds what waited there. Adding
 * needs the multipliers and drawing hardly does, so the two share a loop. */
SSKIN_INLINE void draw_round(lane_group group, nudge_streams *streams, size_t count,
                             nudge_row *rows, float_sums *sums) {
    uint32_t offset[NUDGE_LANES];
    for (size_t lane = 0; lane < group.width; lane++)
        offset[lane] = (next_bits(streams, lane) >> 16) - group.rule.touching;

    for (size_t i = 0; i < count; i += 2) {
        if (sums != NULL) {
            add_row(group, &rows[i], sums);
            add_row(group, &rows[i + 1], sums);
        }

        for (size_t lane = 0; lane < group.width; lane++) {
            const uint32_t bits = next_bits(streams, lane);
            make_nudge(group.rule, bits, offset[lane], &rows[i], lane);
            make_nudge(group.rule, bits << 16, offset[lane], &rows[i + 1], lane);
        }
    }

    /* The last word's second nudge is one too many. */
    if (count % 2 == 1)
        memset(rows[count].step, 0, sizeof rows->step);
}

SSKIN_INLINE void add_sums(lane_group group, const float_sums *sums, nudge_sums *total,
                           size_t first) {
    for (size_t lane = 0; lane < group.width; lane++) {
        total->par[first + lane] += COSINE_TOP * sums->par[lane];
        total->perp[first + lane] += SINE_TOP * sums->perp[lane];
    }
}

/* Adds the nudges to the lanes of `total` from `first` on; if `apart`, to total[0], [1]... */
SSKIN_INLINE void draw_group(lane_group group, nudge_streams *streams, size_t count, bool apart,
                             nudge_sums *total, size_t first) {
    const size_t held = count < NUDGE_ROUND ? count : NUDGE_ROUND;
    _Alignas(64) nudge_row rows[NUDGE_ROUND];
    if (count > 0)
        draw_round(group, streams, held, rows, NULL);

    for (size_t done = held; done < count; done += NUDGE_ROUND) {
        float_sums sums = {{0}, {0}};
        draw_round(group, streams, count - done < held ? count - done : held, rows, &sums);
        add_sums(group, &sums, total, first);
    }

    const size_t together = apart ? 1 : held;
    for (size_t start = 0; start < held; start += together) {
        float_sums sums = {{0}, {0}};
        for (size_t i = start; i < start + together; i++)
            add_row(group, &rows[i], &sums);
        add_sums(group, &sums, total++, first);
    }
}

SSKIN_INLINE void draw_lanes(lane_group group, nudge_streams *streams, size_t count, bool apart,
                             nudge_sums *total) {
    for (size_t i = 0; i < (apart ? count : 1); i++)
        for (size_t lane = 0; lane < NUDGE_LANES; lane++)
            total[i].par[lane] = total[i].perp[lane] = 0;

    for (size_t first = 0; first < NUDGE_LANES; first += group.width) {
        nudge_streams own;
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            memcpy(own.state[i], streams->state[i] + first, group.width * sizeof(uint32_t));

        draw_group(group, &own, count, apart, total, first);

#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            memcpy(streams->state[i] + first, own.state[i], group.width * sizeof(uint32_t));
    }
}

/* The paths' vectors hold 4, 8 and 16 floats. */
#define GROUP_OF(rule) ((lane_group){*(rule), (size_t)4 << path, FUSED})

VECTORISED(sskin_nudges_start,
           (nudge_streams * streams, size_t sets, uint64_t seed, uint64_t trial, bool one_trial,
            uint32_t stream),
           (streams, sets, seed, trial, one_trial, stream),
           start_lanes(streams, sets, seed, trial, one_trial, stream))

VECTORISED(sskin_nudges_sum,
           (const nudge_rule *rule, nudge_streams *streams, size_t count, nudge_sums *sums),
           (rule, streams, count, sums), draw_lanes(GROUP_OF(rule), streams, count, false, sums))

VECTORISED(sskin_nudges_list,
           (const nudge_rule *rule, nudge_streams *streams, size_t count, nudge_sums *each),
           (rule, streams, count, each), draw_lanes(GROUP_OF(rule), streams, count, true, each))
