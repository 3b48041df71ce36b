/* Reading an arena file: its version, then parameters and blocks of rows in any order, then "end".
 */
#include "arena/file.h"
#include "arena/handle.h"
#include "core/error.h"
#include "core/number.h"
#include "core/work.h"
#include "table/input.h"

#include <sskin/scenes.h>

#include <stdlib.h>
#include <string.h>

/* The largest arena, with a long gait for each robot and the most holds and commands, is smaller.
 */
enum { MAX_BYTES = 1100000000, MAX_GAITS = 1000, LINES_PER_REPORT = 65536 };

/* One more than the longest row, so that a longer one shows. */
enum { MAX_WORDS = DRIVE_WIDTH + 1 };

typedef struct {
    char *rest;  /* the text after the current line */
    size_t size; /* of the whole text */
    size_t line, blamed_line;
    char *words[MAX_WORDS];
    size_t word_count; /* 0 at the end of the text */
    const char *start;

    sskin_arena *arena;
    double values[ARENA_PARAMETER_COUNT];
    size_t value_lines[ARENA_PARAMETER_COUNT]; /* 0 if not given */
    sskin_gait *gaits[MAX_GAITS];
    size_t gait_count;
} reading;

static void split_line(reading *file) {
    char *line = file->rest;
    char *end = line + strcspn(line, "\r\n");
    file->rest = end + (end[0] != '\0') + (end[0] == '\r' && end[1] == '\n');
    file->line++;

    *end = '\0';
    line[strcspn(line, "#")] = '\0';

    static const char *const between = " \t=";
    char *state = NULL;
    for (char *word = strtok_r(line, between, &state); word && file->word_count < MAX_WORDS;
         word = strtok_r(NULL, between, &state)) {
        file->words[file->word_count++] = word;
        if (strcmp(file->words[0], UNCERTAINTY_WORD) == 0) {
            file->words[1] = state; /* the rest of the line, uncut */
            return;
        }
    }
}

/* Moves to the next line that has words. */
static sskin_status next_line(reading *file) {
    file->word_count = 0;
    while (file->word_count == 0 && *file->rest != '\0') {
        split_line(file);
        if (file->line % LINES_PER_REPORT == 0)
            SSKIN_TRY(sskin_progress((double)(file->rest - file->start) / (double)file->size));
    }

    file->blamed_line = file->line > 0 ? file->line : 1;
    return SSKIN_OK;
}

static bool starts_with(const reading *file, const char *word) {
    return file->word_count > 0 && strcmp(file->words[0], word) == 0;
}

static bool is_row(const reading *file) {
    return file->word_count > 0 && strchr("0123456789+-.", file->words[0][0]) != NULL;
}

/* What version 1 meant by a parameter that it left out, where the default is now another. */
static sskin_status set_first_defaults(sskin_arena *arena) {
    static const struct {
        const char *name;
        double value;
    } defaults[] = {
        {"friction", 0.75},   {"ring_friction", 0.51}, {"contact_friction", 0.18},
        {"clearance", 0.004}, {"corner_support", 0},   {"sensor_half_angle", 1.15},
        {"servo_speed", 7.9}, {"servo_torque", 0.042}, {"servo_inertia", 1e-4},
        {"servo_gain", 40},   {"servo_ramp", 200},     {"servo_smoothing", 0.06},
        {"step_rate", 960},   {"sweeps", 50},          {"tolerance", 1e-3},
    };

    for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++)
        SSKIN_TRY(sskin_arena_set(arena, defaults[i].name, defaults[i].value));
    return sskin_arena_follow(arena, "ring_friction");
}

static sskin_status read_version(reading *file) {
    double version = 0;
    SSKIN_TRY(next_line(file));
    if (!starts_with(file, ARENA_FILE_KIND) || file->word_count != 2 ||
        !sskin_number_parse(file->words[1], &version))
        return SSKIN_FAIL(SSKIN_FORMAT, "an arena file starts with \"" ARENA_FILE_KIND " %d\"",
                          ARENA_FILE_VERSION);

    if (version == 1)
        SSKIN_TRY(set_first_defaults(file->arena));
    else if (version != ARENA_FILE_VERSION)
        return SSKIN_FAIL(SSKIN_FORMAT, "the file is of version %s, and libsskin %s reads 1 to %d",
                          sskin_number(version).text, sskin_version(), ARENA_FILE_VERSION);
    return next_line(file);
}

static sskin_status read_parameter(reading *file) {
    double present = 0;
    SSKIN_TRY(sskin_arena_get(file->arena, file->words[0], &present));
    size_t index = 0;
    while (!starts_with(file, sskin_arena_parameter(index)->name))
        index++;

    if (file->word_count != 2)
        return SSKIN_FAIL(SSKIN_FORMAT, "%s needs one value, in SI units and with no unit after it",
                          file->words[0]);
    if (file->value_lines[index] != 0)
        return SSKIN_FAIL(SSKIN_FORMAT, "%s was set already, on line %zu", file->words[0],
                          file->value_lines[index]);

    SSKIN_TRY(
        sskin_parameter_parse(sskin_arena_parameter(index), file->words[1], &file->values[index]));
    file->value_lines[index] = file->line;
    return next_line(file);
}

static sskin_status parse_row(const reading *file, const char *block, size_t width, double *row) {
    bool good = file->word_count == width;
    for (size_t i = 0; good && i < width; i++)
        good = sskin_number_parse(file->words[i], &row[i]);

    if (!good)
        return SSKIN_FAIL(SSKIN_FORMAT,
                          "a row of the %s needs %zu number%s, with spaces between them and a "
                          "point for decimals",
                          block, width, width > 1 ? "s" : "");
    return SSKIN_OK;
}

static sskin_status read_gait(reading *file) {
    if (file->gait_count == MAX_GAITS)
        return SSKIN_FAIL(SSKIN_LIMIT, "an arena has at most %d gaits", MAX_GAITS);
    if (file->word_count > 2)
        return SSKIN_FAIL(SSKIN_FORMAT, "give each robot's gait a line of its own");

    sskin_gait **kept = &file->gaits[file->gait_count++];
    if (file->word_count == 2) {
        SSKIN_TRY(sskin_gait_new_named(file->words[1], kept));
        return next_line(file);
    }

    SSKIN_TRY(sskin_gait_from_steps(NULL, 0, kept));
    SSKIN_TRY(next_line(file));
    while (is_row(file)) {
        double step[4];
        SSKIN_TRY(parse_row(file, "gait", 4, step));
        SSKIN_TRY(sskin_gait_append(*kept, step));
        SSKIN_TRY(next_line(file));
    }

    if (sskin_gait_step_count(*kept) == 0)
        return SSKIN_FAIL(SSKIN_FORMAT, "a gait needs a name, or rows of steps below it");
    return SSKIN_OK;
}

static sskin_status read_list(reading *file, sskin_arena_list kind) {
    const char *name = sskin_arena_list_name(kind);
    size_t count = 0, width = 0;
    SSKIN_TRY(sskin_arena_get_list(file->arena, name, NULL, &count, &width));
    if (count > 0)
        return SSKIN_FAIL(SSKIN_FORMAT, "the %s were given already", name);
    if (file->word_count > 1)
        return SSKIN_FAIL(SSKIN_FORMAT, "the rows of the %s go on the lines below it", name);

    SSKIN_TRY(next_line(file));
    while (is_row(file)) {
        double row[MAX_WORDS];
        SSKIN_TRY(parse_row(file, name, width, row));
        SSKIN_TRY(sskin_list_append(&file->arena->lists[kind], kind, row));
        SSKIN_TRY(next_line(file));
    }
    return SSKIN_OK;
}

/* Each of these leaves the file at the line after its own. */
static sskin_status read_entry(reading *file) {
    if (file->word_count == 0)
        return SSKIN_FAIL(SSKIN_FORMAT, "the last line is not \"end\": the file may be cut short");
    if (is_row(file))
        return SSKIN_FAIL(SSKIN_FORMAT, "numbers need \"gait\" or a list's name above them");

    if (starts_with(file, UNCERTAINTY_WORD)) {
        SSKIN_TRY(sskin_uncertainty_read(file->arena, file->words[1]));
        return next_line(file);
    }
    if (starts_with(file, "gait"))
        return read_gait(file);
    for (size_t i = 0; i < ARENA_LIST_COUNT; i++)
        if (starts_with(file, sskin_arena_list_name(i)))
            return read_list(file, i);
    return read_parameter(file);
}

/* A value that is right already is not set, so a parameter that followed another still does. */
static sskin_status set_parameters(reading *file) {
    for (size_t i = 0; i < ARENA_PARAMETER_COUNT; i++)
        if (file->value_lines[i] != 0 && file->values[i] != file->arena->value[i]) {
            file->blamed_line = file->value_lines[i];
            SSKIN_TRY(
                sskin_arena_set(file->arena, sskin_arena_parameter(i)->name, file->values[i]));
        }
    return SSKIN_OK;
}

static sskin_status read_arena(reading *file) {
    SSKIN_TRY(sskin_arena_new(&file->arena));
    SSKIN_TRY(read_version(file));
    while (!starts_with(file, "end"))
        SSKIN_TRY(read_entry(file));

    if (file->word_count == 1)
        SSKIN_TRY(next_line(file));
    if (file->word_count > 0)
        return SSKIN_FAIL(SSKIN_FORMAT, "nothing but comments may follow \"end\"");

    if (file->gait_count > 0)
        SSKIN_TRY(sskin_arena_set_gaits(file->arena, (const sskin_gait *const *)file->gaits,
                                        file->gait_count));
    return set_parameters(file);
}

sskin_status sskin_arena_parse(char *text, const char *name, sskin_arena **arena) {
    reading file = {.start = text, .rest = text, .size = strlen(text)};
    sskin_status status = read_arena(&file);

    for (size_t i = 0; i < file.gait_count; i++)
        sskin_gait_free(file.gaits[i]);

    if (status == SSKIN_OK) {
        *arena = file.arena;
        return SSKIN_OK;
    }

    sskin_arena_free(file.arena);
    if (status == SSKIN_INVALID || status == SSKIN_UNKNOWN_NAME)
        status = SSKIN_FORMAT;
    return SSKIN_FAIL(status, "%s, line %zu: %s", name, file.blamed_line, sskin_last_error());
}

sskin_status sskin_arena_load(const char *path, sskin_arena **arena) {
    SSKIN_REQUIRE(path);
    SSKIN_REQUIRE(arena);

    char *text = NULL;
    SSKIN_TRY(sskin_read_small_file(path, MAX_BYTES, &text));
    const sskin_status status = sskin_arena_parse(text, path, arena);
    free(text);
    return status;
}
