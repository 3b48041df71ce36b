/* Gaits from files: the table that sskin-gait prints, with a row for each step. */
#include "core/error.h"
#include "gait/handle.h"
#include "table/read/table.h"

#include <string.h>
#include <unistd.h>

enum { STEP_CELLS = 4 };

static const char *const names[] = {"servo1_us", "servo2_us", "duration_ms", "jitter_ms", NULL};

static sskin_status read_step(sskin_table *file, const size_t *columns, sskin_gait *gait) {
    double numbers[STEP_CELLS];
    for (size_t i = 0; i < STEP_CELLS; i++) {
        SSKIN_TRY(sskin_table_number(file, columns[i], &numbers[i]));
        if (isnan(numbers[i]))
            return SSKIN_TABLE_FAIL(file, columns[i], "a step needs a number here");
    }

    if (sskin_gait_append(gait, numbers) != SSKIN_OK)
        return SSKIN_TABLE_FAIL(file, SSKIN_NO_COLUMN, "%s", sskin_last_error());
    return SSKIN_OK;
}

/* Every column is required, so that a misspelt jitter_ms cannot pass for no jitter. */
static sskin_status read_steps(sskin_table *file, sskin_gait *gait) {
    size_t columns[STEP_CELLS];
    SSKIN_TRY(sskin_table_find_header(file, names));
    for (size_t i = 0; i < STEP_CELLS; i++)
        SSKIN_TRY(sskin_table_require(file, names[i], &columns[i]));

    for (bool more;;) {
        SSKIN_TRY(sskin_table_next(file, &more));
        if (!more)
            return SSKIN_OK;
        SSKIN_TRY(read_step(file, columns, gait));
    }
}

static sskin_status read_table(const char *path, sskin_gait *gait) {
    sskin_table *file = NULL;
    SSKIN_TRY(sskin_table_open(path, &file));

    const sskin_status status = read_steps(file, gait);
    sskin_table_close(file);
    return status;
}

sskin_status sskin_gait_open(const char *name, sskin_gait **gait) {
    const sskin_status named = sskin_gait_new_named(name, gait);
    if (named != SSKIN_UNKNOWN_NAME)
        return named;

    /* A bare word that is no file is more likely a misspelt name. */
    if (strpbrk(name, "./") == NULL && strcmp(name, "-") != 0 && access(name, F_OK) != 0)
        return named;

    sskin_gait made = {0};
    if (sskin_gait_is_header(name))
        SSKIN_TRY(sskin_gait_read_header(name, &made));
    else
        SSKIN_TRY(read_table(name, &made));
    return sskin_gait_clone(&made, gait);
}
