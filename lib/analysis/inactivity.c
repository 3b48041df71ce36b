/* How long each robot is inactive, the patterns of those that are, and the switches between them.
 * Flags change seldom, so they are read a spell at a time. */
#include "analysis/input.h"
#include "numeric/tally.h"

/* Rows `start` to end - 1, in which all flags are known, stay the same and hold. */
typedef struct {
    const double *flags; /* of one row */
    size_t start, end;
    size_t total; /* the rows of all spells with this pattern */
} spell;

struct sskin_patterns {
    size_t count;
    double *inactive;
    size_t *frames;
    int *labels;
    sskin_tally edges;
};

/* True if the flags of one row hold until a later one. */
static bool flags_hold(const sskin_clock *clock, size_t from, size_t to) {
    return sskin_clock_frames(clock, from, to) <= SSKIN_HELD_FRAMES + 1;
}

/* Checks the flags on the way. There may be a spell for each row. */
static sskin_status list_spells(const double *inactive, const sskin_clock *clock, size_t robots,
                                spell *spells, size_t *count) {
    SSKIN_REQUIRE(inactive);

    for (size_t start = 0, end = 1; start < clock->rows; start = end++) {
        SSKIN_TRY(sskin_progress((double)start / (double)clock->rows));
        SSKIN_TRY(sskin_check_flags(inactive, start, start + 1, robots));

        const double *flags = inactive + start * robots;
        while (end < clock->rows && flags_hold(clock, end - 1, end) &&
               memcmp(flags, inactive + end * robots, robots * sizeof *flags) == 0)
            end++;
        if (sskin_all_within(flags, robots, 1))
            spells[(*count)++] = (spell){flags, start, end};
    }
    return SSKIN_OK;
}

sskin_status sskin_inactive_time(const double *inactive, const double *time, size_t frames,
                                 size_t robots, double *inactive_time) {
    SSKIN_READ_CLOCK(time, frames, robots);
    SSKIN_REQUIRE(inactive_time);
    SSKIN_TEMPORARY(spell, spells, frames);
    size_t count = 0;
    SSKIN_TRY(list_spells(inactive, &clock, robots, spells, &count));
    if (count == 0)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "in no frame are the flags of all robots known");

    /* A spell lasts until the next if its flags hold so long, or else for one more step. */
    memset(inactive_time, 0, robots * sizeof *inactive_time);
    for (const spell *own = spells; own < spells + count; own++) {
        double ticks = sskin_clock_ticks(&clock, own->start, own->end - 1) + clock.usual;
        if (own + 1 < spells + count && flags_hold(&clock, own->end - 1, own[1].start))
            ticks = sskin_clock_ticks(&clock, own->start, own[1].start);

        for (size_t robot = 0; robot < robots; robot++)
            inactive_time[robot] += own->flags[robot] * ticks;
    }

    for (size_t robot = 0; robot < robots; robot++)
        inactive_time[robot] *= clock.grid.step;
    return SSKIN_OK;
}

/* The commonest pattern first, and equal patterns together. */
static bool spell_before(const void *left, const void *right, const void *robots) {
    const spell *a = left, *b = right;
    if (a->total != b->total)
        return a->total > b->total;

    for (size_t i = 0; i < *(const size_t *)robots; i++)
        if (a->flags[i] != b->flags[i])
            return a->flags[i] > b->flags[i];
    return false;
}

/* Sorts the spells by the rank of their pattern, and counts the patterns. */
static sskin_status rank_spells(spell *spells, size_t count, size_t robots, size_t *patterns) {
    SSKIN_TRY(sskin_sort(spells, count, sizeof *spells, spell_before, &robots));

    for (size_t first = 0, end = 0; first < count; ++*patterns) {
        size_t total = 0;
        for (; end < count && !spell_before(&spells[first], &spells[end], &robots); end++)
            total += spells[end].end - spells[end].start;
        for (; first < end; first++)
            spells[first].total = total;
    }
    return sskin_sort(spells, count, sizeof *spells, spell_before, &robots);
}

SSKIN_OWNABLE(sskin_patterns)

sskin_status sskin_patterns_new(const double *inactive, const double *time, size_t frames,
                                size_t robots, sskin_patterns **patterns) {
    SSKIN_READ_CLOCK(time, frames, robots);
    SSKIN_REQUIRE(patterns);
    SSKIN_NEW(sskin_patterns, found);
    SSKIN_TEMPORARY(spell, spells, frames);
    size_t count = 0;
    SSKIN_TRY(list_spells(inactive, &clock, robots, spells, &count));
    SSKIN_TRY(rank_spells(spells, count, robots, &found->count));

    SSKIN_ALLOCATE(found->inactive, found->count * robots);
    SSKIN_ALLOCATE(found->frames, found->count);
    SSKIN_ALLOCATE(found->edges.rows, count);
    SSKIN_ALLOCATE(found->labels, frames);

    memset(found->labels, -1, frames * sizeof *found->labels);
    for (size_t pattern = 0, i = 0; i < count; i++) {
        pattern += i > 0 && spell_before(&spells[i - 1], &spells[i], &robots);
        found->frames[pattern] = spells[i].total;
        memcpy(found->inactive + pattern * robots, spells[i].flags, robots * sizeof *inactive);
        for (size_t row = spells[i].start; row < spells[i].end; row++)
            found->labels[row] = (int)pattern;
    }

    for (size_t known = 0, row = 1; row < frames; row++) {
        const int from = found->labels[known], to = found->labels[row];
        if (to < 0)
            continue;

        if (from != to && from >= 0 && flags_hold(&clock, known, row))
            sskin_tally_add(&found->edges, (size_t)from, (size_t)to, 1);
        known = row;
    }
    SSKIN_TRY(sskin_tally_finish(&found->edges));
    return SSKIN_GIVE(found, patterns);
}

void sskin_patterns_free(sskin_patterns *patterns) {
    if (patterns == NULL)
        return;

    free(patterns->inactive);
    free(patterns->frames);
    free(patterns->edges.rows);
    free(patterns->labels);
    free(patterns);
}

size_t sskin_patterns_count(const sskin_patterns *patterns) {
    return patterns != NULL ? patterns->count : 0;
}

const double *sskin_patterns_inactive(const sskin_patterns *patterns) {
    return patterns != NULL ? patterns->inactive : NULL;
}

const size_t *sskin_patterns_frames(const sskin_patterns *patterns) {
    return patterns != NULL ? patterns->frames : NULL;
}

const int *sskin_patterns_labels(const sskin_patterns *patterns) {
    return patterns != NULL ? patterns->labels : NULL;
}

size_t sskin_patterns_edge_count(const sskin_patterns *patterns) {
    return patterns != NULL ? patterns->edges.count : 0;
}

const size_t *sskin_patterns_edges(const sskin_patterns *patterns) {
    return patterns != NULL ? (const size_t *)patterns->edges.rows : NULL;
}
