/* Which column of a file holds what. Each form fills a layout from the head of its file, and one
 * piece of code then reads the rows of all. */
#ifndef SSKIN_IO_LAYOUT_H
#define SSKIN_IO_LAYOUT_H

#include "table/read/table.h"
#include "take/take.h"

#include <sskin/io.h>

// clang-format off
typedef enum {
    FIELD_X, FIELD_Y, FIELD_HEADING, FIELD_INACTIVE, FIELD_JOINT1, FIELD_JOINT2, /* as in a take */
    FIELD_Z, FIELD_RX, FIELD_RY, FIELD_RZ, FIELD_RW,    /* the rest of a pose in space */
    FIELD_TIME, FIELD_FRAME, FIELD_ID, FIELD_NONE       /* of a whole row */
} sskin_field;
// clang-format on

enum { TAKE_FIELDS = FIELD_Z, BODY_FIELDS = FIELD_TIME };

/* How a label names its body: as in x, ring_x or x3, and x_ring. */
typedef enum { NAMING_BARE, NAMING_USUAL, NAMING_TRAILING } sskin_naming;

/* Past this rank, a label only looks like an id. */
enum { LAST_SURE_ID = 18 };

typedef struct {
    sskin_field field;
    int rank; /* 1 for our own name of the field; of two columns, the lower rank is read */
    sskin_naming naming;
    sskin_span body;
} sskin_meaning;

#define QUATERNIONS "q|quat|quaternion|orientation|rotation|rot"

/* True if a label ends in the word `last`, and has `before` ahead of that unless it is NULL. */
bool sskin_has_ending(const sskin_cells *labels, const char *last, const char *before);

/* `quaternions`: a label such as orientation.w shows that orientation.x is no position. */
sskin_meaning sskin_meaning_of(const sskin_cells *labels, size_t column, bool quaternions);

/* The fields that the labels have, as bits. */
unsigned sskin_fields_of(const sskin_cells *labels);

enum { HAS_X = 1 << FIELD_X, HAS_Y = 1 << FIELD_Y, HAS_CLOCK = 1 << FIELD_TIME | 1 << FIELD_FRAME };

/* Our own name of a field. */
sskin_span sskin_field_name(sskin_field field);

/* True if a label that was not read may hold an id, a heading or a flag all the same. */
bool sskin_looks_important(sskin_span name);

typedef struct {
    size_t column[BODY_FIELDS]; /* SSKIN_NO_COLUMN where absent */
    double factor[BODY_FIELDS]; /* to SI */
    size_t last_marker;         /* the end of a chain through `marker_before` */
    double *samples;            /* the first `width` fields, from each row read so far */
    size_t width;
} sskin_body_columns;

/* What an unread column has shown so far, in case it is an id. */
typedef struct {
    uint32_t hash;   /* of the latest cell */
    uint64_t values; /* a bit for each hash, modulo 64 */
    double path[2];  /* of the first body (m), over steps in which the cell stays, and changes */
    double steps[2];
    bool may_be_id, has_words;
} sskin_unread;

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
    sskin_take *ids;   /* likewise, the names in the column of ids; or NULL */
    double seconds;    /* in the unit of time */

    /* What a form may know besides. */
    double rates[2];        /* frame rates that the times may follow (Hz), or 0 */
    double metres, radians; /* in the units of all lengths and angles, or 0 */
    double stated_frames;   /* or 0 */
    char rotation[8]; /* of RX to RZ with no RW: "vector", or an order of angles such as "xyz" */
    size_t *marker_before; /* by column. A body is lost where all its markers are blank. */
    sskin_unread *unread;  /* by column, in a plain table that the user has not described */
    size_t watched;        /* how many of those to watch: none if there is an id */
    bool y_is_up, needs_scale, needs_angle_unit, id_is_doubtful, skips_unnamed;
} sskin_layout;

/* Frees all that the layout holds. */
void sskin_layout_release(sskin_layout *layout);

/* Gives a field of the named body, which may be new, its column; or fails if it has one. */
sskin_status sskin_layout_assign(sskin_layout *layout, sskin_span name, sskin_field field,
                                 size_t column);

/* Checks that each body has the columns that go together, and is no velocity. */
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

/* `is` tells if the current row shows the form. `head` then reads down to the data, and fills the
 * layout. */
typedef struct {
    bool (*is)(const sskin_layout *layout);
    sskin_status (*head)(sskin_layout *layout);
    bool has_numbers; /* in its head, which ends with a row that starts with "Frame" */
} sskin_form;

extern const sskin_form sskin_motive, sskin_vicon, sskin_trackmate, sskin_plain;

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
