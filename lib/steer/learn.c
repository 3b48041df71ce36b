/* A model of noise steers as surely as a true one, but in a random direction. So the effect of the
 * control is tested first.
 *
 * The floor has no preferred direction. With vectors as complex numbers, the next step is therefore
 * effect S + memory (last step) + constant + noise, and the test is of that one `effect`. */
#include "steer/controller.h"

#include "core/number.h"

#include <complex.h>

/* The error comes from the scatter of this many stretches of the training, so that the steps need
 * be neither independent nor alike in size. More would be shorter than a pattern lasts. */
enum { BLOCKS = 32 };

/* How often a control that does nothing passes. In a short training few true effects pass either,
 * so that luck would make up most passes: below AMPLE_PAIRS the chance falls in proportion. */
static const double FALSE_PASSES = 0.01, AMPLE_PAIRS = 1000;

/* Power is |effect|^2 over its variance. Noise alone gives 1 on average, and the part above that
 * grows in proportion to the data. With this much above, nine trainings in ten pass. */
static const double NEEDED_POWER = 10;

/* Less than this above 1 says nothing of the effect's size, so the advice assumes this much. */
static const double LEAST_POWER = 0.25;

/* S is a sum of unit vectors. With a mean square change below this, it varies by rounding alone. */
static const double STEADY_CONTROL = 1e-20;

typedef struct {
    double complex last, control, next;
} pair;

typedef struct {
    size_t pairs;
    double complex effect;
    double error; /* the root mean square of the error in `effect` */
} estimate;

static double complex point(const double *xy) {
    return xy[0] + xy[1] * (double complex)I;
}

static double squared(double complex z) {
    return creal(z) * creal(z) + cimag(z) * cimag(z);
}

/* Takes out of `control` and `next` their means, and what the last step explains of them. */
static void leave_unexplained(pair *pairs, size_t count) {
    pair mean = {0}, sum = {0};
    for (const pair *p = pairs; p < pairs + count; p++)
        mean = (pair){mean.last + p->last, mean.control + p->control, mean.next + p->next};

    for (pair *p = pairs; p < pairs + count; p++) {
        *p = (pair){p->last - mean.last / count, p->control - mean.control / count,
                    p->next - mean.next / count};
        sum.last += squared(p->last);
        sum.control += conj(p->last) * p->control;
        sum.next += conj(p->last) * p->next;
    }

    for (pair *p = pairs; p < pairs + count && creal(sum.last) > 0; p++) {
        p->control -= sum.control / creal(sum.last) * p->last;
        p->next -= sum.next / creal(sum.last) * p->last;
    }
}

/* Least squares on the pairs that hold nothing lost, with the sandwich error of the blocks (Liang
 * and Zeger, 1986). If the control never changes, the error is infinite. */
static sskin_status find_effect(const sskin_series *series, estimate *e) {
    SSKIN_TEMPORARY(pair, pairs, series->samples);
    for (size_t k = 0; k + 1 < series->samples; k++) {
        SSKIN_TRY(sskin_row_progress(k, series->samples, series->width));
        const double *row = sskin_series_row(series, k);
        pairs[e->pairs] = (pair){point(row), point(row + 2), point(row + series->width)};
        e->pairs += !sskin_any_lost(row, STEER_BASE_WIDTH) && !sskin_is_lost(row + series->width);
    }
    leave_unexplained(pairs, e->pairs);

    double complex products[BLOCKS] = {0};
    double squares[BLOCKS] = {0}, all_squares = 0;
    for (size_t k = 0; k < e->pairs; k++) {
        products[k * BLOCKS / e->pairs] += conj(pairs[k].control) * pairs[k].next;
        squares[k * BLOCKS / e->pairs] += squared(pairs[k].control);
        all_squares += squared(pairs[k].control);
    }

    if (all_squares <= STEADY_CONTROL * (double)e->pairs) {
        e->error = INFINITY;
        return SSKIN_OK;
    }

    for (size_t block = 0; block < BLOCKS; block++)
        e->effect += products[block] / all_squares;
    for (size_t block = 0; block < BLOCKS; block++)
        e->error = hypot(e->error, cabs(products[block] - e->effect * squares[block]));
    e->error *= sqrt(BLOCKS / (BLOCKS - 1.0)) / all_squares;
    return SSKIN_OK;
}

/* Up to a whole number of two significant digits. */
static double round_up(double value) {
    const double unit = fmax(pow(10, floor(log10(value)) - 1), 1);
    return ceil(value / unit) * unit;
}

static sskin_status judge(const estimate *e, double period) {
    const char *unit = period > 0 ? "s" : "periods";
    const double each = period > 0 ? period : 1, have = each * (double)e->pairs;

    if (e->pairs < BLOCKS)
        return SSKIN_FAIL(SSKIN_NOT_IDENTIFIABLE,
                          "the effect of the control is not identifiable from %zu usable periods; "
                          "its test needs %d, and training often about %.0f %s or more",
                          e->pairs, BLOCKS, round_up(each * BLOCKS * NEEDED_POWER / LEAST_POWER),
                          unit);
    if (isinf(e->error))
        return SSKIN_FAIL(SSKIN_NOT_IDENTIFIABLE,
                          "the effect of the control is not identifiable, since S never changes; "
                          "training must switch among the patterns of inactive robots");

    /* With no effect the power has the distribution F(2, 2 n), whose tail is (1 + x / n)^-n. */
    const double n = BLOCKS - 1, power = squared(e->effect / e->error);
    const double chance = FALSE_PASSES * fmin((double)e->pairs / AMPLE_PAIRS, 1);
    if (power > n * (pow(chance, -1 / n) - 1) || (e->error == 0 && e->effect != 0))
        return SSKIN_OK;

    const double times = ceil(NEEDED_POWER / fmax(power - 1, LEAST_POWER));
    return SSKIN_FAIL(SSKIN_NOT_IDENTIFIABLE,
                      "the effect of the control is not identifiable: training needs about %.0f "
                      "times as much data, %.0f %s, or more if the effect is smaller than it "
                      "seems. In a period an inactive robot moves the ring by %s +- %s mm, which "
                      "cannot be told from zero",
                      times, round_up(times * have), unit,
                      sskin_number(round(1e5 * cabs(e->effect)) / 100).text,
                      sskin_number(round(1e5 * e->error) / 100).text);
}

sskin_status sskin_learn_from(const sskin_series *series, double period,
                              const sskin_segmenter *segmenter, sskin_dynamics **dynamics) {
    estimate e = {0};
    SSKIN_TRY(find_effect(series, &e));
    SSKIN_TRY(judge(&e, period));

    if (segmenter == NULL)
        return sskin_dynamics_fit(series->psi, series->samples, series->width, dynamics);
    return sskin_segmenter_run(segmenter, series->psi, series->samples, series->width, NULL, NULL,
                               NULL, dynamics);
}

sskin_status sskin_learn_control(const sskin_segmenter *segmenter, const double *psi,
                                 size_t samples, size_t width, sskin_dynamics **dynamics) {
    SSKIN_REQUIRE(dynamics);
    SSKIN_TRY(sskin_check_series("psi", psi, samples, width));
    if (width < STEER_BASE_WIDTH || width == STEER_BASE_WIDTH + 1 || width > STEER_MAX_WIDTH)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "psi has %zu columns; the control observables are %d, or robots + %d "
                          "with the flags",
                          width, STEER_BASE_WIDTH, STEER_BASE_WIDTH + 1);

    const sskin_series series = {psi, samples, width};
    return sskin_learn_from(&series, 0, segmenter, dynamics);
}
