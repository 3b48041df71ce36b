/* A take: rising times and, at each, the pose of every named body. A lost sample is NaN.
 * The arrays that a take gives out are its own, and live until it is freed. */
#ifndef SSKIN_TAKE_H
#define SSKIN_TAKE_H

#include <sskin/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A recording or a simulated run. It holds up to 100,000 bodies and 2e8 samples, which are
 * frames times bodies. */
typedef struct sskin_take sskin_take;

/* Makes a take with no bodies from a copy of one or more finite, rising times (s). */
SSKIN_API sskin_status sskin_take_new(const double *time, size_t frames, sskin_take **take);

/* Frees a take; NULL is allowed. */
SSKIN_API void sskin_take_free(sskin_take *take);

/* Adds a body under a new name, and copies its arrays, which have a row for each frame: `xy` (m),
 * `heading` (rad), `inactive` (1 or 0) and `joints` (two angles, rad). All but `xy` may be NULL.
 * A sample that has lost one of x and y loses both. */
SSKIN_API sskin_status sskin_take_add_body(sskin_take *take, const char *name, const double *xy,
                                           const double *heading, const double *inactive,
                                           const double *joints);

/* The number of frames. */
SSKIN_API size_t sskin_take_frame_count(const sskin_take *take);

/* The number of bodies. */
SSKIN_API size_t sskin_take_body_count(const sskin_take *take);

/* The name of a body, or NULL past the last. */
SSKIN_API const char *sskin_take_body_name(const sskin_take *take, size_t body);

/* The index of the body with this name or, failing that, of the only one that differs from it in
 * letter case alone. The message of SSKIN_UNKNOWN_NAME lists the bodies that are there. */
SSKIN_API sskin_status sskin_take_find(const sskin_take *take, const char *name, size_t *body);

/* The time of each frame (s). */
SSKIN_API const double *sskin_take_time(const sskin_take *take);

/* A body's position: a row of (x, y) for each frame (m). */
SSKIN_API const double *sskin_take_xy(const sskin_take *take, size_t body);

/* A body's heading in each frame (rad), not unwrapped. All are NaN if none was recorded. */
SSKIN_API const double *sskin_take_heading(const sskin_take *take, size_t body);

/* For each frame 1 if the body is inactive, 0 if active and NaN if unknown; or NULL if the body
 * has no such flag. */
SSKIN_API const double *sskin_take_inactive(const sskin_take *take, size_t body);

/* A row of the two joint angles for each frame (rad), or NULL if the body has none. */
SSKIN_API const double *sskin_take_joints(const sskin_take *take, size_t body);

/* What a take holds of each body. */
typedef enum {
    SSKIN_TAKE_XY = 0,       /* two values a sample */
    SSKIN_TAKE_HEADING = 1,  /* one */
    SSKIN_TAKE_INACTIVE = 2, /* one; a body without the flag is active throughout */
    SSKIN_TAKE_JOINTS = 3    /* two; NaN for a body without them */
} sskin_take_field;

/* Copies one field of `count` bodies frame by frame, as the measures take it: `values` is
 * [frames][count], or [frames][count][2]. `bodies` has their indices; NULL means 0, 1, 2, ... */
SSKIN_API sskin_status sskin_take_by_frame(const sskin_take *take, sskin_take_field field,
                                           const size_t *bodies, size_t count, double *values);

/* Adds a copy of a warning: something to know before trusting the take. */
SSKIN_API sskin_status sskin_take_add_warning(sskin_take *take, const char *text);

/* One of the take's warnings, such as a reader gives of a file cut short; NULL past the last. */
SSKIN_API const char *sskin_take_warning(const sskin_take *take, size_t index);

#ifdef __cplusplus
}
#endif
#endif
