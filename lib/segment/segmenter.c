/* From a series to its behaviours: windows, their clusters, pooled operators, the classifier. */
#include "segment/segment.h"

#include "core/parameters.h"
#include "core/random.h"
#include "segment/dynamics.h"
#include "segment/hdbscan.h"

#include <cblas.h>

enum { WINDOW, STRIDE, MIN_CLUSTER_SIZE, MIN_SAMPLES, OPERATORS, MAX_WINDOWS, PARAMETER_COUNT };

/* Numbers in all the windows' operators, of which the clustering holds two copies. */
enum { MAX_OPERATOR_NUMBERS = 1 << 27 };

/* The paper's trial has 14,400 windows, and its behaviours show with 400 as the smallest cluster.
 * Other lengths get the same share, but a handful of windows is no cluster. */
enum { WINDOWS_PER_SMALLEST_CLUSTER = 36, HANDFUL = 5 };

/* All of that trial. The time to cluster can grow as the square of this. */
enum { PAPER_MAX_WINDOWS = 15000 };

/* Operators closer than this share of their median norm count as equally close. Otherwise the
 * rounding errors of a series without noise would form clusters. */
static const double RESOLUTION = 1e-7;

static const char *const operator_choices[] = {"pooled", "refitted", NULL};

static const sskin_parameter rows[PARAMETER_COUNT] = {
    {"window", "", "samples in a window; 2 is one pair", 20, 2, 1e9, SSKIN_INTEGER},
    {"stride", "", "samples from the start of one window to the next", 10, 1, 1e9, SSKIN_INTEGER},
    {"min_cluster_size", "", "fewest windows that make a behaviour; 0 is 1/36 of them", 25, 0,
     SSKIN_MAX_POINTS, SSKIN_INTEGER},
    {"min_samples", "",
     "neighbours, itself apart, that set a window's density; 0 is min_cluster_size", 0, 0,
     SSKIN_MAX_POINTS, SSKIN_INTEGER},
    {"operators", "", "pooled from a behaviour's windows, or refitted on all that is classed as it",
     SSKIN_OPERATORS_POOLED, 0, 1, 0, operator_choices},
    {"max_windows", "", "most windows to cluster, drawn evenly from a longer series; 0 is all", 0,
     0, SSKIN_MAX_POINTS, SSKIN_INTEGER},
};

static const sskin_parameter_table table = {"segmenter", rows, PARAMETER_COUNT};

struct sskin_segmenter {
    double values[PARAMETER_COUNT];
};

SSKIN_OWNABLE(sskin_segmenter)

sskin_status sskin_segmenter_new(sskin_segmenter **segmenter) {
    SSKIN_REQUIRE(segmenter);
    SSKIN_NEW(sskin_segmenter, made);
    sskin_parameters_reset(&table, made->values);
    return SSKIN_GIVE(made, segmenter);
}

sskin_status sskin_segmenter_new_paper(sskin_segmenter **segmenter) {
    SSKIN_TRY(sskin_segmenter_new(segmenter));

    double *values = (*segmenter)->values;
    values[WINDOW] = 2;
    values[STRIDE] = 1;
    values[MIN_CLUSTER_SIZE] = 0;
    values[MAX_WINDOWS] = PAPER_MAX_WINDOWS;
    return SSKIN_OK;
}

void sskin_segmenter_free(sskin_segmenter *segmenter) {
    free(segmenter);
}

const sskin_parameter *sskin_segmenter_parameter(size_t index) {
    return sskin_parameters_row(&table, index);
}

sskin_status sskin_segmenter_set(sskin_segmenter *segmenter, const char *name, double value) {
    SSKIN_REQUIRE(segmenter);
    if (name != NULL && strcmp(name, rows[MIN_CLUSTER_SIZE].name) == 0 && value == 1)
        return SSKIN_FAIL(SSKIN_INVALID, "min_cluster_size is 1; allowed: 0, or at least 2");
    return sskin_parameters_set(&table, segmenter->values, name, value);
}

sskin_status sskin_segmenter_get(const sskin_segmenter *segmenter, const char *name,
                                 double *value) {
    SSKIN_REQUIRE(segmenter);
    return sskin_parameters_get(&table, segmenter->values, name, value);
}

size_t sskin_smallest_cluster(const sskin_segmenter *segmenter, size_t samples) {
    const double *values = segmenter->values;
    if (values[MIN_CLUSTER_SIZE] > 0)
        return (size_t)values[MIN_CLUSTER_SIZE];

    const size_t all = sskin_window_count(samples, (size_t)values[WINDOW], (size_t)values[STRIDE]);
    const size_t share = all / WINDOWS_PER_SMALLEST_CLUSTER;
    return share > HANDFUL ? share : HANDFUL;
}

typedef struct {
    sskin_series series;
    size_t window, stride, min_cluster_size, min_samples, max_windows;
    bool refit;
    bool thinned; /* not all the whole windows are clustered */

    /* For each window that is clustered: */
    size_t windows;
    size_t *starts;
    int *clusters;
    double *membership;

    /* For each sample: */
    int *labels;
    double *weight;   /* in the behaviour at hand */
    double *heaviest; /* its weight in the behaviour of its label */

    sskin_dynamics *dynamics;
} job;

static sskin_status find_whole_windows(job *j) {
    size_t run = 0; /* samples since the last lost one */
    for (size_t k = 0; k < j->series.samples; k++) {
        SSKIN_TRY(sskin_row_progress(k, j->series.samples, j->series.width));
        run = sskin_series_whole(&j->series, k, 1) ? run + 1 : 0;
        if (run >= j->window && (k + 1 - j->window) % j->stride == 0)
            j->starts[j->windows++] = k + 1 - j->window;
    }

    /* Two clusters, and the neighbours of one window. */
    size_t needed = 2 * j->min_cluster_size;
    if (needed <= j->min_samples)
        needed = j->min_samples + 1;

    if (j->windows < needed)
        return SSKIN_FAIL(
            SSKIN_INVALID,
            "too few windows: %zu samples give %zu, of which %zu have no lost sample; "
            "min_cluster_size %zu and min_samples %zu need at least %zu",
            j->series.samples, sskin_window_count(j->series.samples, j->window, j->stride),
            j->windows, j->min_cluster_size, j->min_samples, needed);
    return SSKIN_OK;
}

/* Keeps one window from each of max_windows equal stretches. It is drawn at random, since a fixed
 * step could fall in time with a gait. The cluster sizes shrink by the same share. */
static sskin_status thin_windows(job *j) {
    const size_t all = j->windows, kept = j->max_windows;
    j->thinned = kept > 0 && all > kept;
    if (!j->thinned)
        return SSKIN_OK;

    const double share = (double)kept / (double)all;
    const size_t size = (size_t)(share * (double)j->min_cluster_size);
    if (size < 2)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "max_windows keeps %zu of %zu windows, and so fewer than 2 of a cluster "
                          "of min_cluster_size %zu; raise either",
                          kept, all, j->min_cluster_size);
    j->min_cluster_size = size;
    j->min_samples = (size_t)fmax(share * (double)j->min_samples, 1);

    sskin_random random = sskin_random_stream(0, 1, SSKIN_STREAM_SEGMENT);
    for (uint64_t i = 0; i < kept; i++) {
        const uint64_t first = i * all / kept, end = (i + 1) * all / kept;
        j->starts[i] = j->starts[first + sskin_random_bits(&random) % (end - first)];
    }
    j->windows = kept;
    return SSKIN_OK;
}

static double median_norm(const sskin_points *points, double *norms) {
    const size_t counted = points->rank_one ? 1 : points->dimensions;
    for (size_t i = 0; i < points->count; i++)
        norms[i] = cblas_dnrm2((int)counted, points->values + i * points->dimensions, 1);
    return sskin_select(norms, points->count, points->count / 2);
}

static sskin_status cluster_windows(job *j) {
    const size_t width = j->series.width;
    sskin_points points = {.count = j->windows, .rank_one = j->window == 2};
    points.dimensions = points.rank_one ? 1 + 2 * width : width * width;
    if (points.count > SSKIN_MAX_POINTS || points.count > MAX_OPERATOR_NUMBERS / points.dimensions)
        return SSKIN_FAIL(
            SSKIN_LIMIT,
            "there are %zu windows of %zu numbers each; the limits are %d windows and "
            "%d numbers, so raise stride or set max_windows",
            points.count, points.dimensions, SSKIN_MAX_POINTS, MAX_OPERATOR_NUMBERS);

    SSKIN_TEMPORARY(double, operators, points.count * points.dimensions);
    if (points.rank_one)
        SSKIN_TRY(sskin_koopman_factors_at(&j->series, j->starts, j->windows, operators));
    else
        SSKIN_TRY(sskin_koopman_at(&j->series, j->window, j->starts, j->windows, operators));

    points.values = operators;
    points.resolution = RESOLUTION * median_norm(&points, j->weight);
    return sskin_hdbscan_points(&points, j->min_cluster_size, j->min_samples, j->clusters,
                                j->membership, NULL, NULL);
}

static sskin_status make_model(job *j) {
    /* Clusters are numbered in the order of their first windows. */
    size_t behaviours = 0;
    for (size_t i = 0; i < j->windows; i++)
        behaviours += j->clusters[i] == (int)behaviours;

    if (behaviours == 0)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION,
                          "all %zu windows are noise: they form no separate clusters of at least "
                          "%zu. Lower min_cluster_size and min_samples, or fit a single operator",
                          j->windows, j->min_cluster_size);
    if (behaviours > SSKIN_MAX_BEHAVIOURS ||
        sskin_dynamics_size(j->series.width, behaviours) > SSKIN_MAX_MODEL_SIZE)
        return SSKIN_FAIL(SSKIN_LIMIT,
                          "the windows form %zu behaviours; a model holds at most %d, and %d "
                          "numbers, so raise min_cluster_size",
                          behaviours, SSKIN_MAX_BEHAVIOURS, SSKIN_MAX_MODEL_SIZE);

    return sskin_dynamics_allocate(j->series.width, behaviours, &j->dynamics);
}

static sskin_status fit_behaviour(job *j, size_t behaviour) {
    const size_t size = j->series.width * j->series.width;
    return sskin_koopman_weighted(&j->series, j->weight, j->dynamics->operators + behaviour * size);
}

/* Pooling the windows' A and G gives each pair the summed membership of the windows that hold it.
 * The pair's first sample takes the behaviour in which that sum is greatest. */
static sskin_status pool_behaviour(job *j, size_t behaviour) {
    memset(j->weight, 0, j->series.samples * sizeof *j->weight);
    for (size_t i = 0; i < j->windows; i++) {
        SSKIN_TRY(sskin_row_progress(i, j->windows, j->window));
        if (j->clusters[i] != (int)behaviour)
            continue;

        for (size_t k = 0; k + 1 < j->window; k++)
            j->weight[j->starts[i] + k] += j->membership[i];
    }

    for (size_t k = 0; k < j->series.samples; k++)
        if (j->weight[k] > j->heaviest[k]) {
            j->heaviest[k] = j->weight[k];
            j->labels[k] = (int)behaviour;
        }
    return fit_behaviour(j, behaviour);
}

/* A behaviour that is given too few pairs to fix an operator keeps the pooled one. */
static sskin_status refit_behaviour(job *j, size_t behaviour) {
    size_t pairs = 0;
    for (size_t k = 0; k + 1 < j->series.samples; k++) {
        j->weight[k] = j->labels[k] == (int)behaviour && j->labels[k + 1] >= 0;
        pairs += j->weight[k] > 0;
    }
    return pairs > j->series.width ? fit_behaviour(j, behaviour) : SSKIN_OK;
}

static sskin_status learn(job *j, int *labels) {
    const size_t samples = j->series.samples;
    SSKIN_TRY(find_whole_windows(j));
    SSKIN_TRY(thin_windows(j));
    SSKIN_TRY(cluster_windows(j));
    SSKIN_TRY(make_model(j));

    for (size_t k = 0; k < samples; k++)
        j->labels[k] = -1;
    for (size_t b = 0; b < j->dynamics->behaviours; b++)
        SSKIN_TRY(pool_behaviour(j, b));
    SSKIN_TRY(sskin_classifier_train(&j->series, j->labels, j->dynamics));

    /* The classifier labels what the clusters have not. After thinning it labels all, since lone
     * windows at odds with it would count as transitions. */
    if (labels != NULL)
        memcpy(labels, j->labels, samples * sizeof *labels);
    SSKIN_TRY(sskin_dynamics_classify(j->dynamics, j->series.psi, samples, j->labels));
    for (size_t k = 0; labels != NULL && k < samples; k++)
        if (labels[k] < 0 || j->thinned)
            labels[k] = j->labels[k];

    for (size_t b = 0; j->refit && b < j->dynamics->behaviours; b++)
        SSKIN_TRY(refit_behaviour(j, b));
    return SSKIN_OK;
}

static void report_windows(const job *j, int *labels, double *probabilities) {
    const size_t all = sskin_window_count(j->series.samples, j->window, j->stride);

    for (size_t i = 0, next = 0; i < all; i++) {
        const bool clustered = next < j->windows && j->starts[next] == i * j->stride;
        if (labels != NULL)
            labels[i] = clustered ? j->clusters[next] : -1;
        if (probabilities != NULL)
            probabilities[i] = clustered ? j->membership[next] : 0;
        next += clustered;
    }
}

sskin_status sskin_segmenter_run(const sskin_segmenter *segmenter, const double *psi,
                                 size_t samples, size_t width, int *labels, int *window_labels,
                                 double *window_probabilities, sskin_dynamics **dynamics) {
    if (!HAVE_LIBSVM)
        return sskin_part_missing(SSKIN_PART_CLASSIFIER);
    SSKIN_REQUIRE(segmenter);
    SSKIN_TRY(sskin_check_series("psi", psi, samples, width));

    const double *values = segmenter->values;
    job j = {{psi, samples, width},
             .window = (size_t)values[WINDOW],
             .stride = (size_t)values[STRIDE],
             .min_cluster_size = sskin_smallest_cluster(segmenter, samples),
             .max_windows = (size_t)values[MAX_WINDOWS],
             .refit = values[OPERATORS] == SSKIN_OPERATORS_REFITTED};
    j.min_samples = values[MIN_SAMPLES] > 0 ? (size_t)values[MIN_SAMPLES] : j.min_cluster_size;

    /* There are no more windows than samples. */
    SSKIN_TEMPORARY(size_t, starts, samples);
    SSKIN_TEMPORARY(int, whole_numbers, 2 * samples);
    SSKIN_TEMPORARY(double, weights, 3 * samples);
    j.starts = starts;
    j.clusters = whole_numbers;
    j.labels = whole_numbers + samples;
    j.membership = weights;
    j.weight = weights + samples;
    j.heaviest = weights + 2 * samples;

    const sskin_status status = learn(&j, labels);
    if (status == SSKIN_OK)
        report_windows(&j, window_labels, window_probabilities);
    if (status == SSKIN_OK && dynamics != NULL)
        *dynamics = j.dynamics;
    else
        sskin_dynamics_free(j.dynamics);
    return status;
}
