#include "io/samples.h"

#include "core/number.h"
#include "core/resize.h"
#include "table/csv_text.h"
#include "take/arrange.h"

#include <math.h>

typedef struct {
    sskin_layout *layout;
    sskin_take_rows list; /* its rows are the layout's take */
    size_t *lines, room;  /* of each row, and for how many */
    size_t *latest;       /* for each owner, its latest row in order of time, plus 1 */

    sskin_mean_place *means;        /* for each body */
    int64_t votes;                  /* that the wrong axis is taken to be up */
    double first_frame, frame_rate; /* where a file has both frames and times */
} gathering;

static sskin_status read_time(gathering *samples, double *time) {
    const sskin_layout *layout = samples->layout;
    sskin_table *table = layout->table;
    const size_t column = layout->time != SSKIN_NO_COLUMN ? layout->time : layout->frame;
    *time = (double)layout->take->frames;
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
        if (layout->take->frames == 0)
            samples->first_frame = frame;
        else if (*time != layout->take->time[0])
            samples->frame_rate = (frame - samples->first_frame) / (*time - layout->take->time[0]);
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
    *body = sskin_take_lookup(samples->list.names, name, &exact);
    if (exact)
        return SSKIN_OK;
    if (*name == '\0' || sskin_text_is(name, "nan") || !sskin_is_utf8(name))
        return SSKIN_TABLE_FAIL(layout->table, layout->id, "the row names no body");
    if (*body != SIZE_MAX)
        return SSKIN_TABLE_FAIL(
            layout->table, layout->id,
            "\"%.100s\" may or may not be \"%.100s\"; spell them alike, or apart", name,
            samples->list.names->bodies[*body].name);

    sskin_body *added;
    *body = samples->list.names->body_count;
    return sskin_take_add_blank(samples->list.names, name, false, false, &added);
}

static sskin_status read_row(gathering *samples) {
    const sskin_layout *layout = samples->layout;
    const sskin_table *table = layout->table;
    sskin_take *take = layout->take;
    const char *id = sskin_csv_unguard(sskin_cell(&table->row, layout->id));
    if (layout->skips_unnamed && sskin_text_is(id, "|none|nan"))
        return SSKIN_OK;

    if (samples->lines == NULL || take->frames == samples->room) {
        bool failed = false;
        if (sskin_take_check_size(take->frames + 1, take->body_count) != SSKIN_OK)
            return SSKIN_FAIL(SSKIN_LIMIT, "%s: %s", table->source.name, sskin_last_error());
        samples->room = (size_t)fmin(2 * (double)take->frames + 16,
                                     SSKIN_MAX_SAMPLES / (double)take->body_count);
        samples->lines = sskin_resize(samples->lines, samples->room * sizeof(size_t), &failed);
        SSKIN_TRY(failed ? SSKIN_OUT_OF_MEMORY()
                         : sskin_rows_reserve(&samples->list, samples->room));
    }

    size_t owner = 0;
    SSKIN_TRY(read_time(samples, &take->time[take->frames]));
    if (layout->id != SSKIN_NO_COLUMN) {
        SSKIN_TRY(find_owner(samples, id, &owner));
        samples->list.owner[take->frames] = (uint32_t)owner;
    }
    samples->lines[take->frames++] = table->row.line;

    for (size_t body = 0; body < take->body_count; body++)
        SSKIN_TRY(sskin_read_pose(layout, body, &samples->means[owner + body], &samples->votes));
    return SSKIN_OK;
}

static sskin_status comes_twice(const gathering *samples, size_t first, size_t second) {
    const sskin_layout *layout = samples->layout;
    const sskin_take_rows *list = &samples->list;
    const bool by_frame = layout->time == SSKIN_NO_COLUMN;
    const double time = list->rows->time[first];

    if (list->names != NULL)
        sskin_set_error(" for \"%.100s\"", list->names->bodies[list->owner[first]].name);
    else
        sskin_set_error(", and there is no column \"particle\" to tell bodies apart");
    return SSKIN_TABLE_FAIL_AT(
        layout->table, samples->lines[second], by_frame ? layout->frame : layout->time,
        "the %s %.15g comes twice%s; it is also on line %zu", by_frame ? "frame" : "time",
        by_frame ? time * layout->frame_rate : time / layout->seconds, sskin_last_error(),
        samples->lines[first]);
}

/* A take has room for every body at every time. It would be mostly empty if each body had times of
 * its own, or if the tracker often gave the bodies new names. */
static sskin_status count_frames(const gathering *samples, size_t *frames) {
    const sskin_take_rows *list = &samples->list;
    const size_t rows = list->rows->frames, bodies = list->names ? list->names->body_count : 1;
    const double *time = list->rows->time;
    size_t changes = 0; /* of owner, from row to row */

    for (size_t i = 0, last_owner = 0; i < rows; i++) {
        const size_t row = sskin_rows_at(list, i), owner = list->names ? list->owner[row] : 0;
        const size_t before = samples->latest[owner];
        if (before > 0 && time[before - 1] == time[row])
            return comes_twice(samples, before - 1, row);

        samples->latest[owner] = row + 1;
        *frames += i == 0 || time[row] != time[sskin_rows_at(list, i - 1)];
        changes += owner != last_owner;
        last_owner = owner;
    }

    if (*frames > rows - rows / 4 && changes > rows / 2 && rows >= 10 * bodies)
        return SSKIN_TABLE_FAIL_AT(samples->layout->table, 0, samples->layout->time,
                                   "the bodies do not share their times (%zu rows have %zu "
                                   "times); give all rows of a frame one time, or keep only a "
                                   "column of frames and set frame_rate",
                                   rows, *frames);
    if ((double)*frames * (double)bodies > 1e6 + 20 * (double)rows)
        return SSKIN_FAIL(SSKIN_LIMIT,
                          "%s: the tracks are fragmented: %zu frames of %zu bodies, each seen in "
                          "about %zu; link them again so that each body keeps its name (in "
                          "trackpy, with more memory or search_range)",
                          samples->layout->table->source.name, *frames, bodies, rows / bodies);
    return SSKIN_OK;
}

/* A nominal rate may be a little off, and more so if the clock is uneven. */
static sskin_status check_frame_rate(const gathering *samples) {
    const sskin_layout *layout = samples->layout;
    const sskin_clock *clock;
    const sskin_status status = sskin_take_clock(layout->take, &clock);
    if (status != SSKIN_OK) /* times that no measure can use are still read */
        return status == SSKIN_INVALID ? SSKIN_OK : status;

    const double usual = 1 / (clock->usual * clock->grid.step);
    const double rates[] = {usual, 1 / clock->grid.step, samples->frame_rate};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++)
        if (fabs(rates[i] / layout->frame_rate - 1) <= (clock->grid.filled ? 0.02 : 0.1))
            return SSKIN_OK;
    return SSKIN_HEADER_FAIL(layout->table, layout->time,
                             "these times come at %.4g Hz, but frame_rate is %g; leave it out or, "
                             "if they count frames, call the column \"frame\"",
                             usual, layout->frame_rate);
}

static sskin_status check_whole(gathering *samples) {
    sskin_layout *layout = samples->layout;
    sskin_take *take = layout->take;
    if (take->frames == 0)
        return SSKIN_HEADER_FAIL(layout->table, layout->id, "no row names a body");
    if (samples->votes > 0 && layout->up == SSKIN_UP_UNSET)
        return SSKIN_TABLE_FAIL_AT(layout->table, 0, SSKIN_NO_COLUMN, "%s",
                                   layout->y_is_up
                                       ? "the bodies move in Y and keep their Z, so Z seems to be "
                                         "the vertical axis; set up=z, or up=y if it is not"
                                       : "the bodies move in z and keep their y, so y seems to be "
                                         "the vertical axis; set up=y, or up=z if it is not");

    if (layout->stated_frames > (double)take->frames)
        SSKIN_TRY(sskin_take_warn(take,
                                  "the header states %.0f frames, but the file has %zu; it "
                                  "may be cut off",
                                  layout->stated_frames, take->frames));
    const size_t ids = samples->list.names != NULL ? samples->list.names->body_count : 0;
    if (!layout->id_is_doubtful || ids < take->frames || ids < 2)
        return SSKIN_OK;

    const char *label = sskin_cell(&layout->table->header, layout->id);
    sskin_take_free(samples->list.names);
    samples->list.names = NULL;
    return sskin_take_warn(take, "\"%.100s\" differs in every row, so it is no body's id", label);
}

static sskin_status read_all(gathering *samples) {
    sskin_layout *layout = samples->layout;
    for (bool more;;) {
        SSKIN_TRY(sskin_table_next(layout->table, &more));
        if (!more)
            break;
        SSKIN_TRY(read_row(samples));
    }

    SSKIN_TRY(check_whole(samples));
    SSKIN_TRY(sskin_rows_sort(&samples->list));
    size_t frames = 0;
    SSKIN_TRY(count_frames(samples, &frames));
    SSKIN_TRY(sskin_rows_arrange(&samples->list, frames));
    sskin_take *take = layout->take = samples->list.rows;
    if (layout->time == SSKIN_NO_COLUMN)
        return SSKIN_OK;

    if (layout->rates[0] == 0)
        layout->rates[0] = layout->frame_rate;
    SSKIN_TRY(sskin_grid_restore(take->time, take->frames, layout->seconds, layout->rates));
    return layout->frame_rate > 0 && take->frames > 1 ? check_frame_rate(samples) : SSKIN_OK;
}

sskin_status sskin_read_samples(sskin_layout *layout) {
    const bool has_id = layout->id != SSKIN_NO_COLUMN;
    const size_t bodies = has_id ? SSKIN_MAX_BODIES : layout->take->body_count;
    gathering samples = {
        .layout = layout,
        .list = {.rows = layout->take, .names = has_id ? calloc(1, sizeof(sskin_take)) : NULL},
        .latest = calloc(bodies, sizeof(size_t)),
        .means = calloc(bodies, sizeof(sskin_mean_place)),
    };

    const bool has_room = samples.latest && samples.means && (samples.list.names || !has_id);
    const sskin_status status = has_room ? read_all(&samples) : SSKIN_OUT_OF_MEMORY();
    sskin_take_free(samples.list.names);
    free(samples.list.order);
    free(samples.list.owner);
    free(samples.lines);
    free(samples.latest);
    free(samples.means);
    return status;
}
