/* Gait files, as a table or as a header for the firmware. */
#include "core/number.h"
#include "gait/handle.h"
#include "table/csv_text.h"
#include "table/input.h"
#include "table/outputs.h"
#include "table/read/table.h"

#include <unistd.h>

#define MACRO "#define SSKIN_GAIT_CUSTOM"

/* The longest gait takes 35 kB. */
enum { MAX_HEADER_BYTES = 1 << 18 };

static sskin_status write_table(const void *content, FILE *stream) {
    const sskin_gait *gait = content;
    fputs("servo1_us,servo2_us,duration_ms,jitter_ms\n", stream);
    for (const sskin_step *step = gait->steps; step < gait->steps + gait->count; step++)
        fprintf(stream, "%d,%d,%d,%d\n", step->pulse_us[0], step->pulse_us[1], step->duration_ms,
                step->jitter_ms);
    return sskin_check_written(stream, "the gait");
}

static sskin_status write_header(const void *content, FILE *stream) {
    const sskin_gait *gait = content;
    fputs("/* A gait for the libsskin firmware, written by sskin-gait.\n"
          " * Each step is {{servo1_us, servo2_us}, duration_ms, jitter_ms}. */\n" MACRO,
          stream);
    for (const sskin_step *step = gait->steps; step < gait->steps + gait->count; step++)
        fprintf(stream, "%s \\\n    {{%d, %d}, %d, %d}", step > gait->steps ? "," : "",
                step->pulse_us[0], step->pulse_us[1], step->duration_ms, step->jitter_ms);
    fputc('\n', stream);
    return sskin_check_written(stream, "the gait");
}

sskin_status sskin_gait_save_stream(const sskin_gait *gait, sskin_gait_form form, FILE *stream) {
    SSKIN_REQUIRE(gait);
    SSKIN_REQUIRE(stream);
    if (form != SSKIN_GAIT_TABLE && form != SSKIN_GAIT_HEADER)
        return SSKIN_FAIL(SSKIN_INVALID, "form is %d; allowed: 0 (table), 1 (header)", (int)form);
    return form == SSKIN_GAIT_HEADER ? write_header(gait, stream) : write_table(gait, stream);
}

sskin_status sskin_gait_save(const sskin_gait *gait, const char *path) {
    SSKIN_REQUIRE(gait);
    SSKIN_REQUIRE(path);

    const char *ending = strrchr(path, '.');
    const bool is_header = ending != NULL && strcmp(ending, ".h") == 0;
    return sskin_write_file(path, is_header ? write_header : write_table, gait);
}

static void blank_comments(char *text) {
    for (char *at = text; (at = strchr(at, '/')) != NULL; at++) {
        const char *end = NULL;
        if (at[1] == '/')
            memset(at, ' ', strcspn(at, "\n"));
        else if (at[1] == '*' && (end = strstr(at + 2, "*/")) != NULL)
            memset(at, ' ', (size_t)(end + 2 - at));
        else if (at[1] == '*')
            return;
    }
}

/* Takes what write_header writes, with any spacing and comments. It is no C compiler. */
static sskin_status parse_header(char *text, sskin_gait *gait) {
    blank_comments(text);

    static const char *const between = ", \\\t\r\n";
    const char *at = strstr(text, MACRO);
    if (at == NULL)
        return SSKIN_FAIL(SSKIN_FORMAT, "it has no '" MACRO "', so it is no gait's header");

    at += strlen(MACRO);
    do {
        char cells[4][10];
        int length = 0;
        at += strspn(at, between);
        sscanf(at, "{ { %9[0-9] , %9[0-9] } , %9[0-9] , %9[0-9] }%n", cells[0], cells[1], cells[2],
               cells[3], &length);

        /* To a compiler, a number that starts with 0 is octal. */
        double step[4];
        bool good = length > 0;
        for (size_t i = 0; good && i < 4; i++)
            good = sskin_number_parse(cells[i], &step[i]) && (cells[i][0] != '0' || step[i] == 0);
        if (!good)
            return SSKIN_FAIL(SSKIN_FORMAT,
                              "step %d is not {{servo1_us, servo2_us}, duration_ms, jitter_ms}, "
                              "in plain whole numbers",
                              gait->count + 1);

        SSKIN_TRY(sskin_gait_append(gait, step));
        at += length;
    } while (at[strspn(at, between)] != '\0');

    return SSKIN_OK;
}

/* Every column is required, so that a misspelt jitter_ms cannot pass for no jitter. */
static sskin_status read_table(const char *path, sskin_gait *gait) {
    enum { STEP_CELLS = 4 };
    static const char *const names[] = {"servo1_us", "servo2_us", "duration_ms", "jitter_ms", NULL};
    SSKIN_RELEASED_BY(sskin_table_close) sskin_table file = {0};
    size_t columns[STEP_CELLS];
    SSKIN_TRY(sskin_table_open(&file, path, names));
    for (size_t i = 0; i < STEP_CELLS; i++)
        SSKIN_TRY(sskin_table_require(&file, names[i], &columns[i]));

    while (sskin_table_next(&file)) {
        double numbers[STEP_CELLS];
        for (size_t i = 0; i < STEP_CELLS; i++) {
            SSKIN_TRY(sskin_table_number(&file, columns[i], &numbers[i]));
            if (isnan(numbers[i]))
                return SSKIN_TABLE_FAIL(&file, columns[i], "a step needs a number here");
        }
        if (sskin_gait_append(gait, numbers) != SSKIN_OK)
            return SSKIN_TABLE_FAIL(&file, SSKIN_NO_COLUMN, "%s", sskin_last_error());
    }
    return file.status;
}

/* A file that is C is meant as a firmware header. A pipe can be read only once, so it is taken for
 * a table. */
static sskin_status read_file(const char *path, sskin_gait *gait) {
    struct stat kind;
    SSKIN_RELEASED_BY(sskin_free_at) char *text = NULL;
    if (stat(path, &kind) != 0 || !S_ISREG(kind.st_mode) ||
        sskin_read_small_file(path, MAX_HEADER_BYTES, &text) != SSKIN_OK ||
        !strstr(text, "#define"))
        return read_table(path, gait);

    if (parse_header(text, gait) != SSKIN_OK)
        return SSKIN_FAIL(SSKIN_FORMAT, "%s: %s", path, sskin_last_error());
    return SSKIN_OK;
}

sskin_status sskin_gait_open(const char *name, sskin_gait **gait) {
    const sskin_status named = sskin_gait_new_named(name, gait);
    if (named != SSKIN_UNKNOWN_NAME)
        return named;

    /* A bare word that is no file is more likely a misspelt name. */
    if (strpbrk(name, "./") == NULL && strcmp(name, "-") != 0 && access(name, F_OK) != 0)
        return named;

    sskin_gait made = {0};
    SSKIN_TRY(read_file(name, &made));
    return sskin_gait_clone(&made, gait);
}
