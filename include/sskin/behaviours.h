/* The behaviours of a recording, with and without its inactivity signal: Fig. 8A to C. */
#ifndef SSKIN_BEHAVIOURS_H
#define SSKIN_BEHAVIOURS_H

#include <sskin/segment.h>
#include <sskin/trial.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Segments the paper's observables of a trial's robots. A NULL `segmenter` means that of
 * sskin_segmenter_new_paper. If no behaviours are found either way, the status is
 * SSKIN_NO_SOLUTION. Any output may be NULL.
 *
 * `frames` has the warnings, and a row for each frame: "time", the names of the "inactive" robots,
 * and three labels that are -1 for none: "pattern", "with_signal" and "without_signal".
 * `summary` has a row for each of those that has labels: its name as "labelling", the "count" of
 * labels, their adjusted "rand_index" against the patterns, the "min_cluster_size" used, and a
 * "title" for figures.
 * `dynamics` is the model with the signal, or without it if the trial has none. It is set to NULL
 * if there is a signal and only the labelling without it has behaviours. */
SSKIN_API sskin_status sskin_trial_segment(const sskin_trial *trial,
                                           const sskin_segmenter *segmenter, sskin_columns **frames,
                                           sskin_columns **summary, sskin_dynamics **dynamics);

/* Draws the transitions in such `frames` and `summary`, with a subgraph for each labelling. The
 * result has one row, whose text "dot" is for Graphviz. */
SSKIN_API sskin_status sskin_behaviours_graph(const sskin_columns *frames,
                                              const sskin_columns *summary, sskin_columns **graph);

/* The same for the `labels` of any series: whole numbers below `behaviours`, or -1 for none.
 * `names` has a text for each behaviour, or is NULL to show their numbers. */
SSKIN_API sskin_status sskin_labels_graph(const double *labels, size_t samples,
                                          const char *const *names, size_t behaviours,
                                          sskin_columns **graph);

#ifdef __cplusplus
}
#endif
#endif
