/* From rows to a drift table. Every check is here, for files, C and Python alike. */
#include "core/error.h"
#include "core/parameters.h"
#include "core/work.h"
#include "fit/drift_table.h"

#include <string.h>
#include <strings.h>

/* The `start` rule's steps may differ by this much in their logarithm: 10%. */
static const double STEP_TOLERANCE = 0.1;

static bool are_trials(const drift_rows *rows) {
    return rows->column[COLUMN_V_PAR] != NULL;
}

static sskin_status check_columns(const drift_rows *rows) {
    const double *const *column = rows->column;

    if (rows->count == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "the table has 0 rows; it needs at least 1");
    if (rows->count > MAX_DRIFT_ROWS)
        return SSKIN_FAIL(SSKIN_LIMIT, "the table has %zu rows; the limit is %d", rows->count,
                          MAX_DRIFT_ROWS);

    if (column[COLUMN_RING_MASS] == NULL && column[COLUMN_MASS_RATIO] == NULL)
        return SSKIN_FAIL(SSKIN_INVALID, "the table needs ring_mass or mass_ratio");
    if (are_trials(rows) && column[COLUMN_MEAN_PAR] != NULL)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "there are both v_par and mean_par, so a row could be one trial or the "
                          "summary of many; remove one of the columns");
    if (!are_trials(rows) &&
        !(column[COLUMN_MEAN_PAR] && column[COLUMN_SD_PAR] && column[COLUMN_TRIALS]))
        return SSKIN_FAIL(SSKIN_INVALID, "the table needs mean_par, sd_par and trials, with a row "
                                         "for each ring; or v_par, with a row for each trial");
    return SSKIN_OK;
}

static sskin_status check_cell(const drift_rows *rows, size_t row, drift_column column,
                               bool needed) {
    const sskin_parameter *range = &sskin_drift_columns[column];
    const double value = sskin_drift_cell(rows, column, row);

    if (isnan(value) ? !needed : sskin_parameter_check(range, value) == SSKIN_OK)
        return SSKIN_OK;
    if (isnan(value))
        sskin_set_error("%s is missing; it must be a number", range->name);
    return sskin_drift_blame(rows, row, column);
}

static sskin_status copy_summaries(const drift_rows *rows, sskin_drift_table **table) {
    const bool has_masses = rows->column[COLUMN_RING_MASS] != NULL;

    for (size_t row = 0; row < rows->count; row++) {
        const bool needed[TABLE_COLUMNS] = {
            [COLUMN_RING_MASS] =
                has_masses && isnan(sskin_drift_cell(rows, COLUMN_MASS_RATIO, row)),
            [COLUMN_MASS_RATIO] = !has_masses,
            [COLUMN_TRIALS] = true,
            [COLUMN_MEAN_PAR] = true,
            [COLUMN_SD_PAR] = rows->column[COLUMN_TRIALS][row] > 1};
        for (int column = 0; column < TABLE_COLUMNS; column++)
            SSKIN_TRY(check_cell(rows, row, column, needed[column]));
        SSKIN_TRY(sskin_row_progress(row, rows->count, TABLE_COLUMNS));
    }

    SSKIN_TRY(sskin_drift_table_allocate(rows->count, table));
    for (int column = 0; column < TABLE_COLUMNS; column++)
        for (size_t row = 0; row < rows->count; row++)
            (*table)->column[column][row] = sskin_drift_cell(rows, column, row);
    return SSKIN_OK;
}

static bool has_values(const drift_rows *rows, drift_column column) {
    for (size_t row = 0; rows->column[column] != NULL && row < rows->count; row++)
        if (!isnan(rows->column[column][row]))
            return true;
    return false;
}

/* A column that any trial has, every trial needs. */
static sskin_status check_trials(const drift_rows *rows) {
    bool needed[DRIFT_COLUMNS] = {[COLUMN_RING_MASS] = has_values(rows, COLUMN_RING_MASS),
                                  [COLUMN_MASS_RATIO] = has_values(rows, COLUMN_MASS_RATIO),
                                  [COLUMN_DURATION] = has_values(rows, COLUMN_DURATION),
                                  [COLUMN_V_PAR] = true,
                                  [COLUMN_V_PERP] = has_values(rows, COLUMN_V_PERP)};
    if (!needed[COLUMN_RING_MASS] && !needed[COLUMN_MASS_RATIO])
        needed[rows->column[COLUMN_RING_MASS] ? COLUMN_RING_MASS : COLUMN_MASS_RATIO] = true;

    const double *duration = rows->column[COLUMN_DURATION], *v_par = rows->column[COLUMN_V_PAR];
    for (size_t row = 0; row < rows->count; row++) {
        SSKIN_TRY(sskin_row_progress(row, rows->count, 1));

        /* A recording in which no robot was inactive has no time used, and so no velocity. */
        if (duration != NULL && (isnan(duration[row]) || duration[row] == 0) && isnan(v_par[row]))
            continue;
        for (int column = 0; column <= COLUMN_V_PERP; column++)
            if (needed[column])
                SSKIN_TRY(check_cell(rows, row, column, true));
    }
    return SSKIN_OK;
}

sskin_status sskin_drift_rule_parse(const char *text, double *rule) {
    const char *const *rules = sskin_drift_columns[COLUMN_RULE].choices;

    *rule = NAN;
    if (text == NULL || text[0] == '\0')
        return SSKIN_OK;

    for (int i = 0; rules[i] != NULL; i++)
        if (strcasecmp(text, rules[i]) == 0) {
            *rule = i;
            return SSKIN_OK;
        }
    return SSKIN_FAIL(SSKIN_INVALID, "the rule is \"%.40s\"; allowed: start, midpoint", text);
}

/* NULL if the row states none. */
static const char *rule_of(const drift_rows *rows, size_t row) {
    const double rule = sskin_drift_cell(rows, COLUMN_RULE, row);
    return isnan(rule) ? NULL : sskin_drift_columns[COLUMN_RULE].choices[(int)rule];
}

/* The arguments of "%s %zu" that name a row. */
#define PLACE_OF(rows, row)                                                                        \
    (rows)->line ? "on line" : "at index", (rows)->line ? (rows)->line[row] : (row)

/* The rules measure different things, since `start` turns the ring's jitter into drift. */
static sskin_status check_one_rule(const drift_rows *rows) {
    const char *first = rule_of(rows, 0);

    for (size_t row = 1; rows->column[COLUMN_RULE] != NULL && row < rows->count; row++) {
        const char *rule = rule_of(rows, row);
        if (rule == first)
            continue;

        sskin_set_error("the rule is %s, but %s %s %zu; mixed rules cannot be fitted together, so "
                        "analyze all trials by one rule",
                        rule ? rule : "not given", first ? first : "not given", PLACE_OF(rows, 0));
        return sskin_drift_blame(rows, row, COLUMN_RULE);
    }
    return SSKIN_OK;
}

/* The bias of `start` depends on the time between the frames that were used. With neither the rate
 * nor the length of the recording, the stride stands for that time, and `rate` stays as it is. */
static sskin_status check_one_step(const drift_rows *rows, double *rate) {
    const double *recorded = rows->column[COLUMN_RECORDED], *frames = rows->column[COLUMN_FRAMES];
    const drift_column source =
        has_values(rows, COLUMN_DRIFT_RATE) ? COLUMN_DRIFT_RATE : COLUMN_STRIDE;
    const bool timed = source == COLUMN_DRIFT_RATE || (recorded != NULL && frames != NULL);
    double first_step = 0;
    size_t first_row = 0;

    for (size_t row = 0; row < rows->count; row++) {
        double step = sskin_drift_cell(rows, source, row);
        if (source == COLUMN_DRIFT_RATE) {
            SSKIN_TRY(check_cell(rows, row, source, false));
            step = 1 / step;
        } else if (timed) {
            step *= recorded[row] / (frames[row] - 1);
        }
        if (!(step > 0))
            continue;

        if (first_step == 0) {
            first_step = step;
            first_row = row;
        }
        if (fabs(log(step / first_step)) > STEP_TOLERANCE) {
            sskin_set_error(
                "the step is %.3g %s, but %.3g %s %zu; the start rule depends on it, so "
                "choose strides that give all trials one step, or use the midpoint rule",
                step, timed ? "s" : "frames", first_step, PLACE_OF(rows, first_row));
            return sskin_drift_blame(rows, row, source);
        }
    }

    if (timed && first_step > 0)
        *rate = 1 / first_step;
    return SSKIN_OK;
}

sskin_status sskin_drift_table_build(const drift_rows *rows, sskin_drift_table **table) {
    SSKIN_REQUIRE(table);
    SSKIN_TRY(check_columns(rows));

    const char *rule = rule_of(rows, 0);
    SSKIN_TRY(check_one_rule(rows));

    /* Under another rule the steps may differ, and the table then has no rate. */
    double rate = NAN;
    if (rule != NULL && strcmp(rule, "start") == 0)
        SSKIN_TRY(check_one_step(rows, &rate));
    else
        check_one_step(rows, &rate);

    if (are_trials(rows))
        SSKIN_TRY(check_trials(rows));
    SSKIN_TRY(are_trials(rows) ? sskin_group_trials(rows, table) : copy_summaries(rows, table));

    (*table)->rule = rule;
    (*table)->rate = rate;
    return SSKIN_OK;
}
