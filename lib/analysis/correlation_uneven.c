/* Correlating a track with uneven times.
 *
 * Split the tick of a pair's start, and the tick plus half a bin of its end, into a place and a
 * fraction. The pair's lag is the difference of the places, less 1 if the end has the smaller
 * fraction. So sort all starts and ends by fraction, and cut them into groups. Against one group's
 * starts, each end outside that group has a fixed place, which makes a correlation. Only the pairs
 * within a group must be visited. */
#include "analysis/correlation.h"

#include "core/sort.h"

/* A sample as the start of pairs, or as their end. */
typedef struct {
    double fraction;
    int32_t place;
    unsigned sample : 31;
    unsigned is_end : 1;
} terminal;

/* Places start at 1, since an end may be moved back by one. */
enum { PLACE_MARGIN = 2 };

static terminal terminal_of(const sskin_correlation *job, size_t sample, bool is_end) {
    const double tick = job->track.ticks[sample] - job->base + is_end * SSKIN_HALF_BIN;
    const int32_t whole = (int32_t)tick;
    return (terminal){tick - whole, whole + 1, (unsigned)sample, is_end};
}

static bool by_fraction(const void *left, const void *right, const void *unused) {
    (void)unused;
    const terminal *a = left, *b = right;
    if (a->fraction != b->fraction)
        return a->fraction < b->fraction;
    if (a->sample != b->sample)
        return a->sample < b->sample;
    return a->is_end < b->is_end;
}

/* Starts before ends, each in the order of time. */
static bool by_role(const void *left, const void *right, const void *unused) {
    (void)unused;
    const terminal *a = left, *b = right;
    if (a->is_end != b->is_end)
        return a->is_end < b->is_end;
    return a->sample < b->sample;
}

static sskin_status visit_group(sskin_correlation *job, terminal *group, size_t count,
                                double done) {
    enum { STARTS_PER_REPORT = 64 };

    SSKIN_TRY(sskin_sort(group, count, sizeof *group, by_role, NULL));
    size_t starts = 0;
    while (starts < count && !group[starts].is_end)
        starts++;

    for (size_t i = 0, first_end = starts; i < starts; i++) {
        if (i % STARTS_PER_REPORT == 0)
            SSKIN_TRY(sskin_progress(done));

        const terminal start = group[i];
        while (first_end < count && group[first_end].place <= start.place)
            first_end++;

        for (size_t j = first_end; j < count; j++) {
            const terminal end = group[j];
            const size_t lag = (size_t)(end.place - start.place) - (end.fraction < start.fraction);
            if (lag > job->lags)
                break;
            if (lag > 0)
                sskin_pool_pair(&job->visited[lag - 1], job->track.xy + 2 * (size_t)start.sample,
                                job->track.xy + 2 * (size_t)end.sample);
        }
    }
    return SSKIN_OK;
}

static void clear(sskin_signals signals, size_t size) {
    double *arrays[] = {signals.wq.re, signals.wq.im, signals.z.re, signals.z.im};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        memset(arrays[i], 0, size * sizeof *arrays[i]);
}

/* Adds the pairs that start in the group from `lowest` to `highest`, and end outside it. */
static sskin_status correlate_group(sskin_correlation *job, terminal lowest, terminal highest,
                                    double done) {
    const sskin_signals starts = sskin_correlation_signals(job, 1);
    const sskin_signals ends = sskin_correlation_signals(job, 2);
    clear(starts, job->size);
    clear(ends, job->size);

    for (size_t sample = 0; sample < job->track.count; sample++) {
        const terminal start = terminal_of(job, sample, false);
        if (!by_fraction(&start, &lowest, NULL) && !by_fraction(&highest, &start, NULL))
            sskin_correlation_deposit(job, starts, sample, start.place);

        const terminal end = terminal_of(job, sample, true);
        const bool below = by_fraction(&end, &lowest, NULL);
        if (below || by_fraction(&highest, &end, NULL))
            sskin_correlation_deposit(job, ends, sample, end.place - below);
    }

    SSKIN_TRY(sskin_signals_transform(starts, job->size, true, done));
    SSKIN_TRY(sskin_signals_transform(ends, job->size, true, done));
    sskin_signals_add_correlation(starts, ends, job->found, job->size);
    return SSKIN_OK;
}

static sskin_status correlate_groups(sskin_correlation *job, size_t groups, terminal *sorted) {
    const size_t count = 2 * job->track.count;
    for (size_t sample = 0; sample < job->track.count; sample++) {
        sorted[2 * sample] = terminal_of(job, sample, false);
        sorted[2 * sample + 1] = terminal_of(job, sample, true);
    }
    SSKIN_TRY(sskin_sort(sorted, count, sizeof *sorted, by_fraction, NULL));

    for (size_t group = 0; group < groups; group++) {
        const size_t first = count * group / groups, end = count * (group + 1) / groups;
        const double done = (double)group / (double)groups;

        SSKIN_TRY(correlate_group(job, sorted[first], sorted[end - 1], done));
        SSKIN_TRY(visit_group(job, sorted + first, end - first, done));
    }
    return sskin_signals_transform(job->found, job->size, false, 1);
}

sskin_status sskin_correlate_uneven(sskin_track track, size_t lags, size_t groups,
                                    sskin_correlation *job) {
    enum { SETS = 3 }; /* the sums, the starts and the ends */
    SSKIN_TRY(sskin_correlation_open(track, lags, PLACE_MARGIN, SETS, job));

    job->visited = calloc(job->lags, sizeof *job->visited);
    terminal *sorted = malloc(2 * track.count * sizeof *sorted);

    sskin_status status;
    if (job->visited == NULL || sorted == NULL)
        status = SSKIN_OUT_OF_MEMORY();
    else
        status = correlate_groups(job, sskin_fewer(groups, track.count), sorted);

    free(sorted);
    return status;
}
