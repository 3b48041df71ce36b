#include "take/handle.h"

#include "core/error.h"
#include "core/number.h"
#include "table/columns.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

    sskin_take *made = calloc(1, sizeof *made);
    double *copy = malloc(frames * sizeof *copy);
    if (made == NULL || copy == NULL) {
        free(made);
        free(copy);
        return SSKIN_OUT_OF_MEMORY();
    }

    made->frames = frames;
    made->time = memcpy(copy, time, frames * sizeof *time);
    *take = made;
    return SSKIN_OK;
}

void sskin_body_release(sskin_body *body) {
    free(body->name);
    free(body->xy);
    free(body->heading);
    free(body->inactive);
    free(body->joints);
    *body = (sskin_body){0};
}

void sskin_take_free(sskin_take *take) {
    if (take == NULL)
        return;

    for (size_t i = 0; i < take->body_count; i++)
        sskin_body_release(&take->bodies[i]);

    sskin_columns_free(take->notes);
    free(take->bodies);
    free(take->slots);
    free(take->time);
    free(take);
}

/* Unlike tolower, it ignores the locale. */
static unsigned lower_case(char letter) {
    if (letter >= 'A' && letter <= 'Z')
        return (unsigned)(letter - 'A' + 'a');
    return (unsigned char)letter;
}

/* FNV-1a of the name in lower case, so that its other spellings lie in the same run of slots. */
static size_t first_slot(const sskin_take *take, const char *name) {
    uint32_t hash = 2166136261U;
    for (; *name; name++)
        hash = (hash ^ lower_case(*name)) * 16777619U;
    return (hash ^ hash >> 16) & (2 * take->body_capacity - 1);
}

static size_t next_slot(const sskin_take *take, size_t slot) {
    return (slot + 1) & (2 * take->body_capacity - 1);
}

static void enter_name(sskin_take *take, size_t body) {
    size_t slot = first_slot(take, take->bodies[body].name);
    while (take->slots[slot])
        slot = next_slot(take, slot);
    take->slots[slot] = (uint32_t)body + 1;
}

static bool same_but_for_case(const char *first, const char *second) {
    for (; *first && lower_case(*first) == lower_case(*second); first++)
        second++;
    return *first == *second;
}

size_t sskin_take_lookup(const sskin_take *take, const char *name, bool *exact) {
    size_t matches = 0, match = SIZE_MAX;
    *exact = false;
    if (take->body_count == 0)
        return SIZE_MAX;

    for (size_t slot = first_slot(take, name); take->slots[slot]; slot = next_slot(take, slot)) {
        const size_t body = take->slots[slot] - 1;
        *exact = strcmp(take->bodies[body].name, name) == 0;
        if (*exact)
            return body;

        if (same_but_for_case(take->bodies[body].name, name)) {
            match = body;
            matches++;
        }
    }
    return matches == 1 ? match : SIZE_MAX;
}

static sskin_status grow_bodies(sskin_take *take) {
    enum { FIRST_CAPACITY = 16 }; /* a power of two, so that a mask finds a slot */
    const size_t capacity = take->body_capacity > 0 ? 2 * take->body_capacity : FIRST_CAPACITY;

    sskin_body *bodies = realloc(take->bodies, capacity * sizeof *bodies);
    if (!bodies)
        return SSKIN_OUT_OF_MEMORY();
    take->bodies = bodies;

    uint32_t *slots = calloc(2 * capacity, sizeof *slots);
    if (!slots)
        return SSKIN_OUT_OF_MEMORY();
    free(take->slots);
    take->slots = slots;
    take->body_capacity = capacity;

    for (size_t i = 0; i < take->body_count; i++)
        enter_name(take, i);
    return SSKIN_OK;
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
    sskin_take_lookup(take, name, &taken);
    if (taken)
        return SSKIN_FAIL(SSKIN_INVALID, "the take already has a body named \"%s\"", name);
    return SSKIN_OK;
}

static double *lost_samples(size_t count) {
    double *values = malloc((count ? count : 1) * sizeof *values);
    for (size_t i = 0; values && i < count; i++)
        values[i] = NAN;
    return values;
}

sskin_status sskin_take_add_blank(sskin_take *take, const char *name, bool with_inactive,
                                  bool with_joints, sskin_body **body) {
    SSKIN_TRY(check_name(take, name));
    SSKIN_TRY(sskin_take_check_size(take->frames, take->body_count + 1));
    if (take->body_count == take->body_capacity)
        SSKIN_TRY(grow_bodies(take));

    sskin_body made = {
        .name = strdup(name),
        .xy = lost_samples(2 * take->frames),
        .heading = lost_samples(take->frames),
        .inactive = with_inactive ? lost_samples(take->frames) : NULL,
        .joints = with_joints ? lost_samples(2 * take->frames) : NULL,
    };
    if (!made.name || !made.xy || !made.heading || (with_inactive && !made.inactive) ||
        (with_joints && !made.joints)) {
        sskin_body_release(&made);
        return SSKIN_OUT_OF_MEMORY();
    }

    *body = &take->bodies[take->body_count];
    **body = made;
    enter_name(take, take->body_count++);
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

    if (take->notes == NULL)
        take->notes = sskin_columns_start(NULL);
    return sskin_columns_warn(take->notes, "%s", text);
}

sskin_status sskin_take_warn(sskin_take *take, const char *format, ...) {
    char text[SSKIN_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    sskin_vformat(text, sizeof text, format, arguments);
    va_end(arguments);

    return sskin_take_add_warning(take, text);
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

    bool exact;
    const size_t match = sskin_take_lookup(take, name, &exact);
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
