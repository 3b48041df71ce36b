/* One linear soft-margin SVM for each pair of behaviours, on standardised observables, so that
 * C = 1 means the same in any units (Cortes and Vapnik, 1995). libsvm cannot be interrupted, so
 * each gets a bounded sample. */
#include "segment/dynamics.h"

#include "core/random.h"
#include "numeric/moments.h"

#if HAVE_LIBSVM

#ifdef HAVE_SVM_H /* as conda-forge installs it */
#include <svm.h>
#else
#include <libsvm/svm.h>
#endif

#include <pthread.h>

/* The two behaviours share PAIR_SAMPLES by their sizes, but a rare one keeps FEWEST. */
enum { PAIR_SAMPLES = 2000, FEWEST = 50, MOST_SAMPLES = PAIR_SAMPLES + FEWEST };

/* An observable counts as constant if it varies by a share of its mean that rounding could give, or
 * by so little that the squares underflow. */
static const double ROUNDING_SHARE = 1e-10, SMALLEST_SPREAD = 1e-150;

typedef struct {
    const sskin_series *series;
    size_t *members; /* sample numbers by behaviour, shuffled within each */
    size_t first[SSKIN_MAX_BEHAVIOURS + 1];
    double mean[SSKIN_MAX_WIDTH];
    double gain[SSKIN_MAX_WIDTH]; /* 1 / standard deviation, or 0 for a constant observable */
    struct svm_node *nodes;
    struct svm_node *rows[MOST_SAMPLES];
    double sides[MOST_SAMPLES];
} training;

static void say_nothing(const char *text) {
    (void)text;
}

static void silence_libsvm(void) {
    svm_set_print_string_function(say_nothing);
}

/* Each behaviour's samples, shuffled as they come (Fisher and Yates, inside out). */
static void gather_members(training *t, const int *labels, size_t behaviours) {
    sskin_random random = sskin_random_stream(0, 0, SSKIN_STREAM_SEGMENT);

    for (size_t b = 0; b < behaviours; b++) {
        size_t *own = t->members + t->first[b], count = 0;
        for (size_t k = 0; k < t->series->samples; k++) {
            if (labels[k] != (int)b)
                continue;

            const size_t slot = sskin_random_bits(&random) % (count + 1);
            own[count++] = own[slot];
            own[slot] = k;
        }
        t->first[b + 1] = t->first[b] + count;
    }
}

static void standardise(training *t, size_t count) {
    const size_t width = t->series->width;
    sskin_moments moments[SSKIN_MAX_WIDTH] = {0};

    for (size_t i = 0; i < count; i++)
        for (size_t d = 0; d < width; d++)
            sskin_moments_add(&moments[d], sskin_series_row(t->series, t->members[i])[d]);

    for (size_t d = 0; d < width; d++) {
        const double spread = sqrt(moments[d].squares / (double)count);
        t->mean[d] = moments[d].mean;
        if (spread > ROUNDING_SHARE * fabs(t->mean[d]) && spread > SMALLEST_SPREAD)
            t->gain[d] = 1 / spread;
    }
}

static size_t size_of(const training *t, size_t behaviour) {
    return t->first[behaviour + 1] - t->first[behaviour];
}

static void add_samples(training *t, size_t behaviour, size_t in_pair, double side,
                        struct svm_problem *problem) {
    const size_t width = t->series->width, size = size_of(t, behaviour);
    size_t share = size * PAIR_SAMPLES / in_pair;
    if (share < FEWEST)
        share = FEWEST;

    for (size_t i = 0; i < share && i < size; i++) {
        const double *state = sskin_series_row(t->series, t->members[t->first[behaviour] + i]);
        struct svm_node *node = t->nodes + (size_t)problem->l * (width + 1);
        problem->x[problem->l] = node;
        problem->y[problem->l++] = side;

        for (size_t d = 0; d < width; d++)
            if (t->gain[d] != 0)
                *node++ = (struct svm_node){(int)d, (state[d] - t->mean[d]) * t->gain[d]};
        node->index = -1;
    }
}

static void train_pair(training *t, size_t i, size_t j, double *plane) {
    const size_t width = t->series->width;
    if (size_of(t, i) == 0 || size_of(t, j) == 0) {
        plane[width] = size_of(t, j) == 0 ? 1 : -1;
        return;
    }

    struct svm_problem problem = {0, t->sides, t->rows};
    add_samples(t, i, size_of(t, i) + size_of(t, j), 1, &problem);
    add_samples(t, j, size_of(t, i) + size_of(t, j), -1, &problem);

    const struct svm_parameter settings = {.svm_type = C_SVC,
                                           .kernel_type = LINEAR,
                                           .cache_size = 20, /* MB: the whole kernel matrix */
                                           .eps = 1e-3,      /* libsvm's own default */
                                           .C = 1,
                                           .shrinking = 1};
    struct svm_model *model = svm_train(&problem, &settings);

    /* w = sum of alpha y x. libsvm's decision is positive for the label that it met first. */
    for (int v = 0; v < model->l; v++)
        for (const struct svm_node *node = model->SV[v]; node->index >= 0; node++)
            plane[node->index] += model->sv_coef[0][v] * node->value;
    plane[width] = -model->rho[0];
    svm_free_and_destroy_model(&model);

    /* Back to the units of the observables. */
    for (size_t d = 0; d < width; d++) {
        plane[d] *= t->gain[d];
        plane[width] -= plane[d] * t->mean[d];
    }
}

sskin_status sskin_classifier_train(const sskin_series *series, const int *labels,
                                    sskin_dynamics *dynamics) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, silence_libsvm);

    SSKIN_TEMPORARY(training, t, 1);
    SSKIN_TEMPORARY(size_t, members, series->samples);
    SSKIN_TEMPORARY(struct svm_node, nodes, MOST_SAMPLES * (series->width + 1));
    t->series = series;
    t->members = members;
    t->nodes = nodes;

    const size_t behaviours = dynamics->behaviours, pairs = behaviours * (behaviours - 1) / 2;
    gather_members(t, labels, behaviours);
    standardise(t, t->first[behaviours]);

    size_t pair = 0;
    for (size_t i = 0; i < behaviours; i++)
        for (size_t j = i + 1; j < behaviours; j++, pair++) {
            SSKIN_TRY(sskin_progress((double)pair / (double)pairs));
            train_pair(t, i, j, dynamics->planes + pair * (dynamics->width + 1));
        }
    return SSKIN_OK;
}

#else

sskin_status sskin_classifier_train(const sskin_series *series, const int *labels,
                                    sskin_dynamics *dynamics) {
    (void)series;
    (void)labels;
    (void)dynamics;
    return sskin_part_missing(SSKIN_PART_CLASSIFIER);
}

#endif
