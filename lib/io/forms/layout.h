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
    sskin_body rows;            /* a sample from each row read so far */
} sskin_body_columns;

typedef struct {
    sskin_table *table;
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

/* Closes the table, and frees all that the layout holds. */
void sskin_layout_release(sskin_layout *layout);

/* sskin_take_lookup, for a span. */
size_t sskin_layout_find(const sskin_layout *layout, sskin_span name, bool *exact);

/* Gives a field of the named body, which may be new, its column; or fails if it has one. */
sskin_status sskin_layout_assign(sskin_layout *layout, sskin_span name, sskin_field field,
                                 size_t column);

/* Checks that each body has the columns that go together. */
sskin_status sskin_layout_check(const sskin_layout *layout);

/* Finds the units. */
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

#endif
