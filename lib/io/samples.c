/* The rows of data, read as a layout describes them. */
#include "core/clock.h"
#include "core/number.h"
#include "io/forms/layout.h"
#include "table/csv_text.h"

#include <math.h>

/* What an unread column has shown so far, in case it is an id. */
typedef struct {
    uint32_t hash;   /* of the latest cell */
    uint64_t values; /* a bit for each hash, modulo 64 */
    double path[2];  /* of the first body (m), over steps in which the cell stays, and changes */
    double steps[2];
    bool has_words;
} unread_column;

typedef struct {
    sskin_layout *layout;
    sskin_row *rows;
    size_t count;
    sskin_take *ids; /* holds only their names; NULL if there is no id */
    unread_column *unread;
    size_t watched; /* their number: all the columns, or none */

    sskin_mean_place *means;        /* for each body */
    int64_t votes;                  /* that the wrong axis is taken to be up */
    double first_frame, frame_rate; /* where a file has both frames and times */
} gathering;

static sskin_status read_time(gathering *samples, double *time) {
    const sskin_layout *layout = samples->layout;
    sskin_table *table = layout->table;
    const size_t column = layout->time != SSKIN_NO_COLUMN ? layout->time : layout->frame;
    *time = (double)samples->count;
    if (column != SSKIN_NO_COLUMN)
        SSKIN_TRY(sskin_table_number(table, column, time));
    else if (*time > 0 && table->row.follows_gap)
        return SSKIN_TABLE_FAIL(table, column,
                                "the row above is empty, and rows are frames; remove it, or fill "
                                "it with NaN if it is a lost frame");

    *time = layout->time != SSKIN_NO_COLUMN ? *time * layout->seconds : *time / layout->frame_rate;
    if (!isfinite(*time))
        return SSKIN_TABLE_FAIL(table, column, "%s",
                                isnan(*time) ? "the row has no time" : "the time is too large");

    double frame;
    if (layout->frame_rate > 0 && column != layout->frame &&
        sskin_cell_is_number(sskin_cell(&table->row, layout->frame), &frame)) {
        if (samples->count == 0)
            samples->first_frame = frame;
        else if (*time != samples->rows[0].time)
            samples->frame_rate = (frame - samples->first_frame) / (*time - samples->rows[0].time);
    }
    return SSKIN_OK;
}

static sskin_status find_owner(const gathering *samples, const char *name, size_t *body) {
    const sskin_layout *layout = samples->layout;

    /* pandas writes particle 3 as 3.0 once the column has held a NaN, and NumPy as 3.000e+00. */
    double number;
    char whole[SSKIN_NUMBER_SIZE];
    if (strpbrk(name, ".,") && sskin_cell_is_number(name, &number) && number == rint(number)) {
        sskin_number_format(number + 0.0, whole);
        name = whole;
    }

    bool exact;
    *body = sskin_take_lookup(samples->ids, name, strlen(name), &exact);
    if (exact)
        return SSKIN_OK;
    if (*name == '\0' || sskin_text_is(name, "nan") || !sskin_is_utf8(name))
        return SSKIN_TABLE_FAIL(layout->table, layout->id, "the row names no body");
    if (*body != SIZE_MAX)
        return SSKIN_TABLE_FAIL(
            layout->table, layout->id,
            "\"%.100s\" may or may not be \"%.100s\"; spell them alike, or apart", name,
            sskin_take_body_name(samples->ids, *body));

    *body = sskin_take_body_count(samples->ids);
    return sskin_take_add_blank(samples->ids, name, false, false, &(sskin_body *){NULL});
}

/* An id is a word or a whole number in every row. A column that is not stops being watched. */
static void watch_column(const gathering *samples, size_t column) {
    const sskin_layout *layout = samples->layout;
    const char *cell = sskin_cell(&layout->table->row, column);
    double number = 0;
    const bool is_word = !sskin_cell_is_number(cell, &number);
    layout->is_unread[column] =
        is_word ? !sskin_text_is(cell, "|true|false|yes|no|nan") : number == rint(number);

    uint32_t hash = 0;
    for (; *cell != '\0'; cell++)
        hash = 31 * hash + (unsigned char)*cell;

    unread_column *own = &samples->unread[column];
    const double *xy = &layout->bodies->samples[layout->bodies->width * samples->count];
    const double *last = samples->count > 0 ? xy - layout->bodies->width : (double[]){NAN, NAN};
    const double step = hypot(xy[0] - last[0], xy[1] - last[1]);
    if (!isnan(step)) {
        own->path[hash != own->hash] += step;
        own->steps[hash != own->hash]++;
    }
    own->hash = hash;
    own->values |= UINT64_C(1) << hash % 64;
    own->has_words |= is_word;
}

/* An id has a few values, each in several rows. So has a state or a count, but the body does not
 * leap where those change. With a single body, words are refused even without a leap. */
static sskin_status check_unread(const gathering *samples, size_t column) {
    enum { FEW_VALUES = 24, LEAP = 5 }; /* the second: times the usual step */
    const sskin_layout *layout = samples->layout;
    const unread_column *own = &samples->unread[column];
    const size_t values = (size_t)__builtin_popcountll(own->values);
    if (values < 2 || values > FEW_VALUES || 2 * values > samples->count)
        return SSKIN_OK;

    const bool leaps =
        own->steps[0] == 0 || own->path[1] * own->steps[0] > LEAP * own->path[0] * own->steps[1];
    if (!leaps && !(own->has_words && layout->body_count == 1))
        return SSKIN_OK;

    sskin_set_error("this column may tell which body each row is of, or may be one to skip");
    sskin_table_blame(layout->table, 0, column);
    sskin_set_error("%s; the name for an id is particle", sskin_last_error());
    return sskin_advise_columns(&layout->table->header);
}

static sskin_status read_row(gathering *samples) {
    const sskin_layout *layout = samples->layout;
    const sskin_table *table = layout->table;
    const char *id = sskin_csv_unguard(sskin_cell(&table->row, layout->id));
    if (layout->skips_unnamed && sskin_text_is(id, "|none|nan"))
        return SSKIN_OK;
    if (sskin_take_check_size(samples->count + 1, layout->body_count) != SSKIN_OK)
        return SSKIN_FAIL(SSKIN_LIMIT, "%s: %s", table->source.name, sskin_last_error());

    double time;
    size_t owner = 0;
    SSKIN_TRY(read_time(samples, &time));
    if (samples->ids != NULL)
        SSKIN_TRY(find_owner(samples, id, &owner));
    for (size_t body = 0; body < layout->body_count; body++)
        SSKIN_TRY(sskin_read_pose(layout, body, samples->count, &samples->means[owner + body],
                                  &samples->votes));

    for (size_t column = 0; column < samples->watched; column++)
        if (layout->is_unread[column])
            watch_column(samples, column);

    SSKIN_TRY(sskin_grow(&samples->rows, samples->count, sizeof *samples->rows));
    samples->rows[samples->count] =
        (sskin_row){time, table->row.line, (uint32_t)samples->count, (uint32_t)owner};
    samples->count++;
    return SSKIN_OK;
}

/* A nominal rate may be a little off, and more so if the clock is uneven. */
static sskin_status check_frame_rate(const gathering *samples, const sskin_take *take) {
    const double on_grid = 0.02, uneven = 0.1;
    const sskin_layout *layout = samples->layout;
    sskin_clock clock;
    const sskin_status status =
        sskin_clock_read(sskin_take_time(take), sskin_take_frame_count(take), &clock);
    if (status != SSKIN_OK) /* times that no measure can use are still read */
        return status == SSKIN_INVALID ? SSKIN_OK : status;

    const double usual = 1 / (clock.usual * clock.grid.step);
    const double rates[] = {usual, 1 / clock.grid.step, samples->frame_rate};
    const double slack = clock.grid.filled ? on_grid : uneven;
    sskin_clock_release(&clock);

    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++)
        if (fabs(rates[i] / layout->frame_rate - 1) <= slack)
            return SSKIN_OK;
    return SSKIN_HEADER_FAIL(layout->table, layout->time,
                             "these times come at %.4g Hz, but frame_rate is %g; leave it out or, "
                             "if they count frames, call the column \"frame\"",
                             usual, layout->frame_rate);
}

static sskin_status check_whole(gathering *samples) {
    sskin_layout *layout = samples->layout;
    if (samples->count == 0)
        return SSKIN_HEADER_FAIL(layout->table, layout->id, "no row names a body");
    if (samples->votes > 0 && layout->up == SSKIN_UP_UNSET)
        return SSKIN_TABLE_FAIL_AT(layout->table, 0, SSKIN_NO_COLUMN, "%s",
                                   layout->y_is_up
                                       ? "the bodies move in Y and keep their Z, so Z seems to be "
                                         "the vertical axis; set up=z, or up=y if it is not"
                                       : "the bodies move in z and keep their y, so y seems to be "
                                         "the vertical axis; set up=y, or up=z if it is not");

    for (size_t column = 0; column < samples->watched; column++)
        if (layout->is_unread[column])
            SSKIN_TRY(check_unread(samples, column));

    if (layout->stated_frames > (double)samples->count)
        SSKIN_TRY(sskin_take_warn(layout->names,
                                  "the header states %.0f frames, but the file has %zu; it "
                                  "may be cut off",
                                  layout->stated_frames, samples->count));
    const size_t ids = sskin_take_body_count(samples->ids);
    if (!layout->id_is_doubtful || ids < samples->count || ids < 2)
        return SSKIN_OK;

    sskin_take_free(samples->ids);
    samples->ids = NULL;
    for (size_t i = 0; i < samples->count; i++)
        samples->rows[i].owner = 0;
    return sskin_take_warn(layout->names, "\"%.100s\" differs in every row, so it is no body's id",
                           sskin_cell(&layout->table->header, layout->id));
}

static void release(gathering *samples) {
    sskin_take_free(samples->ids);
    free(samples->rows);
}

sskin_status sskin_read_samples(sskin_layout *layout, sskin_take **take) {
    const bool has_id = layout->id != SSKIN_NO_COLUMN;
    const size_t watched = !has_id && layout->is_unread != NULL ? layout->table->header.count : 0;
    SSKIN_TEMPORARY(unread_column, unread, watched);
    SSKIN_TEMPORARY(sskin_mean_place, means, has_id ? SSKIN_MAX_BODIES : layout->body_count);
    SSKIN_RELEASED_BY(release) gathering samples = {layout, .unread = unread, watched, means};
    if (has_id)
        SSKIN_TRY(sskin_take_new(&(double){0}, 1, &samples.ids));

    while (sskin_table_next(layout->table))
        SSKIN_TRY(read_row(&samples));
    SSKIN_TRY(layout->table->status);
    SSKIN_TRY(check_whole(&samples));

    SSKIN_OWNED(sskin_take) made = NULL;
    SSKIN_TRY(sskin_arrange_rows(layout, samples.rows, samples.count, samples.ids, &made));
    if (layout->time != SSKIN_NO_COLUMN && layout->frame_rate > 0 &&
        sskin_take_frame_count(made) > 1)
        SSKIN_TRY(check_frame_rate(&samples, made));
    return SSKIN_GIVE(made, take);
}
