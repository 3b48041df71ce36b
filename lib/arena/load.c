/* Reading an arena file: its version, parameters and blocks of rows in any order, and "end". */
#include "arena/handle.h"
#include "core/number.h"
#include "core/work.h"
#include "table/input.h"

#include <string.h>

/* The largest arena, with long gaits and the most holds and commands, is smaller. */
enum { MAX_BYTES = 1100000000, LINES_PER_REPORT = 65536 };

/* One more than the longest row, so that a longer one shows. */
enum { MAX_WORDS = DRIVE_WIDTH + 1 };

typedef struct {
    const char *start, *end;
    char *rest; /* the text after the current line */
    size_t line;
    char *words[MAX_WORDS];
    size_t word_count; /* 0 at the end of the text */

    sskin_arena *arena;
    const char *block;     /* the name that stands above the current row, or NULL */
    sskin_arena_list list; /* of that name; ARENA_LIST_COUNT for a gait */
    double values[ARENA_PARAMETER_COUNT];
    size_t value_lines[ARENA_PARAMETER_COUNT]; /* 0 if not given */
} reading;

static bool starts_with(const reading *file, const char *word) {
    return file->word_count > 0 && strcmp(file->words[0], word) == 0;
}

/* Moves to the next line that has words. */
static sskin_status next_line(reading *file) {
    for (file->word_count = 0; file->word_count == 0 && file->rest < file->end;) {
        char *line = file->rest, *end = line + strcspn(line, "\r\n");
        file->rest = end + (end[0] != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        line[strcspn(line, "#")] = '\0';
        if (++file->line % LINES_PER_REPORT == 0)
            SSKIN_TRY(
                sskin_progress((double)(end - file->start) / (double)(file->end - file->start)));

        char *word, *state = NULL;
        while (file->word_count < MAX_WORDS && !starts_with(file, UNCERTAINTY_WORD) &&
               (word = strtok_r(file->word_count ? NULL : line, " \t=", &state)) != NULL)
            file->words[file->word_count++] = word;
        if (starts_with(file, UNCERTAINTY_WORD))
            file->words[1] = state; /* the rest of the line, uncut */
    }
    return SSKIN_OK;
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
    return SSKIN_OK;
}

static sskin_status read_parameter(reading *file) {
    size_t index = 0;
    SSKIN_TRY(sskin_parameters_find(&sskin_arena_table, file->words[0], &index));

    if (file->word_count != 2)
        return SSKIN_FAIL(SSKIN_FORMAT, "%s needs one value, in SI units and with no unit after it",
                          file->words[0]);
    if (file->value_lines[index] != 0)
        return SSKIN_FAIL(SSKIN_FORMAT, "%s was set already, on line %zu", file->words[0],
                          file->value_lines[index]);

    file->value_lines[index] = file->line;
    return sskin_parameter_parse(sskin_arena_parameter(index), file->words[1],
                                 &file->values[index]);
}

static sskin_status read_row(const reading *file) {
    if (file->block == NULL)
        return SSKIN_FAIL(SSKIN_FORMAT, "numbers need \"gait\" or a list's name above them");

    sskin_arena *arena = file->arena;
    size_t width = 4; /* of a gait's step */
    if (file->list < ARENA_LIST_COUNT)
        SSKIN_TRY(sskin_arena_get_list(arena, file->block, NULL, NULL, &width));

    double row[MAX_WORDS];
    for (size_t i = 0; i < width; i++)
        if (file->word_count != width || !sskin_number_parse(file->words[i], &row[i]))
            return SSKIN_FAIL(SSKIN_FORMAT,
                              "a row of the %s needs %zu number%s, with spaces between them and a "
                              "point for decimals",
                              file->block, width, width > 1 ? "s" : "");

    if (file->list < ARENA_LIST_COUNT)
        return sskin_list_append(&arena->lists[file->list], file->list, row);
    return sskin_gait_append(arena->gaits[arena->gait_count - 1], row);
}

static sskin_status start_gait(reading *file) {
    if (file->arena->gait_count == ARENA_MAX_ROBOTS)
        return SSKIN_FAIL(SSKIN_LIMIT, "an arena has at most %d gaits", ARENA_MAX_ROBOTS);
    if (file->word_count > 2)
        return SSKIN_FAIL(SSKIN_FORMAT, "give each robot's gait a line of its own");

    file->block = file->word_count == 1 ? "gait" : NULL;
    return sskin_arena_add_gait(file->arena, file->word_count == 1 ? NULL : file->words[1]);
}

static sskin_status start_list(reading *file) {
    file->block = file->words[0];
    if (file->arena->lists[file->list].count > 0)
        return SSKIN_FAIL(SSKIN_FORMAT, "the %s were given already", file->block);
    if (file->word_count > 1)
        return SSKIN_FAIL(SSKIN_FORMAT, "the rows of the %s go on the lines below it", file->block);
    return SSKIN_OK;
}

static sskin_status read_line(reading *file) {
    const sskin_arena *arena = file->arena;
    if (file->word_count > 0 && strchr("0123456789+-.", file->words[0][0]) != NULL)
        return read_row(file);
    if (arena->gait_count > 0 && sskin_gait_step_count(arena->gaits[arena->gait_count - 1]) == 0)
        return SSKIN_FAIL(SSKIN_FORMAT, "a gait needs a name, or rows of steps below it");
    if (file->word_count == 0)
        return SSKIN_FAIL(SSKIN_FORMAT, "the last line is not \"end\": the file may be cut short");

    file->block = NULL;
    for (file->list = 0; file->list < ARENA_LIST_COUNT; file->list++)
        if (starts_with(file, sskin_arena_list_name(file->list)))
            return start_list(file);
    if (starts_with(file, "gait"))
        return start_gait(file);
    if (starts_with(file, UNCERTAINTY_WORD))
        return sskin_uncertainty_read(file->arena, file->words[1]);
    return starts_with(file, "end") ? SSKIN_OK : read_parameter(file);
}

/* A value that is right already is not set, so a parameter that followed another still does. */
static sskin_status set_parameters(const reading *file) {
    for (size_t i = 0; i < ARENA_PARAMETER_COUNT; i++)
        if (file->value_lines[i] != 0 && file->values[i] != file->arena->value[i])
            SSKIN_TRY(
                sskin_arena_set(file->arena, sskin_arena_parameter(i)->name, file->values[i]));
    return SSKIN_OK;
}

static sskin_status read_arena(reading *file) {
    SSKIN_TRY(read_version(file));
    do {
        SSKIN_TRY(next_line(file));
        SSKIN_TRY(read_line(file));
    } while (!starts_with(file, "end"));

    if (file->word_count == 1)
        SSKIN_TRY(next_line(file));
    if (file->word_count > 0)
        return SSKIN_FAIL(SSKIN_FORMAT, "nothing but comments may follow \"end\"");

    if (file->arena->gait_count == 0)
        SSKIN_TRY(sskin_arena_add_gait(file->arena, "square"));
    return set_parameters(file);
}

sskin_status sskin_arena_parse(char *text, const char *name, sskin_arena **arena) {
    SSKIN_NEW(sskin_arena, made);
    sskin_arena_reset(made);

    reading file = {text, text + strlen(text), text, .arena = made};
    sskin_status status = read_arena(&file);
    if (status == SSKIN_OK)
        return SSKIN_GIVE(made, arena);

    if (status == SSKIN_INVALID || status == SSKIN_UNKNOWN_NAME)
        status = SSKIN_FORMAT;
    return SSKIN_FAIL(status, "%s, line %zu: %s", name, sskin_more(file.line, 1),
                      sskin_last_error());
}

sskin_status sskin_arena_load(const char *path, sskin_arena **arena) {
    SSKIN_REQUIRE(path);
    SSKIN_REQUIRE(arena);

    SSKIN_RELEASED_BY(sskin_free_at) char *text = NULL;
    SSKIN_TRY(sskin_read_small_file(path, MAX_BYTES, &text));
    return sskin_arena_parse(text, path, arena);
}

sskin_status sskin_arena_set_uncertainty(sskin_arena *arena, const char *text) {
    SSKIN_REQUIRE(arena);
    SSKIN_REQUIRE(text);
    SSKIN_NEW(sskin_arena, reader);
    SSKIN_TEMPORARY(char, copy, strlen(text) + 1);
    memcpy(copy, text, strlen(text) + 1);

    reading file = {copy, copy + strlen(copy), copy};
    while (file.rest < file.end) {
        SSKIN_TRY(next_line(&file));
        if (starts_with(&file, UNCERTAINTY_WORD))
            SSKIN_TRY(sskin_uncertainty_read(reader, file.words[1]));
        else if (file.word_count > 0)
            return SSKIN_FAIL(SSKIN_FORMAT,
                              "each line of an uncertainty starts with \"" UNCERTAINTY_WORD "\"");
    }
    return sskin_arena_attach(arena, reader->uncertainty);
}
