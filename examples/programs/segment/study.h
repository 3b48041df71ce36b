/* What the parts of sskin-segment share. */
#ifndef SEGMENT_STUDY_H
#define SEGMENT_STUDY_H

#include <sskin/analysis.h>
#include <sskin/take.h>

#include <stdio.h>

/* The robots of a take. Each array has a row for every frame, with an entry for every robot. */
typedef struct {
    size_t frames, count;
    const double *time;
    const char **names;
    double *xy, *heading;
    double *inactive; /* NULL if no robot has the flag */
} robot_tracks;

/* One way to label the frames. */
typedef struct {
    const char *column, *title;
    size_t count; /* of labels; 0 if there are none to give */
    int *labels;  /* for each frame, or -1 */
    char **names; /* of the labels, or NULL if they go by their numbers */
} labelling;

enum { PATTERNS, WITH_SIGNAL, WITHOUT_SIGNAL, LABELLINGS };

/* A toy take of five robots, some of which stop now and then. */
sskin_take *simulate_take(void);

/* All bodies but number `ring`. The take must outlive the result. */
robot_tracks gather_robots(const sskin_take *take, const char *path, size_t ring);
void free_robots(robot_tracks *robots);

/* Labels the frames by which robots are inactive, and names each pattern after them. */
void label_patterns(const robot_tracks *robots, labelling *patterns);

void write_graphs(FILE *file, const labelling *all, size_t frames);
void plot_labels(const char *path, const labelling *all, const double *time, size_t frames);

#endif
