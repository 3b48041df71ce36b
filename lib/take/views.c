/* A take's bodies, frame by frame. */
#include "take/handle.h"

#include "core/error.h"
#include "core/work.h"

#include <math.h>

/* A body's samples of one field, and what stands in for them if it has none. */
typedef struct {
    const double *values;
    size_t width;
    double missing;
} samples;

static samples samples_of(const sskin_body *body, sskin_take_field field) {
    switch (field) {
    case SSKIN_TAKE_XY: return (samples){body->xy, 2, NAN};
    case SSKIN_TAKE_HEADING: return (samples){body->heading, 1, NAN};
    case SSKIN_TAKE_INACTIVE: return (samples){body->inactive, 1, 0};
    default: return (samples){body->joints, 2, NAN};
    }
}

/* Writes frames `start` to end - 1 of the body that has this place among `count`. */
static void spread(samples body, size_t place, size_t count, size_t start, size_t end,
                   double *values) {
    for (size_t part = 0; part < body.width; part++)
        for (size_t frame = start; frame < end; frame++) {
            double value = body.missing;
            if (body.values != NULL)
                value = body.values[frame * body.width + part];
            values[(frame * count + place) * body.width + part] = value;
        }
}

sskin_status sskin_take_by_frame(const sskin_take *take, sskin_take_field field,
                                 const size_t *bodies, size_t count, double *values) {
    SSKIN_REQUIRE(take);
    SSKIN_REQUIRE(values);
    if ((unsigned)field > SSKIN_TAKE_JOINTS)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "field is %d; allowed: 0 (xy), 1 (heading), 2 (inactive), 3 (joints)",
                          (int)field);

    for (size_t place = 0; place < count; place++) {
        const size_t body = bodies != NULL ? bodies[place] : place;
        if (body >= take->body_count)
            return SSKIN_FAIL(SSKIN_INVALID, "there is no body %zu (from 0); the take has %zu",
                              body, take->body_count);
    }

    /* A block of the output stays in the cache while each body adds to it. */
    enum { BLOCK = 128 };
    for (size_t start = 0; start < take->frames; start += BLOCK) {
        SSKIN_TRY(sskin_progress((double)start / (double)take->frames));
        const size_t end = take->frames - start < BLOCK ? take->frames : start + BLOCK;

        for (size_t place = 0; place < count; place++) {
            const size_t body = bodies != NULL ? bodies[place] : place;
            spread(samples_of(&take->bodies[body], field), place, count, start, end, values);
        }
    }
    return SSKIN_OK;
}
