#include "take/arrange.h"

#include "core/error.h"
#include "core/resize.h"
#include "core/sort.h"
#include "core/work.h"

#include <string.h>

sskin_status sskin_rows_reserve(sskin_take_rows *list, size_t room) {
    const size_t size = room * sizeof(double);
    sskin_take *rows = list->rows;
    bool failed = false;

    rows->time = sskin_resize(rows->time, size, &failed);
    if (list->names != NULL)
        list->owner = sskin_resize(list->owner, room * sizeof *list->owner, &failed);
    for (sskin_body *body = rows->bodies; body < rows->bodies + rows->body_count; body++) {
        body->xy = sskin_resize(body->xy, 2 * size, &failed);
        body->heading = sskin_resize(body->heading, size, &failed);
        if (body->inactive != NULL)
            body->inactive = sskin_resize(body->inactive, size, &failed);
        if (body->joints != NULL)
            body->joints = sskin_resize(body->joints, 2 * size, &failed);
    }
    return failed ? SSKIN_OUT_OF_MEMORY() : SSKIN_OK;
}

static bool row_before(const void *left, const void *right, const void *times) {
    const double *time = times;
    return time[*(const uint32_t *)left] < time[*(const uint32_t *)right];
}

sskin_status sskin_rows_sort(sskin_take_rows *list) {
    const sskin_take *rows = list->rows;
    size_t sorted = 1;
    while (sorted < rows->frames && rows->time[sorted - 1] <= rows->time[sorted])
        sorted++;
    if (sorted >= rows->frames)
        return SSKIN_OK;

    if ((list->order = malloc(rows->frames * sizeof *list->order)) == NULL)
        return SSKIN_OUT_OF_MEMORY();
    for (size_t i = 0; i < rows->frames; i++)
        list->order[i] = (uint32_t)i;
    return sskin_sort(list->order, rows->frames, sizeof *list->order, row_before, rows->time);
}

/* Where names part within a run of digits, the shorter run comes first: robot2, then robot10. */
static bool name_before(const void *left, const void *right, const void *names) {
    const sskin_body *bodies = ((const sskin_take *)names)->bodies;
    const char *a = bodies[*(const uint32_t *)left].name;
    const char *b = bodies[*(const uint32_t *)right].name;
    for (; *a != '\0' && *a == *b; a++)
        b++;

    const size_t a_digits = strspn(a, "0123456789"), b_digits = strspn(b, "0123456789");
    return a_digits != b_digits ? a_digits < b_digits : strcmp(a, b) < 0;
}

/* `place` has room for two numbers a body. The first half gets each body's index in `take`. */
static sskin_status add_bodies(const sskin_take_rows *list, sskin_take *take, uint32_t *place) {
    const sskin_take *names = list->names != NULL ? list->names : list->rows;
    uint32_t *order = place + names->body_count;
    for (size_t i = 0; i < names->body_count; i++)
        order[i] = (uint32_t)i;
    if (list->names != NULL)
        SSKIN_TRY(sskin_sort(order, names->body_count, sizeof *order, name_before, names));

    for (size_t i = 0; i < names->body_count; i++) {
        const sskin_body *like = &list->rows->bodies[list->names != NULL ? 0 : i];
        sskin_body *added;
        place[order[i]] = (uint32_t)i;
        SSKIN_TRY(sskin_progress((double)i / (double)names->body_count));
        SSKIN_TRY(sskin_take_add_blank(take, names->bodies[order[i]].name, like->inactive != NULL,
                                       like->joints != NULL, &added));
    }
    return SSKIN_OK;
}

static void copy_sample(const sskin_body *from, size_t row, const sskin_body *to, size_t frame) {
    memcpy(to->xy + 2 * frame, from->xy + 2 * row, 2 * sizeof *to->xy);
    to->heading[frame] = from->heading[row];
    if (from->inactive != NULL)
        to->inactive[frame] = from->inactive[row];
    if (from->joints != NULL)
        memcpy(to->joints + 2 * frame, from->joints + 2 * row, 2 * sizeof *to->joints);
}

static sskin_status fill(const sskin_take_rows *list, sskin_take *take, uint32_t *place) {
    enum { REPORT_EVERY = 256 }; /* rows, which may each hold thousands of bodies */
    const sskin_take *rows = list->rows;
    SSKIN_TRY(add_bodies(list, take, place));
    for (size_t i = 0; sskin_take_warning(rows, i) != NULL; i++)
        SSKIN_TRY(sskin_take_add_warning(take, sskin_take_warning(rows, i)));

    for (size_t i = 0, frame = 0; i < rows->frames; i++) {
        const size_t row = sskin_rows_at(list, i);
        const size_t first = list->names != NULL ? place[list->owner[row]] : 0;
        if (i % REPORT_EVERY == 0)
            SSKIN_TRY(sskin_progress((double)i / (double)rows->frames));

        frame += i > 0 && rows->time[row] != take->time[frame];
        take->time[frame] = rows->time[row];
        for (size_t body = 0; body < rows->body_count; body++)
            copy_sample(&rows->bodies[body], row, &take->bodies[first + body], frame);
    }
    return SSKIN_OK;
}

sskin_status sskin_rows_arrange(sskin_take_rows *list, size_t frames) {
    if (list->names == NULL && list->order == NULL)
        return sskin_rows_reserve(list, frames);

    const size_t bodies = (list->names != NULL ? list->names : list->rows)->body_count;
    SSKIN_TRY(sskin_take_check_size(frames, bodies));
    sskin_take *take = calloc(1, sizeof *take);
    uint32_t *place = calloc(2 * bodies, sizeof *place);
    sskin_status status = SSKIN_OK;
    if (take == NULL || place == NULL || (take->time = calloc(frames, sizeof(double))) == NULL)
        status = SSKIN_OUT_OF_MEMORY();

    if (status == SSKIN_OK) {
        take->frames = frames;
        status = fill(list, take, place);
    }
    sskin_take_free(status == SSKIN_OK ? list->rows : take);
    if (status == SSKIN_OK)
        list->rows = take;
    free(place);
    return status;
}
