#include "study/calibrate/motion.h"

#include "trial/trial.h"

#include <string.h>

typedef enum { RING, RING_TURN, ROBOTS, ROBOT_TURNS, CENTROID } kind;

const char *const sskin_motion_names[MOTION_KINDS] = {"ring_msd", "ring_turn_msd", "robot_msd",
                                                      "robot_turn_msd", "centroid_msd"};

/* From a fraction of a stroke to five periods of the paper's gait (s). */
static const double NOMINAL_LAGS[MOTION_LAGS] = {0.075, 0.8, 0.25, 0.025, 2.5, 8};

/* A take must hold this many of a lag, for the MSD there to be near normal. */
static const double LEAST_SPANS = 8;

/* Less than a tracker resolves (m, rad). It keeps the logarithm tame when a heavy ring sticks. */
static const double LEAST_SHIFT = 3e-5, LEAST_TURN = 3e-4;

/* Tracks end to end, as sskin_msd_new takes them. */
typedef struct {
    double *xy, *time;
    size_t *lengths;
    size_t count, rows;
    bool *breaks; /* for each row of the take: a new track starts here */
} track_set;

sskin_motion_lags sskin_motion_choose_lags(const sskin_trial *trial) {
    const double step = trial->step, duration = trial->time[trial->rows - 1] - trial->time[0];

    /* The first of the take's lags that a simulation resolves, with 1% for a rounded clock. */
    sskin_motion_lags lags = {.base = step * ceil(0.99 / (MOTION_FRAME_RATE * step))};

    for (size_t i = 0; i < MOTION_LAGS; i++) {
        const double lag = step * round(NOMINAL_LAGS[i] / step);
        const bool usable = lag > 1.5 * lags.base && lag * LEAST_SPANS <= duration;
        lags.lag[i] = usable ? lag : (double)NAN;
    }
    return lags;
}

/* Marks where a body's position or heading jumped for good. */
static void mark_breaks(track_set *tracks, const sskin_trial *trial, size_t body, bool turning) {
    const double *heading = trial->bodies[body].heading;

    for (size_t i = 0; i < trial->jump_count && trial->value[TRIAL_KEEP_JUMPS] == 0; i++) {
        const sskin_jump *jump = &trial->jumps[i];
        const bool stays_turned = jump->turns && !isnan(heading[jump->from] + heading[jump->to]);
        if (jump->body == body && (jump->splits || (turning && stays_turned)))
            tracks->breaks[jump->to] = true;
    }
}

/* Takes in the rows that were written at the end of `tracks`, cut at the breaks. */
static void close_tracks(track_set *tracks, const sskin_trial *trial) {
    for (size_t row = 0; row < trial->rows; row++) {
        if (row == 0 || tracks->breaks[row])
            tracks->lengths[tracks->count++] = 0;
        tracks->lengths[tracks->count - 1]++;
        tracks->time[tracks->rows++] = trial->time[row];
        tracks->breaks[row] = false;
    }
}

/* A heading is a track along x. */
static sskin_status add_turns(track_set *tracks, const sskin_trial *trial, size_t body) {
    double *xy = &tracks->xy[2 * tracks->rows], *unwrapped = &tracks->time[tracks->rows];
    SSKIN_TRY(sskin_unwrap(trial->bodies[body].heading, trial->rows, unwrapped));

    for (size_t row = 0; row < trial->rows; row++) {
        xy[2 * row] = unwrapped[row];
        xy[2 * row + 1] = 0;
    }

    mark_breaks(tracks, trial, body, true);
    close_tracks(tracks, trial);
    return SSKIN_OK;
}

/* The mean position of the bodies from `first` to before `end`. */
static void add_centre(track_set *tracks, const sskin_trial *trial, size_t first, size_t end) {
    double *xy = &tracks->xy[2 * tracks->rows];
    const double weight = 1 / (double)(end - first);
    memset(xy, 0, 2 * trial->rows * sizeof *xy);

    for (size_t body = first; body < end; body++) {
        const double *own = trial->bodies[body].xy;
        for (size_t i = 0; i < 2 * trial->rows; i++)
            xy[i] += weight * own[i];
        mark_breaks(tracks, trial, body, false);
    }
    close_tracks(tracks, trial);
}

static sskin_status gather(track_set *tracks, const sskin_trial *trial, kind what) {
    tracks->count = tracks->rows = 0;
    const bool of_ring = what == RING || what == RING_TURN;
    const size_t first = of_ring ? trial->robots : 0;
    const size_t end = of_ring ? trial->body_count : trial->robots;

    if (what == CENTROID) {
        if (trial->robots > 1)
            add_centre(tracks, trial, first, end);
        return SSKIN_OK;
    }

    for (size_t body = first; body < end; body++) {
        if (what == RING || what == ROBOTS)
            add_centre(tracks, trial, body, body + 1);
        else
            SSKIN_TRY(add_turns(tracks, trial, body));
    }
    return SSKIN_OK;
}

/* Between the lags of 1, 2, ... steps the MSD is taken as a power of the lag. */
static double msd_at(const double *msd, size_t count, double steps) {
    if (!(steps < (double)count))
        return NAN;

    const double below = fmax(floor(steps + 1e-6), 1);
    const double near = msd[(size_t)below - 1], far = msd[(size_t)below];
    if (near == 0 || fabs(steps - below) < 1e-6)
        return near;
    return near * pow(far / near, log(steps / below) / log((below + 1) / below));
}

static sskin_status measure_kind(const track_set *tracks, double step, kind what,
                                 const sskin_motion_lags *lags, double *statistics) {
    double longest = lags->base;
    for (size_t i = 0; i < MOTION_LAGS; i++)
        longest = fmax(longest, lags->lag[i]);

    sskin_msd *sums = NULL;
    SSKIN_TRY(sskin_msd_new(tracks->xy, tracks->time, tracks->lengths, tracks->count, 0,
                            longest + 3 * step, &sums));

    const size_t count = sskin_msd_lag_count(sums);
    double *lag = calloc(2 * count + 1, sizeof *lag);
    const sskin_status status =
        lag != NULL ? sskin_msd_values(sums, lag, lag + count, NULL, NULL) : SSKIN_OUT_OF_MEMORY();

    const double least = what == RING_TURN || what == ROBOT_TURNS ? LEAST_TURN : LEAST_SHIFT;
    for (size_t i = 0; i < MOTION_LAGS && status == SSKIN_OK; i++) {
        const double growth = msd_at(lag + count, count, lags->lag[i] / lag[0]) -
                              msd_at(lag + count, count, lags->base / lag[0]);
        if (!isnan(growth))
            statistics[i * MOTION_KINDS + what] = log(fmax(growth, 0) + least * least);
    }

    free(lag);
    sskin_msd_free(sums);
    return status;
}

sskin_status sskin_motion_measure(const sskin_trial *trial, const sskin_motion_lags *lags,
                                  double statistics[MOTION_STATISTICS]) {
    for (size_t i = 0; i < MOTION_STATISTICS; i++)
        statistics[i] = NAN;
    if (trial->rows < 2)
        return SSKIN_OK;

    const size_t bodies = trial->body_count, rows = bodies * trial->rows;
    track_set tracks = {.xy = malloc(2 * rows * sizeof *tracks.xy),
                        .time = malloc(rows * sizeof *tracks.time),
                        .lengths = malloc((bodies + trial->jump_count) * sizeof *tracks.lengths),
                        .breaks = calloc(trial->rows, sizeof *tracks.breaks)};

    sskin_status status = SSKIN_OK;
    if (!tracks.xy || !tracks.time || !tracks.lengths || !tracks.breaks)
        status = SSKIN_OUT_OF_MEMORY();

    for (kind what = RING; what <= CENTROID && status == SSKIN_OK; what++) {
        status = gather(&tracks, trial, what);
        if (status == SSKIN_OK && tracks.count > 0)
            status = measure_kind(&tracks, trial->step, what, lags, statistics);
    }

    free(tracks.xy);
    free(tracks.time);
    free(tracks.lengths);
    free(tracks.breaks);
    return status;
}

bool sskin_motion_same(const double *first, const double *second) {
    for (size_t i = 0; i < MOTION_STATISTICS; i++)
        if (first[i] != second[i] && !(isnan(first[i]) && isnan(second[i])))
            return false;
    return true;
}
