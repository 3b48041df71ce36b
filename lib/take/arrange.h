/* From rows in any order to a take. The rows are held as a take whose times may repeat or fall. */
#ifndef SSKIN_TAKE_ARRANGE_H
#define SSKIN_TAKE_ARRANGE_H

#include "take/handle.h"

typedef struct {
    sskin_take *rows;
    uint32_t *order; /* the rows by time; NULL if they came in that order */

    /* NULL if a row holds every body. Otherwise `rows` has a single body, and each row belongs to
     * one of `names`, a take with no frames. */
    uint32_t *owner;
    sskin_take *names;
} sskin_take_rows;

/* Gives every array room for `room` rows, and keeps their content. */
sskin_status sskin_rows_reserve(sskin_take_rows *list, size_t room);

/* Sets the order. Rows of one time stay as they came. */
sskin_status sskin_rows_sort(sskin_take_rows *list);

static inline size_t sskin_rows_at(const sskin_take_rows *list, size_t place) {
    return list->order != NULL ? list->order[place] : place;
}

/* Replaces `rows` by the take that they make, which has `frames` different times. Owners go in
 * order of name, so that the order of the rows does not matter. */
sskin_status sskin_rows_arrange(sskin_take_rows *list, size_t frames);

#endif
