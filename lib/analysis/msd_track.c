#include "analysis/msd_track.h"

#include "analysis/msd_direct.h"
#include "analysis/msd_fourier.h"
#include "core/memory.h"

#include <gsl/gsl_statistics_double.h>

/* What a correlation costs, as measured. */
enum {
    SETUP_TICKS = 100,          /* it is as if the track spanned so many more ticks */
    WHOLE_PAIRS_PER_TICK = 200, /* and each tick is worth so many pairs of a whole track, */
    EVEN_PAIRS_PER_TICK = 96,   /* so many if some are lost or tracks share the correlation, */
    PAIRS_PER_TICK = 32,        /* or so many that are visited one by one */
    FEWEST_GROUPS = 12,         /* with uneven times, fewer would not pay for the sorting */
    MOST_GROUPS = 1000
};

/* An outlier, such as a tracker's 9999, would drown the other samples in a transform's rounding.
 * So a few are set aside, and their pairs are visited. That costs a thirtieth of a correlation for
 * each. Where there are more, almost every lag holds one, and the rounding does not show. */
enum {
    MAX_OUTLIERS = 32,
    PROBES = 33,       /* the samples that show where the track lies */
    OUTLIER_RADII = 30 /* a walk almost never strays so many median distances from its line */
};

/* A disc that moves along a straight line. */
typedef struct {
    double origin[2], velocity[2], radius_squared;
} disc;

/* A copy of some samples. */
typedef struct {
    double *ticks, *xy;
    size_t count;
} sample_list;

static sskin_track as_track(sample_list samples) {
    return (sskin_track){samples.ticks, samples.xy, samples.count, 1};
}

static void append(sample_list *samples, double tick, const double xy[2]) {
    samples->ticks[samples->count] = tick;
    samples->xy[2 * samples->count] = xy[0];
    samples->xy[2 * samples->count + 1] = xy[1];
    samples->count++;
}

static inline double off_centre(disc around, sample_list samples, size_t i, size_t axis) {
    const double centre = around.origin[axis] + around.velocity[axis] * samples.ticks[i];
    return samples.xy[2 * i + axis] - centre;
}

static inline double squared_distance(disc around, sample_list samples, size_t i) {
    const double x = off_centre(around, samples, i, 0), y = off_centre(around, samples, i, 1);
    return x * x + y * y;
}

/* The disc outside which a sample is an outlier. Medians find it whatever the outliers are. */
static disc usual_region(sample_list samples) {
    enum { HALF = PROBES / 2 };
    const size_t spacing = samples.count / PROBES;
    double values[PROBES];
    disc region = {0};

    for (size_t axis = 0; axis < 2; axis++) {
        for (size_t i = 0; i <= HALF; i++) {
            const size_t from = i * spacing, to = (i + HALF) * spacing;
            values[i] = (samples.xy[2 * to + axis] - samples.xy[2 * from + axis]) /
                        fmax(samples.ticks[to] - samples.ticks[from], 1);
        }
        region.velocity[axis] = gsl_stats_median(values, 1, HALF + 1);

        for (size_t i = 0; i < PROBES; i++)
            values[i] = off_centre(region, samples, i * spacing, axis);
        region.origin[axis] = gsl_stats_median(values, 1, PROBES);
    }

    for (size_t i = 0; i < PROBES; i++)
        values[i] = squared_distance(region, samples, i * spacing);
    region.radius_squared = OUTLIER_RADII * OUTLIER_RADII * gsl_stats_median(values, 1, PROBES);
    return region;
}

/* Moves the outliers from `samples` to `outliers`, unless there are too many. */
static void set_aside(sample_list *samples, sample_list *outliers) {
    const disc region = usual_region(*samples);

    size_t found = 0;
    for (size_t i = 0; i < samples->count; i++)
        found += squared_distance(region, *samples, i) > region.radius_squared;
    if (found == 0 || found > MAX_OUTLIERS || samples->count - found < 2)
        return;

    const sample_list all = *samples;
    samples->count = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (squared_distance(region, all, i) > region.radius_squared)
            append(outliers, all.ticks[i], all.xy + 2 * i);
        else
            append(samples, all.ticks[i], all.xy + 2 * i);
    }
}

static sskin_status add_by_transform(sample_list samples, size_t groups, size_t lags,
                                     sskin_displacements *sums) {
    double ticks[MAX_OUTLIERS], xy[2 * MAX_OUTLIERS];
    sample_list outliers = {ticks, xy, 0};
    set_aside(&samples, &outliers);

    SSKIN_TRY(sskin_msd_add_correlated(as_track(samples), groups, lags, sums));

    for (size_t i = 0; i < outliers.count; i++) {
        SSKIN_TRY(sskin_progress((double)i / (double)outliers.count));
        sskin_msd_add_sample(as_track(samples), ticks[i], xy + 2 * i, lags, sums);
    }
    return sskin_msd_add_pairs(as_track(outliers), lags, sums);
}

/* The pairs of so many consecutive samples, for each tick that a correlation would cost. */
static double pairs_per_tick(double count, double span, size_t lags) {
    const double reach = count < (double)lags ? count : (double)lags;
    return reach * (count - reach / 2) / (span + SETUP_TICKS);
}

/* Gives each hole in the grid a lost sample. */
static sskin_status add_with_holes(sskin_track track, size_t lags, sskin_displacements *sums) {
    const size_t count = (size_t)sskin_track_span(track) + 1;
    double *xy = calloc(2 * count, sizeof *xy);
    if (xy == NULL)
        return SSKIN_OUT_OF_MEMORY();

    for (size_t i = 0; i < 2 * count; i++)
        xy[i] = NAN;
    for (size_t i = 0; i < track.count; i++) {
        const size_t place = (size_t)(int64_t)(track.ticks[i] - track.ticks[0]);
        xy[2 * place] = track.xy[2 * i];
        xy[2 * place + 1] = track.xy[2 * i + 1];
    }

    const sskin_status status = sskin_msd_add_even((sskin_track){NULL, xy, count, 1}, lags, sums);
    free(xy);
    return status;
}

static sskin_status add_seen(sample_list samples, bool on_grid, size_t lags,
                             sskin_displacements *sums) {
    if (samples.count < 2)
        return SSKIN_OK;
    const sskin_track track = as_track(samples);
    const double span = sskin_track_span(track), count = (double)track.count;

    /* If half the ticks have a sample, a quarter of the vector code's pairs exist. */
    if (on_grid && span < 2 * count && pairs_per_tick(span + 1, span, lags) < EVEN_PAIRS_PER_TICK)
        return add_with_holes(track, lags, sums);

    /* The correlations that would cost as much as visiting all pairs. */
    double worth = 0;
    if (span <= SSKIN_MAX_LAGS)
        worth = pairs_per_tick(count, span, lags) / PAIRS_PER_TICK;
    if (on_grid && worth > 1)
        return add_by_transform(samples, SSKIN_ON_GRID, lags, sums);

    /* Uneven times need a correlation for each group, and leave pairs / groups to be visited. */
    const double groups = fmin(2 * sqrt(worth), MOST_GROUPS);
    if (groups >= FEWEST_GROUPS)
        return add_by_transform(samples, (size_t)groups, lags, sums);
    return sskin_msd_add_pairs(track, lags, sums);
}

static sskin_status add_one(sskin_track track, bool on_grid, size_t lags,
                            sskin_displacements *sums) {
    double *room = sskin_allocate(3 * track.count, sizeof *room);
    if (room == NULL)
        return SSKIN_OUT_OF_MEMORY();

    sample_list seen = {room, room + track.count, 0};
    for (size_t i = 0; i < track.count; i++) {
        const double tick = track.ticks != NULL ? track.ticks[i] : (double)(int64_t)i;
        if (!sskin_is_lost(track.xy + 2 * i))
            append(&seen, tick, track.xy + 2 * i);
    }

    const sskin_status status = add_seen(seen, on_grid, lags, sums);
    free(room);
    return status;
}

/* Whole tracks share one correlation. */
static sskin_status add_together(sskin_track track, size_t lags, sskin_displacements *sums) {
    double *ticks = malloc(track.count * sizeof *ticks);
    if (ticks == NULL)
        return SSKIN_OUT_OF_MEMORY();
    for (size_t i = 0; i < track.count; i++)
        ticks[i] = (double)i;

    track.ticks = ticks;
    const sskin_status status = sskin_msd_add_correlated(track, SSKIN_ON_GRID, lags, sums);
    free(ticks);
    return status;
}

static bool is_whole(sskin_track track) {
    for (size_t i = 0; i < track.copies * track.count; i++)
        if (sskin_is_lost(track.xy + 2 * i))
            return false;
    return true;
}

sskin_status sskin_msd_add_track(sskin_track track, bool on_grid, size_t lags,
                                 sskin_displacements *sums) {
    if (track.count < 2 || lags == 0)
        return SSKIN_OK;
    if (track.ticks != NULL)
        return add_one(track, on_grid, lags, sums);

    const double count = (double)track.count, pairs = pairs_per_tick(count, count - 1, lags);
    if (pairs < EVEN_PAIRS_PER_TICK)
        return sskin_msd_add_even(track, lags, sums);
    if (track.copies > 1 && is_whole(track))
        return add_together(track, lags, sums);
    if (pairs < WHOLE_PAIRS_PER_TICK && is_whole(track))
        return sskin_msd_add_even(track, lags, sums);

    for (size_t copy = 0; copy < track.copies; copy++, track.xy += 2 * track.count)
        SSKIN_TRY(add_one(track, on_grid, lags, sums));
    return SSKIN_OK;
}
