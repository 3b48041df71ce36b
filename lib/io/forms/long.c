/* The long form, as trackpy writes it: a row for each sample of each body, in any order. */
#include "core/error.h"
#include "core/work.h"
#include "io/reading.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The reading gathers all samples as one body. */
typedef struct {
    size_t name_column;
    sskin_take *names; /* the bodies as they appear, with no frames */
    uint32_t *owner;   /* for each row, its body in `names` */
    size_t capacity;
    size_t *latest; /* for each of those, its latest row in order of time, plus 1 */
    size_t *rank;   /* and its index in `take` */
    sskin_take *take;
} sorting;

static sskin_status find_columns(sskin_reading *reading, sorting *state, sskin_fields *fields) {
    sskin_table *table = reading->table;
    SSKIN_TRY(sskin_reading_find_time(reading));
    SSKIN_TRY(sskin_table_column(table, "particle", &state->name_column));
    if (state->name_column == SSKIN_NO_COLUMN)
        SSKIN_TRY(sskin_table_column(table, "body", &state->name_column));
    for (int field = 0; field < SSKIN_FIELDS; field++)
        SSKIN_TRY((field <= SSKIN_Y ? sskin_table_require : sskin_table_column)(
            table, sskin_field_names[field], &fields->column[field]));
    sskin_body *samples;
    SSKIN_TRY(sskin_take_add_blank(reading->rows, "samples", false, false, &samples));
    return sskin_fields_prepare(reading, fields, samples);
}

/* pandas writes particle 3 as 3.0 once the column has held a NaN, and NumPy as 3.000e+00. */
static const char *plain_name(const char *name, char spare[static 32]) {
    sskin_decimal number;
    if (!strpbrk(name, ".,") || !sskin_decimal_parse(name, &number) || fabs(number.value) > 1e15 ||
        number.value != rint(number.value))
        return name;
    snprintf(spare, 32, "%lld", (long long)number.value);
    return spare;
}

static sskin_status find_owner(const sskin_table *table, sorting *state, size_t *body) {
    char spare[32];
    const size_t column = state->name_column;
    const char *name =
        column == SSKIN_NO_COLUMN ? "body" : plain_name(sskin_table_text(table, column), spare);
    bool exact;
    *body = sskin_take_lookup(state->names, name, &exact);
    if (exact)
        return SSKIN_OK;
    if (*name == '\0')
        return SSKIN_TABLE_FAIL(table, column, "the row names no body");
    if (*body != SIZE_MAX)
        return SSKIN_TABLE_FAIL(
            table, column, "\"%.100s\" may or may not be \"%.100s\"; spell them alike, or apart",
            name, state->names->bodies[*body].name);
    sskin_body *added;
    *body = state->names->body_count;
    return sskin_take_add_blank(state->names, name, false, false, &added);
}

static sskin_status gather(sskin_reading *reading, sorting *state) {
    sskin_fields fields;
    SSKIN_TRY(find_columns(reading, state, &fields));
    for (bool more;;) {
        SSKIN_TRY(sskin_reading_next(reading, &more));
        if (!more)
            return sskin_reading_sort(reading);
        if (state->capacity < reading->capacity) {
            uint32_t *owner = realloc(state->owner, reading->capacity * sizeof *owner);
            if (!owner)
                return SSKIN_OUT_OF_MEMORY();
            state->owner = owner;
            state->capacity = reading->capacity;
        }
        size_t body;
        SSKIN_TRY(sskin_fields_read(reading, &fields, reading->rows->bodies));
        SSKIN_TRY(find_owner(reading->table, state, &body));
        state->owner[reading->rows->frames - 1] = (uint32_t)body;
    }
}

static sskin_status count_frames(const sskin_reading *reading, sorting *state, size_t *frames) {
    const double *time = reading->rows->time;
    *frames = 1;
    for (size_t i = 0; i < reading->rows->frames; i++) {
        const size_t row = sskin_reading_row(reading, i), body = state->owner[row];
        const size_t latest = state->latest[body];
        if (i % 65536 == 0)
            SSKIN_TRY(sskin_progress((double)i / (double)reading->rows->frames));
        if (latest && time[latest - 1] == time[row]) {
            const bool named = state->name_column != SSKIN_NO_COLUMN;
            const sskin_status status = sskin_reading_repeated(
                reading, latest - 1, row, named ? state->names->bodies[body].name : NULL);
            return SSKIN_FAIL(status, "%s%s", sskin_last_error(),
                              named ? "" : ", and there is no column \"particle\"");
        }
        state->latest[body] = row + 1;
        *frames += i > 0 && time[row] != time[sskin_reading_row(reading, i - 1)];
    }
    return SSKIN_OK;
}

/* A take has room for every body at every time. It would be mostly empty if each body had times of
 * its own, or if the tracker often gave the bodies new names. */
static sskin_status check_filled(const sskin_reading *reading, const sorting *state,
                                 size_t frames) {
    const size_t rows = reading->rows->frames, bodies = state->names->body_count;
    size_t changes = 0;
    for (size_t i = 1; i < rows; i++)
        changes += state->owner[sskin_reading_row(reading, i)] !=
                   state->owner[sskin_reading_row(reading, i - 1)];
    if (frames > rows - rows / 4 && changes > rows / 2 && rows >= 10 * bodies)
        return SSKIN_TABLE_FAIL_AT(reading->table, 0, reading->time_column,
                                   "the bodies do not share their times (%zu rows have %zu "
                                   "times); give all rows of a frame one time, or keep only a "
                                   "column of frames and set frame_rate",
                                   rows, frames);
    if ((double)frames * (double)bodies > 1e6 + 20 * (double)rows)
        return SSKIN_FAIL(SSKIN_LIMIT,
                          "%s: the tracks are fragmented: %zu frames of %zu bodies, each seen in "
                          "about %zu; link them again so that each body keeps its name (in "
                          "trackpy, with more memory or search_range)",
                          reading->table->path, frames, bodies, rows / bodies);
    return SSKIN_OK;
}

static int by_name(const void *first, const void *second, void *names) {
    const sskin_body *bodies = ((const sskin_take *)names)->bodies;
    return strverscmp(bodies[*(const size_t *)first].name, bodies[*(const size_t *)second].name);
}

/* The bodies go in order of name, 2 before 10, so that the order of the rows does not matter. */
static sskin_status make_take(const sskin_reading *reading, sorting *state, size_t frames) {
    const size_t count = state->names->body_count;
    const sskin_body *samples = reading->rows->bodies;
    if (sskin_take_check_size(frames, count) != SSKIN_OK)
        return SSKIN_FAIL(SSKIN_LIMIT, "%s: %s", reading->table->path, sskin_last_error());
    state->take->frames = frames;
    if (!(state->take->time = malloc(frames * sizeof *state->take->time)))
        return SSKIN_OUT_OF_MEMORY();
    size_t *sorted = state->latest;
    for (size_t i = 0; i < count; i++)
        sorted[i] = i;
    qsort_r(sorted, count, sizeof *sorted, by_name, state->names);
    for (size_t i = 0; i < count; i++) {
        sskin_body *added;
        state->rank[sorted[i]] = i;
        SSKIN_TRY(sskin_progress((double)i / (double)count));
        SSKIN_TRY(sskin_take_add_blank(state->take, state->names->bodies[sorted[i]].name,
                                       samples->inactive != NULL, samples->joints != NULL, &added));
    }
    return SSKIN_OK;
}

static sskin_status scatter(const sskin_reading *reading, const sorting *state) {
    const sskin_take *rows = reading->rows;
    const sskin_body *samples = rows->bodies;
    double *time = state->take->time;
    for (size_t i = 0, frame = 0; i < rows->frames; i++) {
        const size_t row = sskin_reading_row(reading, i);
        if (i % 65536 == 0)
            SSKIN_TRY(sskin_progress((double)i / (double)rows->frames));
        frame += i > 0 && rows->time[row] != time[frame];
        time[frame] = rows->time[row];
        const sskin_body *body = &state->take->bodies[state->rank[state->owner[row]]];
        memcpy(body->xy + 2 * frame, samples->xy + 2 * row, 2 * sizeof *body->xy);
        body->heading[frame] = samples->heading[row];
        if (samples->inactive)
            body->inactive[frame] = samples->inactive[row];
        if (samples->joints)
            memcpy(body->joints + 2 * frame, samples->joints + 2 * row, 2 * sizeof *body->joints);
    }
    return SSKIN_OK;
}

static sskin_status read_samples(sskin_reading *reading, sorting *state) {
    SSKIN_TRY(gather(reading, state));
    state->latest = calloc(state->names->body_count, sizeof *state->latest);
    state->rank = calloc(state->names->body_count, sizeof *state->rank);
    if (!state->latest || !state->rank)
        return SSKIN_OUT_OF_MEMORY();
    size_t frames;
    SSKIN_TRY(count_frames(reading, state, &frames));
    SSKIN_TRY(check_filled(reading, state, frames));
    SSKIN_TRY(make_take(reading, state, frames));
    SSKIN_TRY(scatter(reading, state));
    return sskin_reading_restore_times(reading, state->take);
}

sskin_status sskin_read_long(sskin_reading *reading) {
    sorting state = {.names = calloc(1, sizeof(sskin_take)), .take = calloc(1, sizeof(sskin_take))};
    const sskin_status status =
        state.names && state.take ? read_samples(reading, &state) : SSKIN_OUT_OF_MEMORY();
    sskin_take_free(reading->rows);
    reading->rows = state.take;
    sskin_take_free(state.names);
    free(state.owner);
    free(state.latest);
    free(state.rank);
    return status;
}
