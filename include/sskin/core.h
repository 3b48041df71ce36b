/* Statuses, parameter tables, progress and facts about the build. */
#ifndef SSKIN_CORE_H
#define SSKIN_CORE_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define SSKIN_API __attribute__((visibility("default")))
#else
#define SSKIN_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The outcome of a call. The numbers never change. */
typedef enum {
    SSKIN_OK = 0,
    SSKIN_INVALID = 1,          /* a null pointer, or a value that is not allowed */
    SSKIN_UNKNOWN_NAME = 2,     /* no parameter, body or gait has that name */
    SSKIN_LIMIT = 3,            /* more work or data than a stated limit */
    SSKIN_NO_MEMORY = 4,        /* an allocation failed */
    SSKIN_NUMERIC = 5,          /* no trustworthy number could be computed */
    SSKIN_NO_SOLUTION = 6,      /* what was asked for does not exist, such as a reversal */
    SSKIN_NOT_IDENTIFIABLE = 7, /* the data cannot fix the parameters */
    SSKIN_IO = 8,               /* a file could not be opened, read or written */
    SSKIN_FORMAT = 9,           /* a file's content is broken or ambiguous */
    SSKIN_NOT_BUILT = 10,       /* the library was built without a package that this needs */
    SSKIN_INTERRUPTED = 11      /* the progress function asked to stop */
} sskin_status;

/* The message of this thread's latest failure: the value at fault and what is allowed.
 * It stays valid until the thread's next failure. */
SSKIN_API const char *sskin_last_error(void);

/* A few fixed words for a status, such as "invalid argument". */
SSKIN_API const char *sskin_status_text(sskin_status status);

/* The library's version, as "major.minor.patch". */
SSKIN_API const char *sskin_version(void);

/* The name of optional part `index` ("files", "arena", "classifier"), or NULL past the last. */
SSKIN_API const char *sskin_part_name(size_t index);

/* 1 if the named optional part was built, otherwise 0. */
SSKIN_API int sskin_has_part(const char *name);

/* The vector code in use: "avx512", "avx2" or "portable". It is the widest that the processor
 * has, unless the environment variable SSKIN_VECTOR names a narrower one. */
SSKIN_API const char *sskin_vector_path(void);

/* Bits of sskin_parameter.flags. */
enum {
    SSKIN_OPEN_MIN = 1, /* the minimum itself is not allowed */
    SSKIN_OPEN_MAX = 2, /* nor the maximum */
    SSKIN_INTEGER = 4   /* whole numbers only */
};

/* One row of a handle's parameter table. The library owns it, and may add fields at its end. */
typedef struct {
    const char *name;
    const char *unit; /* "" for a pure number */
    const char *meaning;
    double default_value;
    double min;
    double max;
    unsigned flags;
    const char *const *choices; /* NULL, or the names of the values 0, 1, ..., ended by NULL */
} sskin_parameter;

/* Reads a parameter's value from text: a number with a decimal point, or one of its choices. */
SSKIN_API sskin_status sskin_parameter_parse(const sskin_parameter *parameter, const char *text,
                                             double *value);

/* Writes the allowed values, such as "[0, 1]" or "closed, ode", cut to `size` bytes. */
SSKIN_API sskin_status sskin_parameter_range(const sskin_parameter *parameter, char *text,
                                             size_t size);

/* The room that the text of any number needs, with its NUL. */
enum { SSKIN_NUMBER_SIZE = 32 };

/* Writes the fewest digits that read back as exactly `value`, with a decimal point in any locale,
 * and returns their length. NaN is "nan". */
SSKIN_API size_t sskin_number_format(double value, char text[SSKIN_NUMBER_SIZE]);

/* Told that `done` (0 to 1) of the current stage of work is over. Returns 0 to go on.
 * It may call the library, but must leave alone any handle that the running call changes. */
typedef int (*sskin_progress_fn)(void *user, double done);

/* Sets this thread's progress function; NULL removes it. Long calls work in slices and call it
 * between them, on this thread, about 20 times a second. If it returns anything but 0, the call
 * ends with SSKIN_INTERRUPTED. */
SSKIN_API void sskin_set_progress(sskin_progress_fn progress, void *user);

#ifdef __cplusplus
}
#endif
#endif
