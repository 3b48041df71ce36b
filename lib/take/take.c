#include "take/take.h"

#include "core/number.h"
#include "core/work.h"

#include <gsl/gsl_interp.h>

#include <math.h>
#include <string.h>

struct sskin_take {
    size_t frames, body_count;
    double *time;
    sskin_body *bodies;
    uint32_t *by_name;    /* their indices, in the order of their names in lower case */
    sskin_columns *notes; /* a table with only warnings */
};

sskin_status sskin_take_check_size(size_t frames, size_t bodies) {
    if (bodies > SSKIN_MAX_BODIES)
        return SSKIN_FAIL(SSKIN_LIMIT, "a take of %zu bodies is past the limit of %d", bodies,
                          SSKIN_MAX_BODIES);

    /* The times alone count as one body. */
    if (frames > SSKIN_MAX_SAMPLES / (bodies > 0 ? bodies : 1))
        return SSKIN_FAIL(SSKIN_LIMIT,
                          "a take of %zu frames of %zu bodies is past the limit of %d samples",
                          frames, bodies, SSKIN_MAX_SAMPLES);
    return SSKIN_OK;
}

static sskin_status check_times(const double *time, size_t frames) {
    for (size_t i = 0; i < frames; i++) {
        if (!isfinite(time[i]))
            return SSKIN_FAIL(SSKIN_INVALID, "the time of frame %zu is %s; it must be finite", i,
                              sskin_number(time[i]).text);
        if (i > 0 && time[i] <= time[i - 1])
            return SSKIN_FAIL(SSKIN_INVALID, "the time of frame %zu is %s, after %s; it must rise",
                              i, sskin_number(time[i]).text, sskin_number(time[i - 1]).text);
    }
    return SSKIN_OK;
}

sskin_status sskin_take_new(const double *time, size_t frames, sskin_take **take) {
    SSKIN_REQUIRE(time);
    SSKIN_REQUIRE(take);
    if (frames == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "frames is 0; a take needs at least 1");
    SSKIN_TRY(sskin_take_check_size(frames, 1));
    SSKIN_TRY(check_times(time, frames));

    SSKIN_NEW(sskin_take, made);
    SSKIN_ALLOCATE(made->time, frames);
    made->frames = frames;
    made->notes = sskin_columns_start(NULL);
    memcpy(made->time, time, frames * sizeof *time);
    return SSKIN_GIVE(made, take);
}

void sskin_take_free(sskin_take *take) {
    if (take == NULL)
        return;

    for (size_t i = 0; i < take->body_count; i++)
        free(take->bodies[i].xy);

    sskin_columns_free(take->notes);
    free(take->bodies);
    free(take->by_name);
    free(take->time);
    free(take);
}

/* Unlike tolower, it ignores the locale. */
static int lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* As strcmp, but for letter case, of the name that has this rank and the `length` bytes of another.
 */
static int compare(const sskin_take *take, size_t rank, const char *other, size_t length) {
    const char *name = take->bodies[take->by_name[rank]].name;
    for (size_t i = 0; i < length; i++)
        if (name[i] != other[i] && lower_case(name[i]) != lower_case(other[i]))
            return lower_case(name[i]) - lower_case(other[i]);
    return lower_case(name[length]);
}

/* How many names come before this one. Its other spellings follow them. */
static size_t rank_of(const sskin_take *take, const char *name, size_t length) {
    size_t low = 0;
    for (size_t high = take->body_count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (compare(take, middle, name, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t sskin_take_lookup(const sskin_take *take, const char *name, size_t length, bool *exact) {
    const size_t first = rank_of(take, name, length);
    size_t rank = first;
    *exact = false;
    while (!*exact && rank < take->body_count && compare(take, rank, name, length) == 0)
        *exact = memcmp(take->bodies[take->by_name[rank++]].name, name, length) == 0;
    return *exact || rank == first + 1 ? take->by_name[rank - 1] : SIZE_MAX;
}

const sskin_body *sskin_take_body(const sskin_take *take, const char *name) {
    const size_t body = sskin_take_lookup(take, name, strlen(name), &(bool){false});
    return body != SIZE_MAX ? &take->bodies[body] : NULL;
}

/* A name must come back from a CSV cell as it went in. */
static sskin_status check_name(const sskin_take *take, const char *name) {
    const size_t length = strlen(name);
    if (length == 0 || strchr(" \t\r\n", name[0]) || strchr(" \t\r\n", name[length - 1]))
        return SSKIN_FAIL(SSKIN_INVALID,
                          "a body is named \"%s\"; a name must not be empty, nor start or end "
                          "with white space",
                          name);

    bool taken;
    sskin_take_lookup(take, name, length, &taken);
    if (taken)
        return SSKIN_FAIL(SSKIN_INVALID, "the take already has a body named \"%s\"", name);
    return SSKIN_OK;
}

sskin_status sskin_take_add_blank(sskin_take *take, const char *name, bool with_inactive,
                                  bool with_joints, sskin_body **body) {
    SSKIN_TRY(check_name(take, name));
    SSKIN_TRY(sskin_take_check_size(take->frames, take->body_count + 1));
    SSKIN_TRY(sskin_grow(&take->bodies, take->body_count, sizeof *take->bodies));
    SSKIN_TRY(sskin_grow(&take->by_name, take->body_count, sizeof *take->by_name));

    const size_t frames = take->frames, samples = (3 + with_inactive + 2 * with_joints) * frames;
    double *block;
    SSKIN_ALLOCATE(block, samples + strlen(name) / sizeof *block + 1);
    for (size_t i = 0; i < samples; i++)
        block[i] = NAN;

    const size_t rank = rank_of(take, name, strlen(name));
    uint32_t *place = &take->by_name[rank];
    memmove(place + 1, place, (take->body_count - rank) * sizeof *place);
    *place = (uint32_t)take->body_count++;
    *body = &take->bodies[*place];
    **body = (sskin_body){
        .name = memcpy(block + samples, name, strlen(name) + 1),
        .xy = block,
        .heading = block + 2 * frames,
        .inactive = with_inactive ? block + 3 * frames : NULL,
        .joints = with_joints ? block + samples - 2 * frames : NULL,
    };
    return SSKIN_OK;
}

static sskin_status check_samples(const char *name, const char *what, const double *values,
                                  size_t frames, size_t width) {
    for (size_t i = 0; values && i < frames * width; i++)
        if (isinf(values[i]))
            return SSKIN_FAIL(SSKIN_INVALID,
                              "%s of \"%s\" is infinite in frame %zu; it must be finite, or NaN "
                              "where lost",
                              what, name, i / width);
    return SSKIN_OK;
}

static sskin_status check_flags(const char *name, const double *flags, size_t frames) {
    for (size_t i = 0; flags && i < frames; i++)
        if (flags[i] != 0 && flags[i] != 1 && !isnan(flags[i]))
            return SSKIN_FAIL(SSKIN_INVALID,
                              "inactive of \"%s\" is %s in frame %zu; allowed: 0, 1, NaN", name,
                              sskin_number(flags[i]).text, i);
    return SSKIN_OK;
}

sskin_status sskin_take_add_body(sskin_take *take, const char *name, const double *xy,
                                 const double *heading, const double *inactive,
                                 const double *joints) {
    SSKIN_REQUIRE(take);
    SSKIN_REQUIRE(name);
    SSKIN_REQUIRE(xy);

    const size_t frames = take->frames;
    SSKIN_TRY(check_samples(name, "xy", xy, frames, 2));
    SSKIN_TRY(check_samples(name, "heading", heading, frames, 1));
    SSKIN_TRY(check_samples(name, "joints", joints, frames, 2));
    SSKIN_TRY(check_flags(name, inactive, frames));

    sskin_body *body;
    SSKIN_TRY(sskin_take_add_blank(take, name, inactive != NULL, joints != NULL, &body));
    for (size_t i = 0; i < 2 * frames; i += 2)
        if (!isnan(xy[i]) && !isnan(xy[i + 1]))
            memcpy(body->xy + i, xy + i, 2 * sizeof *xy);

    if (heading)
        memcpy(body->heading, heading, frames * sizeof *heading);
    if (inactive)
        memcpy(body->inactive, inactive, frames * sizeof *inactive);
    if (joints)
        memcpy(body->joints, joints, 2 * frames * sizeof *joints);
    return SSKIN_OK;
}

sskin_status sskin_take_add_warning(sskin_take *take, const char *text) {
    SSKIN_REQUIRE(take);
    SSKIN_REQUIRE(text);
    return sskin_columns_warn(take->notes, "%s", text);
}

sskin_columns *sskin_take_notes(const sskin_take *take) {
    return take->notes;
}

const char *sskin_take_warning(const sskin_take *take, size_t index) {
    return take != NULL ? sskin_columns_warning(take->notes, index) : NULL;
}

static sskin_status unknown_body(const sskin_take *take, const char *name) {
    enum { LISTED = 40 }; /* about as many as a message has room for */
    sskin_set_error("there is no body named \"%.200s\"; the take has %s", name,
                    take->body_count ? "" : "none");

    for (size_t i = 0; i < take->body_count && i < LISTED; i++)
        sskin_set_error("%s%s\"%s\"", sskin_last_error(), i ? ", " : "", take->bodies[i].name);
    if (take->body_count > LISTED)
        sskin_set_error("%s and %zu more", sskin_last_error(), take->body_count - LISTED);
    return SSKIN_UNKNOWN_NAME;
}

sskin_status sskin_take_find(const sskin_take *take, const char *name, size_t *body) {
    SSKIN_REQUIRE(take);
    SSKIN_REQUIRE(name);
    SSKIN_REQUIRE(body);

    const size_t match = sskin_take_lookup(take, name, strlen(name), &(bool){false});
    if (match == SIZE_MAX)
        return unknown_body(take, name);
    *body = match;
    return SSKIN_OK;
}

size_t sskin_take_frame_count(const sskin_take *take) {
    return take ? take->frames : 0;
}

size_t sskin_take_body_count(const sskin_take *take) {
    return take ? take->body_count : 0;
}

const double *sskin_take_time(const sskin_take *take) {
    return take ? take->time : NULL;
}

size_t sskin_take_frame_before(const sskin_take *take, double time) {
    return gsl_interp_bsearch(take->time, time, 0, take->frames - 1);
}

/* The short way round, for an angle. At a share of 0 there need be no next value. */
static double between(const double *value, size_t stride, double share, bool angle) {
    const double change = share > 0 ? value[stride] - value[0] : 0;
    return value[0] + share * (angle ? remainder(change, 2 * M_PI) : change);
}

void sskin_stance_at(const sskin_body *body, size_t frame, double share, double stance[5]) {
    stance[2] = remainder(between(&body->heading[frame], 1, share, true), 2 * M_PI);
    for (size_t k = 0; k < 2; k++) {
        stance[k] = between(&body->xy[2 * frame + k], 2, share, false);
        stance[3 + k] = NAN;
        if (body->joints != NULL)
            stance[3 + k] =
                remainder(between(&body->joints[2 * frame + k], 2, share, true), 2 * M_PI);
    }
}

sskin_body *sskin_take_bodies(const sskin_take *take) {
    return take->bodies;
}

static sskin_body body_or_nothing(const sskin_take *take, size_t body) {
    return take && body < take->body_count ? take->bodies[body] : (sskin_body){0};
}

const char *sskin_take_body_name(const sskin_take *take, size_t body) {
    return body_or_nothing(take, body).name;
}

const double *sskin_take_xy(const sskin_take *take, size_t body) {
    return body_or_nothing(take, body).xy;
}

const double *sskin_take_heading(const sskin_take *take, size_t body) {
    return body_or_nothing(take, body).heading;
}

const double *sskin_take_inactive(const sskin_take *take, size_t body) {
    return body_or_nothing(take, body).inactive;
}

const double *sskin_take_joints(const sskin_take *take, size_t body) {
    return body_or_nothing(take, body).joints;
}

sskin_status sskin_take_by_frame(const sskin_take *take, sskin_take_field field,
                                 const size_t *bodies, size_t count, double *values) {
    SSKIN_REQUIRE(take);
    SSKIN_REQUIRE(values);
    if ((unsigned)field > SSKIN_TAKE_JOINTS)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "field is %d; allowed: 0 (xy), 1 (heading), 2 (inactive), 3 (joints)",
                          (int)field);

    const size_t width = field == SSKIN_TAKE_XY || field == SSKIN_TAKE_JOINTS ? 2 : 1;
    const double missing = field == SSKIN_TAKE_INACTIVE ? 0 : NAN;
    enum {
        BLOCK = 128
    }; /* frames of the output, which stay in the cache as each body adds to them */

    for (size_t start = 0; start < take->frames; start += BLOCK) {
        SSKIN_TRY(sskin_progress((double)start / (double)take->frames));
        for (size_t place = 0; place < count; place++) {
            const size_t index = bodies != NULL ? bodies[place] : place;
            if (index >= take->body_count)
                return SSKIN_FAIL(SSKIN_INVALID, "there is no body %zu (from 0); the take has %zu",
                                  index, take->body_count);

            const sskin_body *body = &take->bodies[index];
            const double *own =
                (double *[]){body->xy, body->heading, body->inactive, body->joints}[field];
            for (size_t part = 0; part < width; part++)
                for (size_t i = start; i < sskin_fewer(start + BLOCK, take->frames); i++)
                    values[(i * count + place) * width + part] =
                        own ? own[i * width + part] : missing;
        }
    }
    return SSKIN_OK;
}
