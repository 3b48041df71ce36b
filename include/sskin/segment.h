/* Dynamical system segmentation: observables, Koopman operators, HDBSCAN and learned dynamics.
 *
 * A series is `samples` rows of `width` observables, evenly spaced in time. A row that holds a NaN
 * is lost, and no pair of samples that includes it is used: so one such row keeps two trials apart.
 * Other values lie within +-1e100, and the width is at most 1024. An operator K is `width` rows of
 * `width` numbers, with psi(k + 1) = K psi(k). Labels count from 0; -1 is noise or a lost sample.
 */
#ifndef SSKIN_SEGMENT_H
#define SSKIN_SEGMENT_H

#include <sskin/core.h>

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The number of monomials of `width` variables up to `degree`, the constant among them. */
SSKIN_API sskin_status sskin_observe_polynomial_width(size_t width, size_t degree,
                                                      size_t *psi_width);

/* Those monomials for each sample, by rising degree and with the constant last:
 * (x, y) gives x, y, xx, xy, yy, 1 for degree 2. */
SSKIN_API sskin_status sskin_observe_polynomial(const double *series, size_t samples, size_t width,
                                                size_t degree, double *psi);

/* Rows of width * depth: each sample, then the depth - 1 before it, newest first. The first
 * depth - 1 rows are lost. */
SSKIN_API sskin_status sskin_observe_delay(const double *series, size_t samples, size_t width,
                                           size_t depth, double *psi);

/* The number of the paper's observables: 67 for five robots, or 21 without the flags. */
SSKIN_API sskin_status sskin_observe_paper_width(size_t robots, int with_flags, size_t *psi_width);

/* The paper's observables. For each sample, `xy` (m) has a point for each robot, and `heading`
 * (rad) and `inactive` (1 or 0) a number for each. A row of `psi` is x, y, cos and sin of the
 * heading for each robot; the flags (1 = active) and their sum; AND and OR of each pair, then of
 * each triple, of flags; and 1. If `inactive` is NULL, all that comes from flags is left out. */
SSKIN_API sskin_status sskin_observe_paper(const double *xy, const double *heading,
                                           const double *inactive, size_t samples, size_t robots,
                                           double *psi);

/* The steering observable S, a row of (x, y) for each sample: the sum of the unit vectors from the
 * ring's centre to the inactive robots. `xy` and `inactive` are as above. */
SSKIN_API sskin_status sskin_observe_steering(const double *ring_xy, const double *xy,
                                              const double *inactive, size_t samples, size_t robots,
                                              double *s);

/* The number of windows of `window` samples that start at samples 0, stride, 2 stride, ... */
SSKIN_API size_t sskin_window_count(size_t samples, size_t window, size_t stride);

/* The Koopman operator K = A G^+ of each window. That of a window with a lost sample is NaN. */
SSKIN_API sskin_status sskin_koopman_windows(const double *psi, size_t samples, size_t width,
                                             size_t window, size_t stride, double *operators);

/* Exact HDBSCAN of up to 500,000 finite points, by Euclidean distance and excess of mass.
 * `min_samples` does not count the point itself. Gives each point's label, membership probability
 * and core distance, and the count - 1 weights of the spanning tree, rising. Clusters are numbered
 * in the order of their first points. Any output may be NULL. */
SSKIN_API sskin_status sskin_hdbscan(const double *points, size_t count, size_t dimensions,
                                     size_t min_cluster_size, size_t min_samples, int *labels,
                                     double *probabilities, double *core_distances,
                                     double *tree_weights);

/* The behaviour graph: counts[from * behaviours + to] is how often label `from` is followed at
 * once by another label `to`. Nothing is counted across a label of -1. */
SSKIN_API sskin_status sskin_count_transitions(const int *labels, size_t samples, size_t behaviours,
                                               size_t *counts);

/* The adjusted Rand index of two labellings: 1 if they group the items alike, near 0 by chance.
 * -1 is a group like any other. */
SSKIN_API sskin_status sskin_adjusted_rand_index(const int *first, const int *second, size_t count,
                                                 double *index);

/* A learned model: an operator for each behaviour, and a classifier that picks among them. */
typedef struct sskin_dynamics sskin_dynamics;

/* The settings of a segmentation. */
typedef struct sskin_segmenter sskin_segmenter;

/* Values of the parameter "operators": pooled from each behaviour's windows, or fitted again on all
 * the samples that the classifier gives it. */
enum { SSKIN_OPERATORS_POOLED = 0, SSKIN_OPERATORS_REFITTED = 1 };

/* Makes a segmenter. Its parameters are "window", "stride", "min_cluster_size", "min_samples",
 * "operators" and "max_windows". */
SSKIN_API sskin_status sskin_segmenter_new(sskin_segmenter **segmenter);

/* The same, set for the paper's observables of a recording of any length: windows of one pair, the
 * smallest cluster 1/36 of them, and at most 15,000 clustered. */
SSKIN_API sskin_status sskin_segmenter_new_paper(sskin_segmenter **segmenter);

/* Frees a segmenter; NULL is allowed. */
SSKIN_API void sskin_segmenter_free(sskin_segmenter *segmenter);

/* Row `index` of the segmenter's parameter table, or NULL past the last. */
SSKIN_API const sskin_parameter *sskin_segmenter_parameter(size_t index);

/* Sets a parameter. */
SSKIN_API sskin_status sskin_segmenter_set(sskin_segmenter *segmenter, const char *name,
                                           double value);

/* Reads a parameter. */
SSKIN_API sskin_status sskin_segmenter_get(const sskin_segmenter *segmenter, const char *name,
                                           double *value);

/* Finds the behaviours of a series and learns their model; it needs the part "classifier". Gives
 * each sample's behaviour (its windows', or the classifier's where they are noise), and each
 * window's cluster and membership probability. If "max_windows" leaves windows out, they count as
 * noise, and the classifier labels every sample. Any output may be NULL. If the windows form no
 * separate clusters, the status is SSKIN_NO_SOLUTION. */
SSKIN_API sskin_status sskin_segmenter_run(const sskin_segmenter *segmenter, const double *psi,
                                           size_t samples, size_t width, int *labels,
                                           int *window_labels, double *window_probabilities,
                                           sskin_dynamics **dynamics);

/* Learns a model of one behaviour: a single operator for the whole series. */
SSKIN_API sskin_status sskin_dynamics_fit(const double *psi, size_t samples, size_t width,
                                          sskin_dynamics **dynamics);

/* Frees a model; NULL is allowed. */
SSKIN_API void sskin_dynamics_free(sskin_dynamics *dynamics);

/* The number of observables. */
SSKIN_API size_t sskin_dynamics_width(const sskin_dynamics *dynamics);

/* The number of behaviours. */
SSKIN_API size_t sskin_dynamics_behaviour_count(const sskin_dynamics *dynamics);

/* A behaviour's operator, which the model owns, or NULL past the last. */
SSKIN_API const double *sskin_dynamics_operator(const sskin_dynamics *dynamics, size_t behaviour);

/* The behaviour of each of `count` states, which are rows of observables. */
SSKIN_API sskin_status sskin_dynamics_classify(const sskin_dynamics *dynamics, const double *states,
                                               size_t count, int *labels);

/* For each of `count` states, the next `steps` rows of observables; NaN for a lost state. Each step
 * classifies the latest row and applies that behaviour's operator. */
SSKIN_API sskin_status sskin_dynamics_predict(const sskin_dynamics *dynamics, const double *states,
                                              size_t count, size_t steps, double *predicted);

/* The RMS distance between prediction and truth, 1 to `steps` samples ahead, on a series that the
 * model has not seen; and in `still` that of the guess that nothing moves. Each has `steps` values.
 * Distance is taken in the first `columns` observables. If `increments` is not 0 these are steps
 * of a position, and it is the position, their running sum, that is judged. */
SSKIN_API sskin_status sskin_dynamics_error(const sskin_dynamics *dynamics, const double *psi,
                                            size_t samples, size_t columns, int increments,
                                            size_t steps, double *error, double *still);

/* The same two errors by cross-validation. Each of `folds` contiguous parts of the series is
 * predicted by a model of the rest, less `gap` samples on either side of that part. The model is
 * the segmenter's, or a single operator if `segmenter` is NULL. */
SSKIN_API sskin_status sskin_cross_validate(const sskin_segmenter *segmenter, const double *psi,
                                            size_t samples, size_t width, size_t folds, size_t gap,
                                            size_t columns, int increments, size_t steps,
                                            double *error, double *still);

/* Writes a model as versioned text. The file is replaced only once it is whole. */
SSKIN_API sskin_status sskin_dynamics_save(const sskin_dynamics *dynamics, const char *path);

/* The same, to an open stream, which is flushed. */
SSKIN_API sskin_status sskin_dynamics_save_stream(const sskin_dynamics *dynamics, FILE *stream);

/* Reads a saved model, which then predicts the same to the last bit. A damaged file, or one of a
 * newer version, gives SSKIN_FORMAT. */
SSKIN_API sskin_status sskin_dynamics_load(const char *path, sskin_dynamics **dynamics);

#ifdef __cplusplus
}
#endif
#endif
