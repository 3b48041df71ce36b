/* Reporting failure from inside the library. */
#ifndef SSKIN_CORE_ERROR_H
#define SSKIN_CORE_ERROR_H

#include <sskin/core.h>

enum { SSKIN_MESSAGE_SIZE = 1024 };

/* Sets this thread's message. sskin_last_error() may be one of the arguments. */
void sskin_set_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* `return SSKIN_FAIL(SSKIN_INVALID, "stride is %zu; it must be at least 1", stride);` */
#define SSKIN_FAIL(status, ...) (sskin_set_error(__VA_ARGS__), (status))

#define SSKIN_OUT_OF_MEMORY() SSKIN_FAIL(SSKIN_NO_MEMORY, "out of memory in %s", __func__)

/* Returns a failed call's status to the caller. */
#define SSKIN_TRY(call)                                                                            \
    do {                                                                                           \
        const sskin_status tried_status = (call);                                                  \
        if (tried_status != SSKIN_OK)                                                              \
            return tried_status;                                                                   \
    } while (0)

#define SSKIN_REQUIRE(pointer)                                                                     \
    do {                                                                                           \
        if ((pointer) == NULL)                                                                     \
            return SSKIN_FAIL(SSKIN_INVALID, "%s is a null pointer in %s", #pointer, __func__);    \
    } while (0)

/* The parts of the library that a build may lack. */
typedef enum { SSKIN_PART_FILES, SSKIN_PART_ARENA, SSKIN_PART_CLASSIFIER } sskin_optional;

/* SSKIN_NOT_BUILT, with a message that names the package to install. */
sskin_status sskin_part_missing(sskin_optional part);

#endif
