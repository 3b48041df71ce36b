/* The loop over nudges. nudges.c includes it once for each vector path, with these defined:
 * KERNEL, the function's name; TARGET; WIDTH, in lanes; MULTIPLY_ADD(a, b, c);
 * SELECT(mask, yes, no), for the mask of a comparison; and IF_NEGATIVE(w, yes, no). */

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

TARGET SSKIN_INLINE nudges make_nudges(const nudge_rule *rule, words bits) {
    const reals zero = {0};
    const integers w = (integers)((bits & INT32_MAX) - rule->touching);

    /* Never fused, so that every path puts a nudge in the same region. */
    const reals scale = IF_NEGATIVE(w, zero + rule->touching_scale, zero + rule->free_scale);
    const reals x = __builtin_convertvector(w, reals) * scale + 0.5F;

    const reals ahead = SELECT(x * x < rule->shield, step_in(REGION_SHIELDED, w, 1, rule->r_b),
                               step_in(REGION_SIDE, w, 1, rule->r_b));
    const reals behind = step_in(REGION_BEHIND, w, -1, -rule->r_b);
    return (nudges){x, x * x, IF_NEGATIVE((integers)bits, behind, ahead)};
}

TARGET SSKIN_INLINE void add_nudges(const nudges *drawn, reals *par, reals *perp) {
    const reals zero = {0}, square = drawn->square;

    reals sine = MULTIPLY_ADD(square + SINE[2], square, zero + SINE[1]);
    sine = MULTIPLY_ADD(sine, square, zero + SINE[0]);

    reals cosine = MULTIPLY_ADD(square + COSINE[3], square, zero + COSINE[2]);
    cosine = MULTIPLY_ADD(cosine, square, zero + COSINE[1]);
    cosine = MULTIPLY_ADD(cosine, square, zero + COSINE[0]);

    *par = MULTIPLY_ADD(cosine, drawn->step, *par);
    *perp = MULTIPLY_ADD(sine, drawn->x * drawn->step, *perp);
}

TARGET static void KERNEL(const nudge_rule *shared, nudge_group *group, size_t lanes,
                          size_t count) {
    const nudge_rule rule = *shared;

    for (size_t lane = 0; lane < lanes; lane += WIDTH) {
        words state[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            memcpy(&state[i], group->state[i] + lane, sizeof *state);

        nudges waiting[LAG];
        const size_t held = count < LAG ? count : LAG;
        for (size_t i = 0; i < held; i++)
            waiting[i] = make_nudges(&rule, next_bits(state));

        reals par = {0}, perp = {0};
        for (size_t drawn = held; drawn < count; drawn += LAG) {
            const size_t round = count - drawn < LAG ? count - drawn : LAG;
#pragma GCC unroll 4
            for (size_t i = 0; i < round; i++) {
                add_nudges(&waiting[i], &par, &perp);
                waiting[i] = make_nudges(&rule, next_bits(state));
            }

            if (drawn % FLOAT_RUN == 0) {
                add_sums(group, lane, WIDTH, (reals[]){par, perp});
                par = perp = (reals){0};
            }
        }

        for (size_t i = 0; i < held; i++)
            add_nudges(&waiting[i], &par, &perp);
        add_sums(group, lane, WIDTH, (reals[]){par, perp});

#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            memcpy(group->state[i] + lane, &state[i], sizeof *state);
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
#undef KERNEL
#undef TARGET
#undef WIDTH
#undef MULTIPLY_ADD
#undef SELECT
#undef IF_NEGATIVE
