/* The name and the unit in a label such as "Ring Mass (g)". */
#ifndef SSKIN_TABLE_LABELS_H
#define SSKIN_TABLE_LABELS_H

#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *text;
    size_t length;
} sskin_span;

static inline sskin_span sskin_span_of(const char *text) {
    return (sskin_span){text, strlen(text)};
}

/* The place, from 1, of `span` among lower-case names such as "time|t", or 0. Letter case, spaces,
 * hyphens and underscores do not count. */
int sskin_span_is(sskin_span span, const char *names);

/* The same for a whole text. */
int sskin_text_is(const char *text, const char *names);

/* Cuts the last word off `span`, with the mark before it, and returns that word. */
sskin_span sskin_span_cut(sskin_span *span);

/* What a name such as "Track No" or "frame_idx" counts; or nothing. */
sskin_span sskin_counted(sskin_span name);

/* True if any part of `span` is among the names, as theta is part of thetaDeg. */
bool sskin_span_holds(sskin_span span, const char *names);

/* A label without the unit in its brackets, and that unit. */
sskin_span sskin_label_name(const char *label);
sskin_span sskin_label_unit(const char *label);

typedef enum { SSKIN_LENGTH, SSKIN_TIME, SSKIN_MASS, SSKIN_SPEED, SSKIN_ANGLE } sskin_dimension;

enum { SSKIN_DIMENSIONS = SSKIN_ANGLE + 1 };

#define SSKIN_PIXELS "px|pixel|pixels"

/* The factor to SI of a unit such as "mm" or "Seconds"; 0 if it is not one of that dimension. */
double sskin_unit_factor(sskin_span unit, sskin_dimension dimension);

bool sskin_is_unit(sskin_span text);

/* If a name ends in a unit, as "x_mm" does, cuts that off and returns it. */
sskin_span sskin_cut_unit(sskin_span *name);

/* The unit that a label states, in brackets or as its last word. */
sskin_span sskin_unit_in(const char *label);

/* Appends the units of a dimension to this thread's message. */
void sskin_list_units(sskin_dimension dimension);

#endif
