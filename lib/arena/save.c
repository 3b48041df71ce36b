/* Writing an arena file. */
#include "arena/handle.h"
#include "core/number.h"
#include "core/work.h"
#include "table/csv_text.h"
#include "table/outputs.h"

enum { COMMENT_COLUMN = 30 };

static void write_parameter(const sskin_parameter *row, double value, FILE *stream) {
    int length = fprintf(stream, "%s = ", row->name);
    if (row->choices != NULL)
        length += fprintf(stream, "%s", row->choices[(size_t)value]);
    else
        length += fprintf(stream, "%s", sskin_number(value).text);

    fprintf(stream, "%*s # ", length < COMMENT_COLUMN ? COMMENT_COLUMN - length : 0, "");
    if (row->unit[0] != '\0')
        fprintf(stream, "%s: ", row->unit);
    fprintf(stream, "%s\n", row->meaning);
}

static void write_gait(const sskin_gait *gait, FILE *stream) {
    fputs("\ngait # servo1_us servo2_us duration_ms jitter_ms\n", stream);
    const sskin_step *steps = sskin_gait_step_list(gait);
    for (const sskin_step *step = steps; step < steps + sskin_gait_step_count(gait); step++)
        fprintf(stream, "%d %d %d %d\n", step->pulse_us[0], step->pulse_us[1], step->duration_ms,
                step->jitter_ms);
}

static sskin_status write_list(const sskin_list *list, const char *name, FILE *stream) {
    if (list->count > 0)
        fprintf(stream, "\n%s\n", name);
    for (size_t i = 0; i < list->count * list->width; i++) {
        SSKIN_TRY(sskin_row_progress(i, list->count * list->width, 1));
        fputs(sskin_number(list->rows[i]).text, stream);
        fputc((i + 1) % list->width ? ' ' : '\n', stream);
    }
    return SSKIN_OK;
}

sskin_status sskin_arena_save_stream(const sskin_arena *arena, FILE *stream) {
    SSKIN_REQUIRE(arena);
    SSKIN_REQUIRE(stream);

    fprintf(stream, ARENA_FILE_KIND " %d\n# Written by libsskin %s.\n\n", ARENA_FILE_VERSION,
            sskin_version());
    for (size_t i = 0; i < ARENA_PARAMETER_COUNT; i++)
        write_parameter(sskin_arena_parameter(i), arena->value[i], stream);
    for (size_t i = 0; i < arena->gait_count; i++)
        write_gait(arena->gaits[i], stream);
    for (size_t i = 0; i < ARENA_LIST_COUNT; i++)
        SSKIN_TRY(write_list(&arena->lists[i], sskin_arena_list_name(i), stream));

    char uncertainty[SSKIN_UNCERTAINTY_SIZE];
    SSKIN_TRY(sskin_arena_get_uncertainty(arena, uncertainty));
    fprintf(stream, "%s%s\nend\n", *uncertainty != '\0' ? "\n" : "", uncertainty);
    return sskin_check_written(stream, "the arena");
}

static sskin_status write_arena(const void *arena, FILE *stream) {
    return sskin_arena_save_stream(arena, stream);
}

sskin_status sskin_arena_save(const sskin_arena *arena, const char *path) {
    SSKIN_REQUIRE(arena);
    SSKIN_REQUIRE(path);
    return sskin_write_file(path, write_arena, arena);
}
