/* Growing several arrays with one test for failure. */
#ifndef SSKIN_CORE_RESIZE_H
#define SSKIN_CORE_RESIZE_H

#include <stdbool.h>
#include <stdlib.h>

/* realloc, but after a failure it returns `memory` as it was, and sets `*failed`. */
static inline void *sskin_resize(void *memory, size_t size, bool *failed) {
    void *resized = realloc(memory, size);
    *failed |= resized == NULL;
    return resized != NULL ? resized : memory;
}

#endif
