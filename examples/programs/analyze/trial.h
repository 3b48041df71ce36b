/* One trial: its tracks as the measures take them, and what they give. */
#ifndef ANALYZE_TRIAL_H
#define ANALYZE_TRIAL_H

#include <sskin/analysis.h>
#include <sskin/model.h>
#include <sskin/take.h>

#include <stdbool.h>

/* What the command line chose. */
typedef struct {
    const char *ring;
    bool no_ring, about_mean, keep_jumps;
    const char **ignored; /* ended by NULL */
    int rule;
    uint64_t stride;
    double min_lag, max_lag, lag_step, body_area, turn_length, max_speed, max_turn_rate, window;
} analysis_settings;

extern analysis_settings settings;
extern const char *const rule_names[];

/* Tracks end to end, as sskin_msd_new takes them. */
typedef struct {
    double *xy, *time;
    size_t *lengths, count, rows;
    double reach; /* the longest lag worth listing (s) */
} track_set;

typedef struct {
    size_t count;
    double *lag, *value, *about_mean, *slope;
    uint64_t *pairs;
    bool binned;
    double exponent, range[2]; /* NaN if there are too few lags */
} msd_curve;

typedef struct {
    const char *name;
    const double *xy, *heading; /* the take's own */
    uint64_t lost, gaps, longest_gap;
    size_t jump_count;
    double *jumps;
} body_track;

/* The series of a trial. */
typedef struct {
    size_t rows, kept; /* of the take, and those that the stride keeps */
    size_t *kept_row;
    uint64_t *frame; /* of each row */
    const double *time;
    double step;
    size_t bodies, robots;
    body_track *body;       /* the robots, then the ring if there is one */
    const body_track *ring; /* or NULL */
    double *xy, *heading;   /* of the robots, row by row; no heading if one robot has none */
    double *inactive;       /* NULL if nothing tells */

    double *drift_path, *hull_area, *fraction, *temperature, *smooth_temperature;
    double *inactive_time, *lorenz;
    sskin_patterns *patterns;
    msd_curve msd;
} trial_series;

/* What outlives the series. An undefined measure is NaN. */
typedef struct {
    const char *name;
    const char *const *inactive_names; /* ended by NULL; or NULL for the take's flags */
    double ring_mass;
    uint64_t frames, kept_frames, lost; /* with the frames that the file skips */
    size_t robots, jumps;
    double recorded, time_used, velocity[2], sums[2];
    double exponent, lag_range[2], fraction, temperature, gini, known_time;
    uint64_t fraction_left_out, temperature_left_out;
    track_set tracks; /* those of the MSD */
} trial;

/* recording.c */

/* The series borrows from the take. */
trial_series series_from_take(const sskin_take *take, const trial *source);

void series_free(trial_series *series);

/* A sampled trial of the model: a ring, and an inactive robot that keeps its bearing. */
sskin_take *sample_take(const sskin_model *model, double ring_mass, uint64_t seed, uint64_t number);

/* measure.c */

/* Takes every measure, and says what was left out. Without `all_lags` the MSD ends at max_lag. */
void measure_trial(trial *result, trial_series *series, bool all_lags);

/* The MSD of all trials that have the ring mass of trials[0]. */
msd_curve pooled_msd(const trial *trials, size_t count);

/* True if an exponent had to stop well short of the longest lag that was asked for. */
bool ends_early(const double range[2]);

bool same_ring(const trial *a, const trial *b);

/* True if no earlier trial has the ring mass of this one. */
bool starts_group(const trial *trials, size_t index);

void msd_curve_free(msd_curve *curve);

void track_set_free(track_set *tracks);

#endif
