/* What the readers of the forms of a take share. Each gathers the rows as they come, into a take
 * whose times may yet repeat or fall, and then puts them in order. */
#ifndef SSKIN_IO_READING_H
#define SSKIN_IO_READING_H

#include "io/rounded_times.h"
#include "io/table/table.h"
#include "take/handle.h"

typedef struct {
    sskin_table *table;
    double frame_rate, scale; /* as the user gave them, or 0 */
    bool z_up, up_is_assumed;

    size_t time_column;
    bool counts_frames;      /* that column holds frame numbers */
    sskin_rounding rounding; /* of the times so far */
    double rates[2];         /* frame rates that the times may follow, or 0 */

    sskin_take *rows; /* a frame for each row so far */
    size_t *lines;    /* the line of each */
    size_t capacity;  /* of all these arrays, in rows */
    uint32_t *order;  /* the rows by time; NULL if they came in that order */
} sskin_reading;

/* Each leaves the finished take in reading->rows. The table is at the header, or for Motive at
 * the first line. */
sskin_status sskin_read_wide(sskin_reading *reading);
sskin_status sskin_read_long(sskin_reading *reading);
sskin_status sskin_read_motive(sskin_reading *reading);

/* Finds the column of times or, failing that, of frames. */
sskin_status sskin_reading_find_time(sskin_reading *reading);

/* The metres in a length whose stated unit is `stated` metres, or 0 if there is none. */
sskin_status sskin_reading_scale(const sskin_reading *reading, double stated, size_t line,
                                 size_t column, double *factor);

/* Moves to the next row, reads its time, and makes room for its samples in the last frame. */
sskin_status sskin_reading_next(sskin_reading *reading, bool *more);

/* A cell times `factor`. */
sskin_status sskin_reading_value(sskin_reading *reading, size_t column, double factor,
                                 double *value);

/* Sets reading->order. Rows of the same time keep the order of the file. */
sskin_status sskin_reading_sort(sskin_reading *reading);

/* The row that comes at `place` in order of time. */
static inline size_t sskin_reading_row(const sskin_reading *reading, size_t place) {
    return reading->order ? reading->order[place] : place;
}

/* SSKIN_FORMAT, for two rows of one time; `body` is NULL if a row holds every body. */
sskin_status sskin_reading_repeated(const sskin_reading *reading, size_t first, size_t second,
                                    const char *body);

/* For forms with one row for each frame: sorts the rows and restores their times. */
sskin_status sskin_reading_finish(sskin_reading *reading);

sskin_status sskin_reading_restore_times(const sskin_reading *reading, sskin_take *take);

/* The columns of one body in the wide and long forms. */
enum { SSKIN_X, SSKIN_Y, SSKIN_HEADING, SSKIN_INACTIVE, SSKIN_JOINT1, SSKIN_JOINT2, SSKIN_FIELDS };

extern const char *const sskin_field_names[SSKIN_FIELDS];

typedef struct {
    size_t column[SSKIN_FIELDS]; /* SSKIN_NO_COLUMN where absent */
    double factor[SSKIN_FIELDS];
} sskin_fields;

/* The field of a label such as "ring_x" and the body's name, or SSKIN_FIELDS if it is not one. */
int sskin_field_of(const char *label, sskin_span *body);

/* Checks that the columns are complete, finds their units, and gives `body` its arrays. */
sskin_status sskin_fields_prepare(const sskin_reading *reading, sskin_fields *fields,
                                  sskin_body *body);

/* Reads the current row into the body's last frame. */
sskin_status sskin_fields_read(sskin_reading *reading, const sskin_fields *fields,
                               const sskin_body *body);

#endif
