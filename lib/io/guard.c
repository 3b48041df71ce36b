/* Which files an output must not replace. */
#include "io/forms/layout.h"
#include "table/input.h"
#include "table/outputs.h"

/* What libsskin writes, other than takes and results. Some of it is rows of numbers too. */
static bool is_own_kind(const char *start) {
    static const char *const marks[] = {"\x89PNG", "GIF8",    "%PDF",       "<?xml ", "sskin-",
                                        "/* A ",   "digraph", "servo1_us,", NULL};
    for (const char *const *mark = marks; *mark != NULL; mark++)
        if (strncmp(start, *mark, strlen(*mark)) == 0)
            return true;
    return false;
}

enum { START_SIZE = 256 }; /* enough to tell headers apart */

/* False if the file is not text, as with a workbook, UTF-16 or damaged gzip. */
static bool read_first_line(const char *path, char line[START_SIZE]) {
    SSKIN_RELEASED_BY(sskin_input_close) sskin_input input;
    *line = '\0';
    if (sskin_input_open(path, &input) != SSKIN_OK ||
        sskin_input_read(&input, START_SIZE) != SSKIN_OK)
        return false;

    snprintf(line, START_SIZE, "%.*s", (int)strcspn(input.buffer, "\r\n"), input.buffer);
    return strlen(input.buffer) == input.end;
}

/* A pair of files that has passed once is not read again, so many inputs stay cheap. */
static bool may_hold_measurements(const sskin_outputs *outputs, const sskin_job_file *output) {
    char own[START_SIZE], other[START_SIZE];
    const bool is_text = read_first_line(output->target, own);
    if (is_own_kind(own))
        return false;

    for (const sskin_job_file *file = outputs->files; file != NULL; file = file->next)
        if (file->is_input && file->target != NULL && file->is_stored &&
            !(file->has_passed && output->has_passed) && read_first_line(file->target, other) &&
            strcmp(own, other) == 0)
            return true;
    if (output->has_passed)
        return false;

    SSKIN_RELEASED_BY(sskin_table_close) sskin_table table = {0};
    SSKIN_RELEASED_BY(sskin_layout_release) sskin_layout layout = {&table};
    const sskin_status opened = sskin_source_from_file(output->target, &table.source);
    return !is_text || opened == SSKIN_FORMAT ||
           (opened == SSKIN_OK && sskin_find_recording(&layout));
}

sskin_status sskin_outputs_spare_recordings(sskin_outputs *outputs) {
    SSKIN_REQUIRE(outputs);
    for (const sskin_job_file *file = outputs->files; file != NULL; file = file->next)
        if (file->is_stored && file->temporary != NULL && may_hold_measurements(outputs, file))
            return SSKIN_FAIL(SSKIN_INVALID, "%s looks like a recording or an input", file->path);

    for (sskin_job_file *file = outputs->files; file != NULL; file = file->next)
        file->has_passed = true;
    return SSKIN_OK;
}
