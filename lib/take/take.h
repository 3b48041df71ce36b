/* What other modules may use of a take. */
#ifndef SSKIN_TAKE_TAKE_H
#define SSKIN_TAKE_TAKE_H

#include "table/columns.h"

#include <sskin/take.h>

#include <stdbool.h>

SSKIN_OWNABLE(sskin_take)

enum { SSKIN_MAX_BODIES = 100000, SSKIN_MAX_SAMPLES = 200000000 };

/* All lie in one block, which starts at `xy`. `inactive` and `joints` may be NULL. */
typedef struct {
    char *name;
    double *xy;
    double *heading;
    double *inactive;
    double *joints;
} sskin_body;

/* The bodies, sskin_take_body_count of them. Only the take's owner may change their samples. */
sskin_body *sskin_take_bodies(const sskin_take *take);

/* The warnings, as those of a table. Only the take's owner may add to them. */
sskin_columns *sskin_take_notes(const sskin_take *take);

/* sskin_take_add_warning, with a format. */
#define sskin_take_warn(take, ...) sskin_columns_warn(sskin_take_notes(take), __VA_ARGS__)

/* SSKIN_LIMIT if a take of this size is not allowed. */
sskin_status sskin_take_check_size(size_t frames, size_t bodies);

/* Appends a body whose samples are all NaN, for the caller to fill through `*body`, which is
 * valid until the next body is added. */
sskin_status sskin_take_add_blank(sskin_take *take, const char *name, bool with_inactive,
                                  bool with_joints, sskin_body **body);

/* The index of the body whose name is exactly these `length` bytes; else of the only one that
 * differs in letter case alone, with `*exact` false; else SIZE_MAX. */
size_t sskin_take_lookup(const sskin_take *take, const char *name, size_t length, bool *exact);

/* The body that sskin_take_find would give, or NULL. */
const sskin_body *sskin_take_body(const sskin_take *take, const char *name);

/* The last frame that is not after `time`, but never the last of several, nor less than 0. */
size_t sskin_take_frame_before(const sskin_take *take, double time);

/* A body's x, y, heading and two joint angles, that share of the way from one frame to the next;
 * NaN where one is not known. */
void sskin_stance_at(const sskin_body *body, size_t frame, double share, double stance[5]);

#endif
