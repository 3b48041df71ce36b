/* The loop over nudges. nudges.c includes it once for each vector path, with these defined:
 * KERNEL, the function's name; TARGET; WIDTH, in lanes; MULTIPLY_ADD(a, b, c);
 * SELECT(mask, yes, no), for the mask of a comparison; and IF_NEGATIVE(w, yes, no). */

/* Each inclusion gets types and functions of its own. */
#define JOIN(kernel, name) kernel##_##name
#define NAME_IN(kernel, name) JOIN(kernel, name)
#define words NAME_IN(KERNEL, words)
#define integers NAME_IN(KERNEL, integers)
#define reals NAME_IN(KERNEL, reals)
#define nudges NAME_IN(KERNEL, nudges)
#define next_bits NAME_IN(KERNEL, next_bits)
#define step_in NAME_IN(KERNEL, step_in)
#define make_nudges NAME_IN(KERNEL, make_nudges)
#define add_nudges NAME_IN(KERNEL, add_nudges)
#define draw_round NAME_IN(KERNEL, draw_round)

typedef uint32_t words __attribute__((vector_size(4 * WIDTH)));
typedef int32_t integers __attribute__((vector_size(4 * WIDTH)));
typedef float reals __attribute__((vector_size(4 * WIDTH)));

typedef struct {
    reals x, square;
    reals step; /* in units of R_A, and negative if it goes behind */
} nudges;

/* xoshiro128+ (Blackman and Vigna, 2021). */
TARGET SSKIN_INLINE words next_bits(words s[4]) {
    const words bits = s[0] + s[3], shifted = s[1] << 9;

    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = s[3] << 11 | s[3] >> 21;
    return bits;
}

/* The law for one region, which the compiler reads. */
TARGET SSKIN_INLINE reals step_in(nudge_region region, integers w, float r_a, float r_b) {
    const reals zero = {0};
    const float length[STEP_KINDS] = {[STEP_ALONE] = r_a, [STEP_LOADED] = r_b};
    const nudge_step if_touching = sskin_nudge_law(region, true);
    const nudge_step if_free = sskin_nudge_law(region, false);

    if (if_touching == if_free)
        return zero + length[if_free];
    return IF_NEGATIVE(w, zero + length[if_touching], zero + length[if_free]);
}

/* From the high 16 of `bits`. `offset` is the round's low 16, less rule->touching. */
TARGET SSKIN_INLINE nudges make_nudges(const nudge_rule *rule, words bits, words offset) {
    const reals zero = {0};
    const integers w = (integers)((bits & 0x7FFF0000) + offset);

    /* Never fused, so that every path puts a nudge in the same region. */
    const reals scale = IF_NEGATIVE(w, zero + rule->touching_scale, zero + rule->free_scale);
    const reals x = __builtin_convertvector(w, reals) * scale + 0.5F;

    const reals ahead = SELECT(x * x < rule->shield, step_in(REGION_SHIELDED, w, 1, rule->r_b),
                               step_in(REGION_SIDE, w, 1, rule->r_b));
    const reals behind = step_in(REGION_BEHIND, w, -1, -rule->r_b);
    return (nudges){x, x * x, IF_NEGATIVE((integers)bits, behind, ahead)};
}

/* Adds cos(pi x) and sin(pi x), times the step, to the sums along and across. */
TARGET SSKIN_INLINE void add_nudges(const nudges *drawn, reals sums[2]) {
    const reals zero = {0}, square = drawn->square;

    reals sine = MULTIPLY_ADD(square + SINE[2], square, zero + SINE[1]);
    sine = MULTIPLY_ADD(sine, square, zero + SINE[0]);

    reals cosine = MULTIPLY_ADD(square + COSINE[3], square, zero + COSINE[2]);
    cosine = MULTIPLY_ADD(cosine, square, zero + COSINE[1]);
    cosine = MULTIPLY_ADD(cosine, square, zero + COSINE[0]);

    sums[0] = MULTIPLY_ADD(cosine, drawn->step, sums[0]);
    sums[1] = MULTIPLY_ADD(sine, drawn->x * drawn->step, sums[1]);
}

/* Draws up to a round into `waiting`, and unless `sums` is NULL first adds what waited there.
 * The sums need the multipliers and the generator does not, so the two share a loop. */
TARGET SSKIN_INLINE void draw_round(const nudge_rule *rule, words state[4], size_t count,
                                    nudges *waiting, reals *sums) {
    const words offset = (next_bits(state) >> 16) - rule->touching;

    words bits[NUDGE_ROUND / 2];
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i += 2) {
        bits[i / 2] = next_bits(state);
        if (sums != NULL) {
            add_nudges(&waiting[i], sums);
            add_nudges(&waiting[i + 1], sums);
        }
    }

#pragma GCC unroll 2
    for (size_t i = 0; i < count; i += 2) {
        waiting[i] = make_nudges(rule, bits[i / 2], offset);
        waiting[i + 1] = make_nudges(rule, bits[i / 2] << 16, offset);
    }

    /* The last word's second nudge is one too many. */
    if (count % 2 == 1)
        waiting[count].step = (reals){0};
}

TARGET static void KERNEL(const nudge_rule *shared, nudge_streams *streams, size_t lanes,
                          size_t count, bool apart, nudge_sums *total) {
    const nudge_rule rule = *shared;
    const size_t held = count < NUDGE_ROUND ? count : NUDGE_ROUND;

    for (size_t lane = 0; lane < lanes; lane += WIDTH) {
        words state[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            memcpy(&state[i], streams->state[i] + lane, sizeof *state);

        nudges waiting[NUDGE_ROUND];
        reals sums[2] = {{0}};
        draw_round(&rule, state, held, waiting, NULL);

        for (size_t drawn = held; drawn < count; drawn += NUDGE_ROUND) {
            /* A whole round gets loops of a known length, which are faster. */
            if (count - drawn >= NUDGE_ROUND)
                draw_round(&rule, state, NUDGE_ROUND, waiting, sums);
            else
                draw_round(&rule, state, count - drawn, waiting, sums);

            if (drawn % FLOAT_RUN == 0) {
                add_sums(total, lane, WIDTH, (reals[]){sums[0], sums[1]});
                sums[0] = sums[1] = (reals){0};
            }
        }

        for (size_t i = 0; i < held; i++) {
            add_nudges(&waiting[i], sums);
            if (apart || i + 1 == held) {
                add_sums(apart ? total + i : total, lane, WIDTH, (reals[]){sums[0], sums[1]});
                sums[0] = sums[1] = (reals){0};
            }
        }

#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            memcpy(streams->state[i] + lane, &state[i], sizeof *state);
    }
}

#undef words
#undef integers
#undef reals
#undef nudges
#undef next_bits
#undef step_in
#undef make_nudges
#undef add_nudges
#undef draw_round
#undef KERNEL
#undef TARGET
#undef WIDTH
#undef MULTIPLY_ADD
#undef SELECT
#undef IF_NEGATIVE
