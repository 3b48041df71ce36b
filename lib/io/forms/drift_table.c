/* Drift tables from files: a row for each ring, or a row for each trial. */
#include "fit/drift_table.h"
#include "core/error.h"
#include "io/table/table.h"

#include <math.h>
#include <stdlib.h>

static const char *const rules[] = {"start", "midpoint", NULL};

enum { STRIDE, RECORDED, FRAMES, STEP_COLUMNS };

static const char *const step_columns[STEP_COLUMNS] = {"stride", "recorded", "frames"};

typedef struct {
    sskin_table *file;
    bool per_trial;
    size_t place[COLUMN_COUNT], rule_place; /* columns of the file, or SSKIN_NO_COLUMN */
    double factor[COLUMN_COUNT];            /* to SI */

    size_t rows, capacity;
    double *column[COLUMN_COUNT]; /* NULL unless it has a place */
    size_t *line;
    const char *rule;
    size_t step_place[STEP_COLUMNS];
    double first_step; /* 0 until a row tells it */
    size_t first_step_line;
} drift_reader;

static bool belongs(drift_column column, bool per_trial) {
    if (column == COLUMN_RING_MASS || column == COLUMN_MASS_RATIO || column == COLUMN_DURATION)
        return true;
    return per_trial == (column == COLUMN_V_PAR || column == COLUMN_V_PERP);
}

static sskin_status find_factor(drift_reader *reader, drift_column column) {
    const size_t place = reader->place[column];
    double *factor = &reader->factor[column];
    switch (column) {
    case COLUMN_RING_MASS: return sskin_table_unit(reader->file, place, SSKIN_MASS, factor);
    case COLUMN_DURATION: return sskin_table_unit(reader->file, place, SSKIN_TIME, factor);
    case COLUMN_TOWARD_FRACTION:
        *factor = sskin_span_is(sskin_table_unit_text(reader->file, place), "%") ? 0.01 : 1;
        return SSKIN_OK;
    case COLUMN_MASS_RATIO:
    case COLUMN_TRIALS: *factor = 1; return SSKIN_OK;
    default: return sskin_table_unit(reader->file, place, SSKIN_SPEED, factor);
    }
}

static sskin_status find_columns(drift_reader *reader) {
    sskin_table *file = reader->file;
    SSKIN_TRY(sskin_table_find_header(file, (const char *[]){"ring_mass", "mass_ratio", "trials",
                                                             "mean_par", "sd_par", "v_par", NULL}));
    const size_t single = sskin_row_find(&file->header, "v_par");
    reader->per_trial = single != SSKIN_NO_COLUMN;
    if (reader->per_trial && sskin_row_find(&file->header, "mean_par") != SSKIN_NO_COLUMN)
        return SSKIN_TABLE_FAIL_AT(file, file->header.line, single,
                                   "there are both v_par and mean_par, so a row could be one trial "
                                   "or the summary of many; remove one of the columns");
    for (drift_column column = 0; column < COLUMN_COUNT; column++) {
        const char *name = sskin_drift_columns[column].name;
        const bool required = column == COLUMN_TRIALS || column == COLUMN_MEAN_PAR ||
                              column == COLUMN_SD_PAR ||
                              (column == COLUMN_RING_MASS &&
                               sskin_row_find(&file->header, "mass_ratio") == SSKIN_NO_COLUMN);
        reader->place[column] = SSKIN_NO_COLUMN;
        if (!belongs(column, reader->per_trial))
            continue;
        SSKIN_TRY((required ? sskin_table_require : sskin_table_column)(file, name,
                                                                        &reader->place[column]));
        SSKIN_TRY(find_factor(reader, column));
    }
    for (size_t i = 0; i < STEP_COLUMNS; i++)
        SSKIN_TRY(sskin_table_column(file, step_columns[i], &reader->step_place[i]));
    return sskin_table_column(file, "rule", &reader->rule_place);
}

static sskin_status grow(drift_reader *reader) {
    if (reader->rows >= MAX_DRIFT_ROWS)
        return SSKIN_FAIL(SSKIN_LIMIT, "%s has over %d rows, which is the limit",
                          reader->file->path, MAX_DRIFT_ROWS);
    if (reader->rows < reader->capacity)
        return SSKIN_OK;
    reader->capacity = 2 * reader->capacity + 64;
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        if (reader->place[column] == SSKIN_NO_COLUMN)
            continue;
        double *larger = realloc(reader->column[column], reader->capacity * sizeof *larger);
        if (larger == NULL)
            return SSKIN_OUT_OF_MEMORY();
        reader->column[column] = larger;
    }
    size_t *lines = realloc(reader->line, reader->capacity * sizeof *lines);
    if (lines == NULL)
        return SSKIN_OUT_OF_MEMORY();
    reader->line = lines;
    return SSKIN_OK;
}

/* The rules measure different things, since `start` turns rattling into drift. */
static sskin_status read_rule(drift_reader *reader) {
    const char *text = sskin_table_text(reader->file, reader->rule_place);
    const char *const *rule = rules;
    while (*rule != NULL && !sskin_text_is(text, *rule))
        rule++;
    if (*rule == NULL && *text != '\0')
        return SSKIN_TABLE_FAIL(reader->file, reader->rule_place,
                                "the rule is \"%.40s\"; allowed: start, midpoint", text);
    if (reader->rows > 0 && *rule != reader->rule)
        return SSKIN_TABLE_FAIL(reader->file, reader->rule_place,
                                "the rule is %s, but %s on line %zu; mixed rules cannot be fitted "
                                "together, so analyze all trials by one rule",
                                *rule ? *rule : "not given",
                                reader->rule ? reader->rule : "not given", reader->line[0]);
    reader->rule = *rule;
    return SSKIN_OK;
}

/* The bias of `start` depends on the time between the frames that were used. Without the length of
 * the recording, the stride stands for that time. */
static sskin_status check_step(drift_reader *reader) {
    double value[STEP_COLUMNS];
    for (size_t i = 0; i < STEP_COLUMNS; i++)
        SSKIN_TRY(sskin_table_number(reader->file, reader->step_place[i], &value[i]));
    const bool timed = reader->step_place[RECORDED] != SSKIN_NO_COLUMN &&
                       reader->step_place[FRAMES] != SSKIN_NO_COLUMN;
    const double step = value[STRIDE] * (timed ? value[RECORDED] / (value[FRAMES] - 1) : 1);
    if (reader->first_step == 0 && step > 0)
        reader->first_step = step, reader->first_step_line = reader->file->row.line;
    if (step > 0 && fabs(log(step / reader->first_step)) > 0.1)
        return SSKIN_TABLE_FAIL(reader->file, reader->step_place[STRIDE],
                                "the step is %.3g %s, but %.3g on line %zu; the start rule depends "
                                "on it, so choose strides that give all trials one step, or use "
                                "the midpoint rule",
                                step, timed ? "s" : "frames", reader->first_step,
                                reader->first_step_line);
    return SSKIN_OK;
}

static sskin_status read_row(drift_reader *reader) {
    SSKIN_TRY(grow(reader));
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        if (reader->column[column] != NULL) {
            double *value = &reader->column[column][reader->rows];
            SSKIN_TRY(sskin_table_number(reader->file, reader->place[column], value));
            *value *= reader->factor[column];
        }
    if (reader->rule_place != SSKIN_NO_COLUMN)
        SSKIN_TRY(read_rule(reader));
    if (reader->rule == rules[0])
        SSKIN_TRY(check_step(reader));
    reader->line[reader->rows++] = reader->file->row.line;
    return SSKIN_OK;
}

static sskin_status read_table(drift_reader *reader, sskin_drift_table **table) {
    SSKIN_TRY(find_columns(reader));
    for (bool more;;) {
        SSKIN_TRY(sskin_table_next(reader->file, &more));
        if (!more)
            break;
        SSKIN_TRY(read_row(reader));
    }
    drift_cell fault;
    const sskin_status status =
        (reader->per_trial ? sskin_drift_from_trials : sskin_drift_from_summaries)(
            (const double *const *)reader->column, reader->rows, &fault, table);
    if (status == SSKIN_OK)
        (*table)->rule = reader->rule;
    else if (fault.column != COLUMN_COUNT && fault.row < reader->rows)
        return SSKIN_TABLE_FAIL_AT(reader->file, reader->line[fault.row],
                                   reader->place[fault.column], "%s", sskin_last_error());
    return status;
}

sskin_status sskin_drift_table_read(const char *path, sskin_drift_table **table) {
    SSKIN_REQUIRE(path);
    SSKIN_REQUIRE(table);
    drift_reader reader = {0};
    SSKIN_TRY(sskin_table_open(path, &reader.file));
    const sskin_status status = read_table(&reader, table);
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        free(reader.column[column]);
    free(reader.line);
    sskin_table_close(reader.file);
    return status;
}
