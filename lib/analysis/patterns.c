/* Patterns of inactive robots, and the graph of switches between them. */
#include "analysis/spells.h"
#include "numeric/tally.h"

struct sskin_patterns {
    size_t count;
    double *inactive;
    size_t *frames;
    int *labels;
    sskin_tally edges;
};

typedef struct {
    sskin_spell spell;
    size_t total; /* the rows of all spells with this pattern */
} counted_spell;

typedef struct {
    counted_spell *items;
    size_t count, capacity, robots;
} spell_list;

static sskin_status list_spells(const double *inactive, const sskin_clock *clock,
                                spell_list *spells) {
    for (sskin_spell spell = {0};;) {
        SSKIN_TRY(sskin_next_spell(inactive, clock, spells->robots, &spell));
        if (spell.flags == NULL)
            return SSKIN_OK;

        if (spells->count == spells->capacity) {
            spells->capacity = 2 * spells->capacity + 1;
            counted_spell *grown = realloc(spells->items, spells->capacity * sizeof *grown);
            if (grown == NULL)
                return SSKIN_OUT_OF_MEMORY();
            spells->items = grown;
        }
        spells->items[spells->count++] = (counted_spell){spell, 0};
    }
}

/* The commonest pattern first, and equal patterns together. */
static bool spell_before(const void *left, const void *right, const void *robots) {
    const counted_spell *a = left, *b = right;
    if (a->total != b->total)
        return a->total > b->total;

    for (size_t i = 0; i < *(const size_t *)robots; i++)
        if (a->spell.flags[i] != b->spell.flags[i])
            return a->spell.flags[i] > b->spell.flags[i];
    return false;
}

static sskin_status sort_spells(spell_list *spells) {
    return sskin_sort(spells->items, spells->count, sizeof *spells->items, spell_before,
                      &spells->robots);
}

/* In a sorted list, the first spell with another pattern than the one at `first`. */
static size_t end_of_pattern(const spell_list *spells, size_t first) {
    size_t end = first + 1;
    while (end < spells->count &&
           !spell_before(&spells->items[first], &spells->items[end], &spells->robots))
        end++;
    return end;
}

/* Sorts the spells by the rank of their pattern, and counts the patterns. */
static sskin_status rank_spells(spell_list *spells, size_t *patterns) {
    SSKIN_TRY(sort_spells(spells));

    for (size_t first = 0, end; first < spells->count; first = end) {
        end = end_of_pattern(spells, first);

        size_t total = 0;
        for (size_t i = first; i < end; i++)
            total += spells->items[i].spell.end - spells->items[i].spell.start;
        for (size_t i = first; i < end; i++)
            spells->items[i].total = total;
        ++*patterns;
    }

    return sort_spells(spells);
}

static void label_rows(sskin_patterns *found, const spell_list *spells, size_t rows) {
    for (size_t row = 0; row < rows; row++)
        found->labels[row] = -1;

    for (size_t pattern = 0, i = 0; i < spells->count; pattern++) {
        found->frames[pattern] = spells->items[i].total;
        memcpy(found->inactive + pattern * spells->robots, spells->items[i].spell.flags,
               spells->robots * sizeof *found->inactive);

        for (const size_t end = end_of_pattern(spells, i); i < end; i++) {
            const sskin_spell spell = spells->items[i].spell;
            for (size_t row = spell.start; row < spell.end; row++)
                found->labels[row] = (int)pattern;
        }
    }
}

static sskin_status count_switches(sskin_patterns *found, const sskin_clock *clock) {
    for (size_t known = 0, row = 1; row < clock->rows; row++) {
        const int from = found->labels[known], to = found->labels[row];
        if (to < 0)
            continue;

        if (from != to && from >= 0 && sskin_flags_hold(clock, known, row))
            sskin_tally_add(&found->edges, (size_t)from, (size_t)to, 1);
        known = row;
    }
    return sskin_tally_finish(&found->edges);
}

static sskin_status find_patterns(sskin_patterns *found, const double *inactive,
                                  const sskin_clock *clock, spell_list *spells) {
    SSKIN_TRY(list_spells(inactive, clock, spells));
    SSKIN_TRY(rank_spells(spells, &found->count));

    /* One more of each, so that none is empty. */
    found->inactive = calloc(found->count * spells->robots + 1, sizeof *found->inactive);
    found->frames = calloc(found->count + 1, sizeof *found->frames);
    found->edges.rows = calloc(spells->count + 1, sizeof *found->edges.rows);
    found->labels = malloc(clock->rows * sizeof *found->labels);
    if (!found->inactive || !found->frames || !found->edges.rows || !found->labels)
        return SSKIN_OUT_OF_MEMORY();

    label_rows(found, spells, clock->rows);
    return count_switches(found, clock);
}

sskin_status sskin_clocked_patterns(const double *inactive, const sskin_clock *clock, size_t robots,
                                    sskin_patterns **patterns) {
    SSKIN_REQUIRE(inactive);
    SSKIN_REQUIRE(patterns);
    SSKIN_TRY(sskin_check_shape(clock->rows, robots));

    sskin_patterns *found = calloc(1, sizeof *found);
    if (found == NULL)
        return SSKIN_OUT_OF_MEMORY();

    spell_list spells = {.robots = robots};
    const sskin_status status = find_patterns(found, inactive, clock, &spells);
    free(spells.items);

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
