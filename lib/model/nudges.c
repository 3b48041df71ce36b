#include "model/nudges.h"

#include "core/cpu.h"
#include "core/random.h"
#include "model/nudge_law.h"

#include <math.h>
#include <string.h>
#if SSKIN_X86
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

/* About this many nudges are summed in float before they go into a double, so rounding does not
 * grow with a trial. */
enum { FLOAT_RUN = 128 };

/* Minimax polynomials in x^2 on |x| <= 1/2: sin(pi x) / x within 6e-7, cos(pi x) within 1e-7.
 * Each is divided by its highest coefficient, which multiplies the sums instead. */
#define SINE_TOP (-0.55463618)
#define COSINE_TOP 0.219696805
static const float SINE[] = {(float)(3.14158201 / SINE_TOP), (float)(-5.16714287 / SINE_TOP),
                             (float)(2.54189897 / SINE_TOP)};
static const float COSINE[] = {(float)(0.99999994 / COSINE_TOP), (float)(-4.934793 / COSINE_TOP),
                               (float)(4.05841208 / COSINE_TOP), (float)(-1.33188021 / COSINE_TOP)};

/* `run` is two vectors of `width` floats: the sums along and across. */
SSKIN_INLINE void add_sums(nudge_sums *total, size_t first_lane, size_t width, const void *run) {
    float sums[2 * NUDGE_LANES];
    memcpy(sums, run, 2 * width * sizeof *sums);

    for (size_t i = 0; i < width; i++)
        total->par[first_lane + i] += COSINE_TOP * sums[i];
    for (size_t i = 0; i < width; i++)
        total->perp[first_lane + i] += SINE_TOP * sums[width + i];
}

#define KERNEL draw_portable
#define TARGET
#define WIDTH 4
#ifdef __aarch64__
#define MULTIPLY_ADD(a, b, c) vfmaq_f32(c, a, b)
#else
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif
#define SELECT(mask, yes, no)                                                                      \
    ((reals)((integers)(no) ^ (((integers)(yes) ^ (integers)(no)) & (mask))))
#define IF_NEGATIVE(w, yes, no) SELECT((w) >> 31, yes, no)
#include "model/nudges_kernel.h"

#if SSKIN_X86
#define KERNEL draw_avx2
#define TARGET SSKIN_TARGET_AVX2
#define WIDTH 8
#define MULTIPLY_ADD _mm256_fmadd_ps
#define SELECT(mask, yes, no) _mm256_blendv_ps(no, yes, (reals)(mask))
#define IF_NEGATIVE SELECT
#include "model/nudges_kernel.h"

#define KERNEL draw_avx512
#define TARGET SSKIN_TARGET_AVX512
#define WIDTH 16
#define MULTIPLY_ADD _mm512_fmadd_ps
#define SELECT(mask, yes, no) _mm512_mask_mov_ps(no, _mm512_movepi32_mask((__m512i)(mask)), yes)
#define IF_NEGATIVE SELECT
#include "model/nudges_kernel.h"
#endif

void sskin_nudges_draw(const nudge_rule *rule, nudge_streams *streams, size_t lanes, size_t count,
                       bool apart, nudge_sums *sums) {
    switch (sskin_cpu_path()) {
#if SSKIN_X86
    case SSKIN_AVX512: draw_avx512(rule, streams, lanes, count, apart, sums); break;
    case SSKIN_AVX2: draw_avx2(rule, streams, lanes, count, apart, sums); break;
#endif
    default: draw_portable(rule, streams, lanes, count, apart, sums);
    }
}

nudge_rule sskin_nudge_rule(const model_settings *model, double r_b_over_r_a) {
    const double draws = 0x1p31, shielded = model->value[MODEL_HALF_ANGLE] / M_PI;
    const double touching = round(model->value[MODEL_CONTACT_FRACTION] * draws);

    return (nudge_rule){.touching = (uint32_t)touching,
                        .touching_scale = (float)(1 / fmax(touching, 1)),
                        .free_scale = (float)(-1 / fmax(draws - touching, 1)),
                        .shield = (float)(shielded * shielded),
                        .r_b = (float)r_b_over_r_a};
}

void sskin_nudges_start(nudge_streams *streams, size_t lane, uint64_t seed, uint64_t trial,
                        uint32_t stream) {
    uint32_t words[4] = {(uint32_t)trial, (uint32_t)(trial >> 32), SSKIN_STREAM_NUDGES, stream};
    sskin_philox(words, seed);

    for (int i = 0; i < 4; i++)
        streams->state[i][lane] = words[i];
}
