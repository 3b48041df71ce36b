/* Which column of a file holds what. Each form fills a layout from the head of its file, and one
 * piece of code then reads the rows of all. */
#ifndef SSKIN_IO_LAYOUT_H
#define SSKIN_IO_LAYOUT_H

#include "io/forms/names.h"
#include "table/read/table.h"
#include "take/handle.h"

#include <sskin/io.h>

typedef struct {
    size_t column[BODY_FIELDS]; /* SSKIN_NO_COLUMN where absent */
    double factor[BODY_FIELDS]; /* to SI */
    size_t last_marker;         /* the end of a chain through `marker_before` */
} sskin_body_columns;

typedef struct {
    sskin_table *table;
    sskin_cells above[2]; /* the two rows before the one that showed the form, the nearer first */
    double frame_rate, scale; /* the user's, or 0 */
    int up;

    /* With an id, each row is of one body, and `take` has a single one that gathers them all. */
    size_t time, frame, id; /* columns, or SSKIN_NO_COLUMN */
    sskin_take *take;
    sskin_body_columns *bodies; /* as in `take` */
    double seconds;             /* in the unit of time */

    /* What a form may know besides. */
    double rates[2];        /* frame rates that the times may follow (Hz), or 0 */
    double metres, radians; /* in the units of all lengths and angles, or 0 */
    double stated_frames;   /* or 0 */
    char rotation[8]; /* of RX to RZ with no RW: "vector", or an order of angles such as "xyz" */
    size_t *marker_before; /* by column. A body is lost where all its markers are blank. */
    bool y_is_up, needs_scale, id_is_doubtful, skips_unnamed;
} sskin_layout;

/* sskin_take_lookup, for a span. */
size_t sskin_layout_find(const sskin_layout *layout, sskin_span name, bool *exact);

/* Gives a field of the named body, which may be new, its column; or fails if it has one. */
sskin_status sskin_layout_assign(sskin_layout *layout, sskin_span name, sskin_field field,
                                 size_t column);

/* Checks that each body has the columns that go together. */
sskin_status sskin_layout_check(const sskin_layout *layout);

/* Finds the units, and gives the bodies their arrays. */
sskin_status sskin_layout_finish(sskin_layout *layout);

/* find.c. Reads down to the data, and fills the layout: from `columns`, if there are any. */
sskin_status sskin_find_layout(sskin_layout *layout, const sskin_cells *columns);

/* Reads the first rows. True if they show a form, or numbers with no header. */
bool sskin_find_recording(sskin_layout *layout);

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

/* Appends to this thread's message a `columns` that may suit the file, from its header or, if it
 * has none, for `width` columns. Returns SSKIN_FORMAT. */
sskin_status sskin_suggest_columns(const sskin_layout *layout, size_t width);

#endif
