/* From rows in any order to a take. */
#include "core/clock.h"
#include "core/sort.h"
#include "io/forms/layout.h"

/* A take has room for every body at every time, so it may have far more samples than the file has
 * rows. These are allowed. */
enum { FREE_SAMPLES = 1000000, SAMPLES_PER_ROW = 20 };

typedef struct {
    const sskin_layout *layout;
    const sskin_row *rows; /* in order of time */
    size_t count;
    const sskin_take *ids;

    double *time; /* of each frame */
    size_t frames;
    size_t *latest; /* for each owner, its latest row plus 1 */
    size_t *order;  /* the owners by name */
    size_t *place;  /* for each owner, its body in the take */
} arrangement;

/* Where names part within a run of digits, the shorter run comes first: robot2, then robot10. */
static bool name_before(const void *left, const void *right, const void *ids) {
    const char *a = sskin_take_body_name(ids, *(const size_t *)left);
    const char *b = sskin_take_body_name(ids, *(const size_t *)right);
    for (; *a != '\0' && *a == *b; a++)
        b++;

    const size_t a_digits = strspn(a, "0123456789"), b_digits = strspn(b, "0123456789");
    return a_digits != b_digits ? a_digits < b_digits : strcmp(a, b) < 0;
}

static sskin_status comes_twice(const arrangement *all, sskin_row first, sskin_row second) {
    const sskin_layout *layout = all->layout;
    const bool by_frame = layout->time == SSKIN_NO_COLUMN;
    if (all->ids != NULL)
        sskin_set_error(" for \"%.100s\"", sskin_take_body_name(all->ids, first.owner));
    else
        sskin_set_error(", and there is no column \"particle\" to tell bodies apart");

    return SSKIN_TABLE_FAIL_AT(
        layout->table, second.line, by_frame ? layout->frame : layout->time,
        "the %s %.15g comes twice%s; it is also on line %zu", by_frame ? "frame" : "time",
        by_frame ? first.time * layout->frame_rate : first.time / layout->seconds,
        sskin_last_error(), first.line);
}

/* A take would be mostly empty if each body had times of its own, or if the tracker often gave the
 * bodies new names. In the first case most rows have a new time, and follow another body's row. */
static sskin_status find_frames(arrangement *all, size_t owners) {
    enum { ROWS_TO_TELL = 10 }; /* for each body */
    const sskin_row *rows = all->rows;
    size_t changes = 0;
    for (size_t i = 0; i < all->count; i++) {
        size_t *latest = &all->latest[rows[i].owner];
        if (*latest > 0 && rows[*latest - 1].time == rows[i].time)
            return comes_twice(all, rows[*latest - 1], rows[i]);

        *latest = i + 1;
        changes += i > 0 && rows[i].owner != rows[i - 1].owner;
        if (i == 0 || rows[i].time != rows[i - 1].time)
            all->time[all->frames++] = rows[i].time;
    }

    const size_t count = all->count, frames = all->frames;
    if (frames > count - count / 4 && changes > count / 2 && count >= ROWS_TO_TELL * owners)
        return SSKIN_TABLE_FAIL_AT(all->layout->table, 0, all->layout->time,
                                   "the bodies do not share their times (%zu rows have %zu "
                                   "times); give all rows of a frame one time, or keep only a "
                                   "column of frames and set frame_rate",
                                   count, frames);
    if ((double)frames * (double)owners > FREE_SAMPLES + SAMPLES_PER_ROW * (double)count)
        return SSKIN_FAIL(SSKIN_LIMIT,
                          "%s: the tracks are fragmented: %zu frames of %zu bodies, each seen in "
                          "about %zu; link them again so that each body keeps its name (in "
                          "trackpy, with more memory or search_range)",
                          all->layout->table->source.name, frames, owners, count / owners);
    return sskin_take_check_size(frames, owners);
}

/* Adds the body that one of the layout's bodies holds, or else one for each id. */
static sskin_status add_bodies(const arrangement *all, size_t index, size_t owners,
                               sskin_take *take) {
    sskin_body_columns *from = &all->layout->bodies[index];
    const bool has_flags = from->column[FIELD_INACTIVE] != SSKIN_NO_COLUMN;
    for (size_t i = 0; i < owners; i++) {
        const char *name = all->ids != NULL ? sskin_take_body_name(all->ids, all->order[i])
                                            : sskin_take_body_name(all->layout->names, index);
        all->place[all->order[i]] = index + i;
        SSKIN_TRY(sskin_progress((double)(index + i) / (double)(owners * all->layout->body_count)));
        SSKIN_TRY(sskin_take_add_blank(take, name, has_flags, from->width == TAKE_FIELDS,
                                       &(sskin_body *){NULL}));
    }

    sskin_body *bodies = sskin_take_bodies(take);
    for (size_t i = 0, frame = 0; i < all->count; i++) {
        frame += i > 0 && all->rows[i].time != all->rows[i - 1].time;
        for (size_t field = 0; field < from->width; field++) {
            double *to = sskin_sample_of(&bodies[all->place[all->rows[i].owner]], field, frame);
            if (to != NULL)
                *to = from->samples[all->rows[i].index * from->width + field];
        }
    }

    free(from->samples);
    from->samples = NULL;
    return SSKIN_OK;
}

sskin_status sskin_arrange_rows(const sskin_layout *layout, sskin_row *rows, size_t count,
                                const sskin_take *ids, sskin_take **take) {
    const size_t owners = ids != NULL ? sskin_take_body_count(ids) : 1;
    SSKIN_TEMPORARY(size_t, lists, 3 * owners);
    SSKIN_TEMPORARY(double, time, count);
    arrangement all = {
        layout, rows, count, ids, time, 0, lists, lists + owners, lists + 2 * owners};

    SSKIN_TRY(sskin_sort(rows, count, sizeof *rows, sskin_double_before, NULL));
    SSKIN_TRY(find_frames(&all, owners));
    const double rates[] = {layout->rates[0] != 0 ? layout->rates[0] : layout->frame_rate,
                            layout->rates[1]};
    if (layout->time != SSKIN_NO_COLUMN)
        SSKIN_TRY(sskin_grid_restore(all.time, all.frames, layout->seconds, rates));
    SSKIN_TRY(sskin_take_new(all.time, all.frames, take));

    for (size_t i = 0; i < owners; i++)
        all.order[i] = i;
    SSKIN_TRY(sskin_sort(all.order, owners, sizeof *all.order, name_before, all.ids));
    for (size_t i = 0; i < layout->body_count; i++)
        SSKIN_TRY(add_bodies(&all, i, owners, *take));

    for (size_t i = 0; sskin_take_warning(layout->names, i) != NULL; i++)
        SSKIN_TRY(sskin_take_add_warning(*take, sskin_take_warning(layout->names, i)));
    return SSKIN_OK;
}
