/* Arrays and their sizes. Working arrays free themselves, so a function may return anywhere. */
#ifndef SSKIN_CORE_MEMORY_H
#define SSKIN_CORE_MEMORY_H

#include "core/error.h"

#include <stdbool.h>
#include <stdlib.h>

/* calloc, for any count, 0 among them. A large array gets huge pages where the system has them. */
void *sskin_allocate(size_t count, size_t size);

/* realloc, but after a failure it returns `memory` as it was, and sets `*failed`. */
static inline void *sskin_resize(void *memory, size_t size, bool *failed) {
    void *resized = realloc(memory, size);
    *failed |= resized == NULL;
    return resized != NULL ? resized : memory;
}

/* Before the type of a variable: `release` gets its address when the block is left in any way. */
#define SSKIN_RELEASED_BY(release) __attribute__((cleanup(release)))

/* Frees the pointer that is stored at `address`. */
void sskin_free_at(void *address);

/* Declares `type *const name`: `count` zeros, which are freed when the block is left.
 * Without memory it returns SSKIN_NO_MEMORY. */
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have them
#define SSKIN_TEMPORARY(type, name, count)                                                         \
    SSKIN_RELEASED_BY(sskin_free_at) void *name##_memory = sskin_allocate(count, sizeof(type));    \
    if (name##_memory == NULL)                                                                     \
        return SSKIN_OUT_OF_MEMORY();                                                              \
    type *const name = name##_memory
// NOLINTEND(bugprone-macro-parentheses)

static inline size_t sskin_fewer(size_t first, size_t second) {
    return first < second ? first : second;
}

static inline size_t sskin_more(size_t first, size_t second) {
    return first > second ? first : second;
}

#endif
