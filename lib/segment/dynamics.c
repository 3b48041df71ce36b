#include "segment/dynamics.h"

#include <cblas.h>

size_t sskin_dynamics_size(size_t width, size_t behaviours) {
    return behaviours * width * width + behaviours * (behaviours - 1) / 2 * (width + 1);
}

sskin_status sskin_dynamics_allocate(size_t width, size_t behaviours, sskin_dynamics **dynamics) {
    sskin_dynamics *made =
        calloc(1, sizeof *made + sskin_dynamics_size(width, behaviours) * sizeof(double));
    if (made == NULL)
        return SSKIN_OUT_OF_MEMORY();

    made->width = width;
    made->behaviours = behaviours;
    made->planes = made->operators + behaviours * width * width;
    *dynamics = made;
    return SSKIN_OK;
}

void sskin_dynamics_free(sskin_dynamics *dynamics) {
    free(dynamics);
}

sskin_status sskin_dynamics_fit(const double *psi, size_t samples, size_t width,
                                sskin_dynamics **dynamics) {
    SSKIN_REQUIRE(dynamics);
    SSKIN_TRY(sskin_check_series_shape("psi", psi, samples, width));

    SSKIN_OWNED(sskin_dynamics) made = NULL;
    SSKIN_TRY(sskin_dynamics_allocate(width, 1, &made));
    SSKIN_TRY(sskin_koopman_whole(&(sskin_series){psi, samples, width}, made->operators));
    return SSKIN_GIVE(made, dynamics);
}

size_t sskin_dynamics_width(const sskin_dynamics *dynamics) {
    return dynamics != NULL ? dynamics->width : 0;
}

size_t sskin_dynamics_behaviour_count(const sskin_dynamics *dynamics) {
    return dynamics != NULL ? dynamics->behaviours : 0;
}

const double *sskin_dynamics_operator(const sskin_dynamics *dynamics, size_t behaviour) {
    if (behaviour >= sskin_dynamics_behaviour_count(dynamics))
        return NULL;
    return dynamics->operators + behaviour * dynamics->width * dynamics->width;
}

/* The winner of the vote between behaviours i < j. */
static inline size_t duel(const sskin_dynamics *dynamics, const double *state, size_t i, size_t j) {
    const size_t width = dynamics->width;
    const size_t pairs_before = i * (2 * dynamics->behaviours - i - 1) / 2 + (j - i - 1);
    const double *plane = dynamics->planes + pairs_before * (width + 1);

    const double side = sskin_quick_dot(plane, state, width) + plane[width];
    return side > 0 ? i : j;
}

static size_t count_votes(const sskin_dynamics *dynamics, const double *state) {
    uint8_t votes[SSKIN_MAX_BEHAVIOURS] = {0};
    size_t winner = 0;

    for (size_t i = 0; i < dynamics->behaviours; i++) {
        for (size_t j = i + 1; j < dynamics->behaviours; j++)
            votes[duel(dynamics, state, i, j)]++;
        if (votes[i] > votes[winner])
            winner = i;
    }
    return winner;
}

/* Nearly always one behaviour wins all its duels. A knockout finds it without holding the rest. */
size_t sskin_dynamics_vote(const sskin_dynamics *dynamics, const double *state) {
    size_t winner = 0;
    for (size_t j = 1; j < dynamics->behaviours; j++)
        winner = duel(dynamics, state, winner, j);

    for (size_t i = 0; i < winner; i++)
        if (duel(dynamics, state, i, winner) == i)
            return count_votes(dynamics, state);
    return winner;
}

size_t sskin_dynamics_block(const sskin_dynamics *dynamics) {
    enum { MOST_STATES = 512, MOST_PRODUCTS = 1 << 27 };
    const size_t width = dynamics->width, behaviours = dynamics->behaviours;
    const size_t states = MOST_PRODUCTS / (width * (width + behaviours * behaviours));
    return states < MOST_STATES ? states + 1 : MOST_STATES;
}

/* A behaviour lasts for many samples of a series, so each run of one is a single product. The NaN
 * of a lost state spreads to its whole row. */
sskin_status sskin_dynamics_advance(const sskin_dynamics *dynamics, const double *states,
                                    size_t stride, size_t count, double *next, size_t next_stride) {
    const int width = (int)dynamics->width;
    size_t behaviour = sskin_dynamics_vote(dynamics, states);

    for (size_t first = 0, end = 1; first < count; end++) {
        const size_t own =
            end < count ? sskin_dynamics_vote(dynamics, states + end * stride) : SIZE_MAX;
        if (own == behaviour)
            continue;

        const double *koopman = sskin_dynamics_operator(dynamics, behaviour);
        if (end - first == 1)
            cblas_dgemv(CblasRowMajor, CblasNoTrans, width, width, 1, koopman, width,
                        states + first * stride, 1, 0, next + first * next_stride, 1);
        else
            cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)(end - first), width, width,
                        1, states + first * stride, (int)stride, koopman, width, 0,
                        next + first * next_stride, (int)next_stride);
        first = end;
        behaviour = own;
    }

    for (size_t k = 0; k < count; k++)
        if (!sskin_all_bounded(next + k * next_stride, dynamics->width) &&
            !sskin_any_lost(states + k * stride, dynamics->width))
            return SSKIN_FAIL(SSKIN_NUMERIC, "the prediction grows beyond 1e100; take fewer steps");
    return SSKIN_OK;
}

sskin_status sskin_dynamics_classify(const sskin_dynamics *dynamics, const double *states,
                                     size_t count, int *labels) {
    SSKIN_REQUIRE(dynamics);
    SSKIN_REQUIRE(labels);
    SSKIN_TRY(sskin_check_series("states", states, count, dynamics->width));

    const size_t block = sskin_dynamics_block(dynamics);
    for (size_t k = 0; k < count; k++) {
        if (k % block == block - 1)
            SSKIN_TRY(sskin_progress((double)k / (double)count));

        const double *state = states + k * dynamics->width;
        labels[k] = -1;
        if (!sskin_any_lost(state, dynamics->width))
            labels[k] = (int)sskin_dynamics_vote(dynamics, state);
    }
    return SSKIN_OK;
}

sskin_status sskin_dynamics_predict(const sskin_dynamics *dynamics, const double *states,
                                    size_t count, size_t steps, double *predicted) {
    SSKIN_REQUIRE(dynamics);
    SSKIN_REQUIRE(predicted);
    const size_t width = dynamics->width, block = sskin_dynamics_block(dynamics);
    SSKIN_TRY(sskin_check_series("states", states, count, width));
    if (steps == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "steps is 0; it must be at least 1");
    SSKIN_TRY(sskin_check_array("the prediction", steps, count * width));

    const size_t path = steps * width; /* the numbers predicted from one state */
    for (size_t first = 0; first < count; first += block) {
        const size_t rows = sskin_fewer(count - first, block);
        const double *from = states + first * width;
        double *to = predicted + first * path;
        for (size_t step = 0; step < steps; step++, from = to, to += width) {
            SSKIN_TRY(
                sskin_progress((double)(first * steps + rows * step) / (double)(count * steps)));
            SSKIN_TRY(
                sskin_dynamics_advance(dynamics, from, step == 0 ? width : path, rows, to, path));
        }
    }
    return SSKIN_OK;
}
