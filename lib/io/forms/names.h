/* What the label of a column means. */
#ifndef SSKIN_IO_NAMES_H
#define SSKIN_IO_NAMES_H

#include "table/read/cells.h"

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

#endif
