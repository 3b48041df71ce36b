/* Which column of a file holds what. Each form fills a layout from the head of its file, and one
 * piece of code then reads the rows of all. */
#ifndef SSKIN_IO_LAYOUT_H
#define SSKIN_IO_LAYOUT_H

#include "io/forms/names.h"
#include "table/read/table.h"
#include "take/take.h"

#include <sskin/io.h>

typedef struct {
    size_t column[BODY_FIELDS]; /* SSKIN_NO_COLUMN where absent */
    double factor[BODY_FIELDS]; /* to SI */
    size_t last_marker;         /* the end of a chain through `marker_before` */
    double *samples;            /* the first `width` fields, from each row read so far */
    size_t width;
} sskin_body_columns;

typedef struct {
    sskin_table *table;       /* which it does not own */
    sskin_cells above;        /* the row before the current one, while the form is sought */
    sskin_cells words;        /* the latest row that may be a header */
    double frame_rate, scale; /* the user's, or 0 */
    int up;

    /* With an id, each row is of one body, and a single one of these gathers them all. */
    size_t time, frame, id; /* columns, or SSKIN_NO_COLUMN */
    sskin_body_columns *bodies;
    size_t body_count;
    sskin_take *names; /* holds only the names of those bodies, and the warnings */
    double seconds;    /* in the unit of time */

    /* What a form may know besides. */
    double rates[2];        /* frame rates that the times may follow (Hz), or 0 */
    double metres, radians; /* in the units of all lengths and angles, or 0 */
    double stated_frames;   /* or 0 */
    char rotation[8]; /* of RX to RZ with no RW: "vector", or an order of angles such as "xyz" */
    size_t *marker_before; /* by column. A body is lost where all its markers are blank. */
    bool *is_unread;       /* by column, in a plain table that the user has not described */
    bool y_is_up, needs_scale, needs_angle_unit, id_is_doubtful, skips_unnamed;
} sskin_layout;

/* Frees all that the layout holds. */
void sskin_layout_release(sskin_layout *layout);

/* Gives a field of the named body, which may be new, its column; or fails if it has one. */
sskin_status sskin_layout_assign(sskin_layout *layout, sskin_span name, sskin_field field,
                                 size_t column);

/* Checks that each body has the columns that go together. */
sskin_status sskin_layout_check(const sskin_layout *layout);

/* Checks them likewise, and finds their units. */
sskin_status sskin_layout_finish(sskin_layout *layout);

/* The user's `columns`: a name for every column, or a name for each of some headers. */
typedef struct {
    sskin_cells names, headers;
} sskin_given_columns;

/* find.c. Reads down to the data, and fills the layout: from the given names, if there are any. */
sskin_status sskin_find_layout(sskin_layout *layout, const sskin_given_columns *given);

/* Reads the first rows. True if they show a form, or numbers that are not our own results. */
bool sskin_find_recording(sskin_layout *layout);

#define VICON_OTHER_SECTIONS "devices|joints|model outputs"

/* The forms. Each `is` tells if the current row shows the form. Each `head` then reads down to the
 * data, and fills the layout. */
bool sskin_is_motive(const sskin_layout *layout);
bool sskin_is_vicon(const sskin_layout *layout);
bool sskin_is_trackmate(const sskin_layout *layout);
bool sskin_is_plain(const sskin_layout *layout);
sskin_status sskin_motive_head(sskin_layout *layout);
sskin_status sskin_vicon_head(sskin_layout *layout);
sskin_status sskin_trackmate_head(sskin_layout *layout);
sskin_status sskin_plain_head(sskin_layout *layout);

/* Fills the layout from the labels in the table's header. */
sskin_status sskin_plain_columns(sskin_layout *layout);

/* Appends to this thread's message how to give `columns`, and the file's headers. Returns
 * SSKIN_FORMAT. */
sskin_status sskin_advise_columns(const sskin_cells *headers);

/* A file does not say which axis is up, but bodies on a floor keep their height. So each sample
 * votes, by where it lies from its body's mean place. A body lifted for a while is outvoted. */
typedef struct {
    double across, height; /* m */
    double samples;
} sskin_mean_place;

/* pose.c. Reads the current row into sample `index` of a body. Adds its vote. */
sskin_status sskin_read_pose(const sskin_layout *layout, size_t body, size_t index,
                             sskin_mean_place *mean, int64_t *votes);

/* What is known of a row besides its samples, which the layout's bodies hold. */
typedef struct {
    double time; /* first, since rows are sorted by it */
    size_t line;
    uint32_t index; /* in the order of the file */
    uint32_t owner; /* among the ids, or 0 if there are none */
} sskin_row;

/* arrange.c. Makes a take of rows in any order, and frees their samples on the way. `ids` is NULL,
 * or holds the names of the owners. */
sskin_status sskin_arrange_rows(const sskin_layout *layout, sskin_row *rows, size_t count,
                                const sskin_take *ids, sskin_take **take);

/* samples.c. Reads all the rows into a new take. */
sskin_status sskin_read_samples(sskin_layout *layout, sskin_take **take);

/* Where a body of a take keeps one of its TAKE_FIELDS, or NULL if it does not have that. */
static inline double *sskin_sample_of(const sskin_body *body, size_t field, size_t frame) {
    switch (field) {
    case FIELD_X: return &body->xy[2 * frame];
    case FIELD_Y: return &body->xy[2 * frame + 1];
    case FIELD_HEADING: return &body->heading[frame];
    case FIELD_INACTIVE: return body->inactive ? &body->inactive[frame] : NULL;
    default: return body->joints ? &body->joints[2 * frame + (field == FIELD_JOINT2)] : NULL;
    }
}

#endif
