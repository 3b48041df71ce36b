/* From rows of data in any order, read as a layout describes them, to a take. */
#include "core/clock.h"
#include "core/number.h"
#include "core/sort.h"
#include "io/forms/layout.h"
#include "table/csv_text.h"

/* A take has room for every body at every time, so it may have far more samples than the file has
 * rows. These are allowed. */
enum { FREE_SAMPLES = 1000000, SAMPLES_PER_ROW = 20 };

/* What is known of a row besides its samples, which the layout's bodies hold. */
typedef struct {
    double time; /* first, since rows are sorted by it */
    size_t line;
    uint32_t index; /* in the order of the file */
    uint32_t owner; /* among the ids, or 0 if there are none */
} row_facts;

typedef struct {
    row_facts *rows; /* first, so that sskin_free_at frees them */
    sskin_layout *layout;
    size_t count;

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

static sskin_status find_owner(const sskin_layout *layout, const char *name, size_t *body) {
    /* pandas writes particle 3 as 3.0 once the column has held a NaN, and NumPy as 3.000e+00. */
    double number;
    char whole[SSKIN_NUMBER_SIZE];
    if (strpbrk(name, ".,") && sskin_cell_is_number(name, &number) && number == rint(number)) {
        sskin_number_format(number + 0.0, whole);
        name = whole;
    }

    bool exact;
    *body = sskin_take_lookup(layout->ids, name, strlen(name), &exact);
    if (exact)
        return SSKIN_OK;
    if (*name == '\0' || sskin_text_is(name, "nan") || !sskin_is_utf8(name))
        return SSKIN_TABLE_FAIL(layout->table, layout->id, "the row names no body");
    if (*body != SIZE_MAX)
        return SSKIN_TABLE_FAIL(
            layout->table, layout->id,
            "\"%.100s\" may or may not be \"%.100s\"; spell them alike, or apart", name,
            sskin_take_body_name(layout->ids, *body));

    *body = sskin_take_body_count(layout->ids);
    return sskin_take_add_blank(layout->ids, name, false, false, &(sskin_body *){NULL});
}

/* An id is a word or a whole number in every row. A column that is not stops being watched. */
static void watch_column(const gathering *samples, size_t column) {
    const sskin_layout *layout = samples->layout;
    const char *cell = sskin_cell(&layout->table->row, column);
    double number = 0;
    const bool is_word = !sskin_cell_is_number(cell, &number);
    sskin_unread *own = &layout->unread[column];
    own->may_be_id =
        is_word ? !sskin_text_is(cell, "|true|false|yes|no|nan") : number == rint(number);

    uint32_t hash = 0;
    for (; *cell != '\0'; cell++)
        hash = 31 * hash + (unsigned char)*cell;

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
    const sskin_unread *own = &layout->unread[column];
    const size_t values = (size_t)__builtin_popcountll(own->values);
    if (values < 2 || values > FEW_VALUES || 2 * values > samples->count)
        return SSKIN_OK;

    const bool leaps =
        own->steps[0] == 0 || own->path[1] * own->steps[0] > LEAP * own->path[0] * own->steps[1];
    if (!leaps && !(own->has_words && layout->body_count == 1))
        return SSKIN_OK;

    sskin_set_error("this column may tell which body each row is of, or may be one to skip; the "
                    "name for an id is particle");
    sskin_table_blame(layout->table, 0, column);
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
    if (layout->ids != NULL)
        SSKIN_TRY(find_owner(layout, id, &owner));
    for (size_t body = 0; body < layout->body_count; body++)
        SSKIN_TRY(sskin_read_pose(layout, body, samples->count, &samples->means[owner + body],
                                  &samples->votes));

    for (size_t column = 0; column < layout->watched; column++)
        if (layout->unread[column].may_be_id)
            watch_column(samples, column);

    SSKIN_TRY(sskin_grow(&samples->rows, samples->count, sizeof *samples->rows));
    samples->rows[samples->count] =
        (row_facts){time, table->row.line, (uint32_t)samples->count, (uint32_t)owner};
    samples->count++;
    return SSKIN_OK;
}

/* A nominal rate may be a little off, and more so if the clock is uneven. */
static sskin_status check_frame_rate(const gathering *samples, const sskin_take *take) {
    const double on_grid = 0.02, uneven = 0.1;
    const sskin_layout *layout = samples->layout;
    SSKIN_RELEASED_BY(sskin_clock_release) sskin_clock clock;
    const sskin_status status =
        sskin_clock_read(sskin_take_time(take), sskin_take_frame_count(take), &clock);
    if (status != SSKIN_OK) /* times that no measure can use are still read */
        return status == SSKIN_INVALID ? SSKIN_OK : status;

    const double usual = 1 / (clock.usual * clock.grid.step);
    const double rates[] = {usual, 1 / clock.grid.step, samples->frame_rate};
    const double slack = clock.grid.filled ? on_grid : uneven;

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

    const char taken = layout->y_is_up ? 'y' : 'z', other = layout->y_is_up ? 'z' : 'y';
    if (samples->votes > 0 && layout->up == SSKIN_UP_UNSET)
        return SSKIN_TABLE_FAIL_AT(layout->table, 0, SSKIN_NO_COLUMN,
                                   "the bodies move in %c and keep their %c, which seems to be the "
                                   "vertical axis; set up=%c, or up=%c if it is not",
                                   taken, other, other, taken);

    for (size_t column = 0; column < layout->watched; column++)
        if (layout->unread[column].may_be_id)
            SSKIN_TRY(check_unread(samples, column));

    if (layout->stated_frames > (double)samples->count)
        SSKIN_TRY(sskin_take_warn(layout->names,
                                  "the header states %.0f frames, but the file has %zu; it "
                                  "may be cut off",
                                  layout->stated_frames, samples->count));
    const size_t ids = sskin_take_body_count(layout->ids);
    if (!layout->id_is_doubtful || ids < samples->count || ids < 2)
        return SSKIN_OK;

    sskin_take_free(layout->ids);
    layout->ids = NULL;
    for (size_t i = 0; i < samples->count; i++)
        samples->rows[i].owner = 0;
    return sskin_take_warn(layout->names, "\"%.100s\" differs in every row, so it is no body's id",
                           sskin_cell(&layout->table->header, layout->id));
}

/* Where names part within a run of digits, the shorter run comes first: robot2, then robot10. */
static bool name_before(const void *left, const void *right, const void *ids) {
    const char *a = sskin_take_body_name(ids, *(const size_t *)left);
    const char *b = sskin_take_body_name(ids, *(const size_t *)right);
    for (; *a != '\0' && *a == *b; a++)
        b++;

    const size_t a_digits = strspn(a, "0123456789"), b_digits = strspn(b, "0123456789");
    return a_digits != b_digits ? a_digits < b_digits : strcmp(a, b) < 0;
}

static sskin_status comes_twice(const sskin_layout *layout, row_facts first, row_facts second) {
    const bool by_frame = layout->time == SSKIN_NO_COLUMN;
    if (layout->ids != NULL)
        sskin_set_error(" for \"%.100s\"", sskin_take_body_name(layout->ids, first.owner));
    else
        sskin_set_error(", and there is no column \"particle\" to tell bodies apart");

    return SSKIN_TABLE_FAIL_AT(
        layout->table, second.line, by_frame ? layout->frame : layout->time,
        "the %s %.15g comes twice%s; it is also on line %zu", by_frame ? "frame" : "time",
        by_frame ? first.time * layout->frame_rate : first.time / layout->seconds,
        sskin_last_error(), first.line);
}

/* Makes a take with no bodies yet from rows in order of time.
 *
 * It would be mostly empty if each body had times of its own, or if the tracker often gave the
 * bodies new names. In the first case most rows have a new time, and follow another body's row. */
static sskin_status find_frames(const gathering *all, size_t owners, sskin_take **take) {
    enum { ROWS_TO_TELL = 10 }; /* for each body */
    const sskin_layout *layout = all->layout;
    const row_facts *rows = all->rows;
    const size_t count = all->count;
    SSKIN_TEMPORARY(size_t, latest_rows, owners); /* plus 1 */
    SSKIN_TEMPORARY(double, time, count);
    size_t frames = 0, changes = 0;

    for (size_t i = 0; i < count; i++) {
        size_t *latest = &latest_rows[rows[i].owner];
        if (*latest > 0 && rows[*latest - 1].time == rows[i].time)
            return comes_twice(layout, rows[*latest - 1], rows[i]);

        *latest = i + 1;
        changes += i > 0 && rows[i].owner != rows[i - 1].owner;
        if (i == 0 || rows[i].time != rows[i - 1].time)
            time[frames++] = rows[i].time;
    }

    if (frames > count - count / 4 && changes > count / 2 && count >= ROWS_TO_TELL * owners)
        return SSKIN_TABLE_FAIL_AT(layout->table, 0, layout->time,
                                   "the bodies do not share their times (%zu rows have %zu "
                                   "times); give all rows of a frame one time, or keep only a "
                                   "column of frames and set frame_rate",
                                   count, frames);
    if ((double)frames * (double)owners > FREE_SAMPLES + SAMPLES_PER_ROW * (double)count)
        return SSKIN_FAIL(SSKIN_LIMIT,
                          "%s: the tracks are fragmented: %zu frames of %zu bodies, each seen in "
                          "about %zu; link them again so that each body keeps its name (in "
                          "trackpy, with more memory or search_range)",
                          layout->table->source.name, frames, owners, count / owners);
    SSKIN_TRY(sskin_take_check_size(frames, owners));

    const double rates[] = {layout->rates[0] != 0 ? layout->rates[0] : layout->frame_rate,
                            layout->rates[1]};
    if (layout->time != SSKIN_NO_COLUMN)
        SSKIN_TRY(sskin_grid_restore(time, frames, layout->seconds, rates));
    return sskin_take_new(time, frames, take);
}

/* Adds the body that one of the layout's bodies holds, or else one for each id, in order of name.
 */
static sskin_status add_bodies(const gathering *all, size_t index, size_t owners,
                               sskin_take *take) {
    const sskin_layout *layout = all->layout;
    sskin_body_columns *from = &layout->bodies[index];
    SSKIN_TEMPORARY(size_t, order, 2 * owners);
    size_t *place = order + owners; /* of each owner, in the take */
    for (size_t i = 0; i < owners; i++)
        order[i] = i;
    SSKIN_TRY(sskin_sort(order, owners, sizeof *order, name_before, layout->ids));

    for (size_t i = 0; i < owners; i++) {
        const char *name = layout->ids != NULL ? sskin_take_body_name(layout->ids, order[i])
                                               : sskin_take_body_name(layout->names, index);
        place[order[i]] = index + i;
        SSKIN_TRY(sskin_progress((double)(index + i) / (double)(owners * layout->body_count)));
        SSKIN_TRY(sskin_take_add_blank(take, name, from->column[FIELD_INACTIVE] != SSKIN_NO_COLUMN,
                                       from->width == TAKE_FIELDS, &(sskin_body *){NULL}));
    }

    const sskin_body *bodies = sskin_take_bodies(take);
    for (size_t i = 0, frame = 0; i < all->count; i++) {
        frame += i > 0 && all->rows[i].time != all->rows[i - 1].time;
        for (size_t field = 0; field < from->width; field++) {
            double *to = sskin_sample_of(&bodies[place[all->rows[i].owner]], field, frame);
            if (to != NULL)
                *to = from->samples[all->rows[i].index * from->width + field];
        }
    }

    free(from->samples);
    from->samples = NULL;
    return SSKIN_OK;
}

sskin_status sskin_read_samples(sskin_layout *layout, sskin_take **take) {
    const bool has_id = layout->id != SSKIN_NO_COLUMN;
    SSKIN_TEMPORARY(sskin_mean_place, means, has_id ? SSKIN_MAX_BODIES : layout->body_count);
    SSKIN_RELEASED_BY(sskin_free_at)
    gathering samples = {.layout = layout, .means = means};
    if (has_id)
        SSKIN_TRY(sskin_take_new(&(double){0}, 1, &layout->ids));

    while (sskin_table_next(layout->table))
        SSKIN_TRY(read_row(&samples));
    SSKIN_TRY(layout->table->status);
    SSKIN_TRY(check_whole(&samples));

    SSKIN_OWNED(sskin_take) made = NULL;
    const size_t owners = layout->ids != NULL ? sskin_take_body_count(layout->ids) : 1;
    SSKIN_TRY(
        sskin_sort(samples.rows, samples.count, sizeof(row_facts), sskin_double_before, NULL));
    SSKIN_TRY(find_frames(&samples, owners, &made));
    for (size_t i = 0; i < layout->body_count; i++)
        SSKIN_TRY(add_bodies(&samples, i, owners, made));

    sskin_columns_copy_warnings(sskin_take_notes(made), sskin_take_notes(layout->names));
    SSKIN_TRY(sskin_columns_status(sskin_take_notes(made)));
    if (layout->time != SSKIN_NO_COLUMN && layout->frame_rate > 0 &&
        sskin_take_frame_count(made) > 1)
        SSKIN_TRY(check_frame_rate(&samples, made));
    return SSKIN_GIVE(made, take);
}
