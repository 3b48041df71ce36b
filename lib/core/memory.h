/* Arrays and their sizes. Arrays and handles free themselves, so any return is safe. */
#ifndef SSKIN_CORE_MEMORY_H
#define SSKIN_CORE_MEMORY_H

#include "core/error.h"

#include <stdbool.h>
#include <stdlib.h>

/* calloc, for any count, 0 among them. A large array gets huge pages where the system has them. */
void *sskin_allocate(size_t count, size_t size);

/* Gives `pointer` so many zeros, for its owner to free, or returns SSKIN_NO_MEMORY. */
#define SSKIN_ALLOCATE(pointer, count)                                                             \
    if (((pointer) = sskin_allocate(count, sizeof *(pointer))) == NULL)                            \
    return SSKIN_OUT_OF_MEMORY()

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

/* `SSKIN_OWNED(sskin_take) take = NULL;` is freed by sskin_take_free when the block is left, unless
 * it has been given away. The header of its module says SSKIN_OWNABLE(sskin_take). */
#define SSKIN_OWNED(type) SSKIN_RELEASED_BY(type##_free_at) type *
#define SSKIN_OWNABLE(type)                                                                        \
    static inline void type##_free_at(type **handle) {                                             \
        type##_free(*handle);                                                                      \
    }

/* Declares such a handle, zeroed. Without memory it returns SSKIN_NO_MEMORY. */
#define SSKIN_NEW(type, name)                                                                      \
    SSKIN_OWNED(type) name = NULL;                                                                 \
    SSKIN_ALLOCATE(name, 1)
// NOLINTEND(bugprone-macro-parentheses)

/* `return SSKIN_GIVE(take, result);` moves the handle to `*result`, and is SSKIN_OK. */
#define SSKIN_GIVE(handle, result) (*(result) = (handle), (handle) = NULL, SSKIN_OK)

/* Makes room for one more item in the array whose pointer is at `address`. The array starts as
 * NULL, and doubles whenever its `count` is a power of two, so it needs no record of its room. */
sskin_status sskin_grow(void *address, size_t count, size_t size);

static inline size_t sskin_fewer(size_t first, size_t second) {
    return first < second ? first : second;
}

static inline size_t sskin_more(size_t first, size_t second) {
    return first > second ? first : second;
}

#endif
