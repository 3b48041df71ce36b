/* Patterns of inactive robots, and the graph of switches between them. */
#include "analysis/input.h"

#include <stdlib.h>

struct sskin_patterns {
    size_t count, edge_count;
    double *inactive;
    size_t *frames, *edges;
    int *labels;
};

/* Consecutive frames with one pattern. */
typedef struct {
    const double *flags;
    size_t robots, start, length;
    size_t total; /* the frames of all spells with this pattern */
} spell;

static int compare_flags(const double *a, const double *b, size_t robots) {
    for (size_t i = 0; i < robots; i++)
        if (a[i] != b[i])
            return a[i] > b[i] ? -1 : 1;
    return 0;
}

/* The commonest pattern first, and equal patterns together. */
static bool spell_before(const void *left, const void *right, const void *unused) {
    (void)unused;
    const spell *a = left, *b = right;
    if (a->total != b->total)
        return a->total > b->total;
    return compare_flags(a->flags, b->flags, a->robots) < 0;
}

static bool edge_before(const void *left, const void *right, const void *unused) {
    (void)unused;
    const size_t *a = left, *b = right;
    return a[0] != b[0] ? a[0] < b[0] : a[1] < b[1];
}

/* Counts the spells, and lists them if `spells` is not NULL. */
static size_t find_spells(const double *inactive, size_t frames, size_t robots, spell *spells) {
    size_t count = 0;
    for (size_t start = 0, end; start < frames; start = end) {
        const double *flags = inactive + start * robots;
        end = start + 1;
        if (!sskin_all_known(flags, robots))
            continue;
        while (end < frames && compare_flags(flags, inactive + end * robots, robots) == 0)
            end++;
        if (spells != NULL)
            spells[count] = (spell){flags, robots, start, end - start, 0};
        count++;
    }
    return count;
}

/* Sorts the spells by the rank of their pattern, and counts the patterns. */
static sskin_status rank_spells(spell *spells, size_t count, size_t *patterns) {
    SSKIN_TRY(sskin_sort(spells, count, sizeof *spells, spell_before, NULL));
    for (size_t first = 0, end; first < count; first = end, ++*patterns) {
        size_t total = 0;
        for (end = first; end < count && !spell_before(&spells[first], &spells[end], NULL); end++)
            total += spells[end].length;
        for (size_t i = first; i < end; i++)
            spells[i].total = total;
    }
    return sskin_sort(spells, count, sizeof *spells, spell_before, NULL);
}

static void label_frames(sskin_patterns *found, const spell *spells, size_t count, size_t frames) {
    for (size_t frame = 0; frame < frames; frame++)
        found->labels[frame] = -1;
    for (size_t i = 0, pattern = 0; i < count; i++) {
        pattern += i > 0 && spell_before(&spells[i - 1], &spells[i], NULL);
        found->frames[pattern] = spells[i].total;
        for (size_t robot = 0; robot < spells[i].robots; robot++)
            found->inactive[pattern * spells[i].robots + robot] = spells[i].flags[robot];
        for (size_t frame = 0; frame < spells[i].length; frame++)
            found->labels[spells[i].start + frame] = (int)pattern;
    }
}

static sskin_status count_switches(sskin_patterns *found, const sskin_clock *clock, size_t frames) {
    size_t *edges = found->edges, switches = 0;
    for (size_t known = 0, row = 1; row < frames; row++) {
        const int from = found->labels[known], to = found->labels[row];
        if (from != to && from >= 0 && to >= 0 && sskin_flags_hold(clock, known, row)) {
            edges[3 * switches] = (size_t)from;
            edges[3 * switches++ + 1] = (size_t)to;
        }
        known = to >= 0 ? row : known;
    }
    SSKIN_TRY(sskin_sort(edges, switches, 3 * sizeof *edges, edge_before, NULL));
    for (size_t i = 0; i < switches; i++) {
        size_t *next = edges + 3 * found->edge_count;
        if (i > 0 && !edge_before(next - 3, edges + 3 * i, NULL)) {
            next[-1]++;
        } else {
            next[0] = edges[3 * i], next[1] = edges[3 * i + 1], next[2] = 1;
            found->edge_count++;
        }
    }
    return SSKIN_OK;
}

static sskin_status fill(sskin_patterns *found, spell *spells, size_t count, size_t frames,
                         size_t robots) {
    SSKIN_TRY(rank_spells(spells, count, &found->count));
    found->inactive = calloc(found->count * robots + 1, sizeof *found->inactive);
    found->frames = calloc(found->count + 1, sizeof *found->frames);
    found->edges = calloc(3 * count + 1, sizeof *found->edges);
    found->labels = calloc(frames, sizeof *found->labels);
    if (!found->inactive || !found->frames || !found->edges || !found->labels)
        return SSKIN_OUT_OF_MEMORY();
    label_frames(found, spells, count, frames);
    return SSKIN_OK;
}

sskin_status sskin_clocked_patterns(const double *inactive, const sskin_clock *clock, size_t robots,
                                    sskin_patterns **patterns) {
    const size_t frames = clock->rows;
    SSKIN_REQUIRE(patterns);
    SSKIN_TRY(sskin_check_shape(frames, robots));
    SSKIN_TRY(sskin_check_flags(inactive, frames, robots));
    spell *spells = calloc(find_spells(inactive, frames, robots, NULL) + 1, sizeof *spells);
    sskin_patterns *found = calloc(1, sizeof *found);
    sskin_status status =
        spells == NULL || found == NULL
            ? SSKIN_OUT_OF_MEMORY()
            : fill(found, spells, find_spells(inactive, frames, robots, spells), frames, robots);
    if (status == SSKIN_OK)
        status = count_switches(found, clock, frames);
    free(spells);
    if (status == SSKIN_OK)
        *patterns = found;
    else
        sskin_patterns_free(found);
    return status;
}

sskin_status sskin_patterns_new(const double *inactive, const double *time, size_t frames,
                                size_t robots, sskin_patterns **patterns) {
    sskin_clock clock;
    SSKIN_TRY(sskin_check_clock(time, frames, robots, &clock));

    const sskin_status status = sskin_clocked_patterns(inactive, &clock, robots, patterns);
    sskin_clock_release(&clock);
    return status;
}

void sskin_patterns_free(sskin_patterns *patterns) {
    if (patterns == NULL)
        return;
    free(patterns->inactive);
    free(patterns->frames);
    free(patterns->edges);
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
    return patterns != NULL ? patterns->edge_count : 0;
}

const size_t *sskin_patterns_edges(const sskin_patterns *patterns) {
    return patterns != NULL ? patterns->edges : NULL;
}
