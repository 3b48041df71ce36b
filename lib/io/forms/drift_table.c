/* Drift tables from files: a row for each ring, or a row for each trial. */
#include "fit/fit.h"
#include "table/read/table.h"

typedef struct {
    sskin_table file[1];
    size_t place[DRIFT_COLUMNS]; /* columns of the file, or SSKIN_NO_COLUMN */
    double factor[DRIFT_COLUMNS];

    size_t rows;
    double *column[DRIFT_COLUMNS]; /* NULL unless it has a place */
    size_t *line;
    uint64_t *hash; /* of the text of each row that cannot come twice by chance; else 0 */
    size_t header_repeats;
    bool names_files;
} drift_reader;

static sskin_status find_column(drift_reader *reader, drift_column column, bool per_trial) {
    sskin_table *file = reader->file;
    const char *name = sskin_drift_columns[column].name;
    const bool of_trials = column == COLUMN_V_PAR || column == COLUMN_V_PERP;
    const bool of_means =
        column == COLUMN_TRIALS || (column > COLUMN_DURATION && column < COLUMN_V_PAR);
    size_t *place = &reader->place[column];

    *place = SSKIN_NO_COLUMN;
    if (per_trial ? of_means : of_trials)
        return SSKIN_OK;
    if (column == COLUMN_TRIALS || column == COLUMN_MEAN_PAR || column == COLUMN_SD_PAR ||
        (column == COLUMN_RING_MASS && !sskin_has_label(&file->header, "mass_ratio")))
        SSKIN_TRY(sskin_table_require(file, name, place));
    else
        SSKIN_TRY(sskin_table_column(file, name, place));

    for (sskin_dimension kind = SSKIN_LENGTH; kind <= SSKIN_ANGLE; kind++)
        if (sskin_unit_factor(sskin_span_of(sskin_drift_columns[column].unit), kind) == 1)
            return sskin_table_unit(file, *place, kind, &reader->factor[column]);
    const bool in_percent = sskin_span_is(sskin_table_unit_text(file, *place), "%");
    reader->factor[column] = column == COLUMN_TOWARD_FRACTION && in_percent ? 0.01 : 1;
    return SSKIN_OK;
}

/* Rounded rows may agree by chance. Not so rows that name their file or have many digits, nor the
 * first rows under two copies of the header. */
static uint64_t hash_row(drift_reader *reader) {
    enum { MANY_DIGITS = 12 };
    const sskin_cells *row = &reader->file->row;
    const bool is_first =
        reader->rows == 0 || reader->header_repeats < reader->file->header_repeats;
    reader->header_repeats = reader->file->header_repeats;
    if (!is_first && !reader->names_files &&
        strlen(sskin_cell(row, reader->place[COLUMN_V_PAR])) < MANY_DIGITS)
        return 0;

    uint64_t hash = 14695981039346656037U; /* FNV-1a */
    for (size_t i = 0; i < row->used; i++)
        hash = (hash ^ (unsigned char)row->text[i]) * 1099511628211U;
    return hash;
}

static sskin_status check_copies(const drift_reader *reader) {
    const size_t size = 2 * reader->rows + 1;
    SSKIN_TEMPORARY(uint32_t, slots, size); /* a hash table of rows, plus 1 */

    for (size_t row = 0; row < reader->rows; row++) {
        size_t slot = reader->hash[row] % size;
        while (slots[slot] > 0 && reader->hash[slots[slot] - 1] != reader->hash[row])
            slot = (slot + 1) % size;
        if (slots[slot] > 0 && reader->hash[row] != 0)
            return SSKIN_TABLE_FAIL_AT(
                reader->file, reader->line[row], SSKIN_NO_COLUMN,
                "the row is the same as line %zu, and would count twice; remove it",
                reader->line[slots[slot] - 1]);
        slots[slot] = (uint32_t)row + 1;
    }
    return SSKIN_OK;
}

static sskin_status read_row(drift_reader *reader) {
    sskin_table *file = reader->file;
    if (reader->rows == MAX_DRIFT_ROWS)
        return SSKIN_FAIL(SSKIN_LIMIT, "%s has over %d rows, which is the limit", file->source.name,
                          MAX_DRIFT_ROWS);
    for (size_t column = 1; column < file->row.count; column++)
        SSKIN_TRY(sskin_table_refuse_summary(file, column));

    for (size_t column = 0; column < DRIFT_COLUMNS; column++) {
        const size_t place = reader->place[column];
        if (place == SSKIN_NO_COLUMN)
            continue;

        SSKIN_TRY(sskin_grow(&reader->column[column], reader->rows, sizeof(double)));
        double *value = &reader->column[column][reader->rows];
        if (column != COLUMN_RULE)
            SSKIN_TRY(sskin_table_number(file, place, value));
        else if (sskin_drift_rule_parse(sskin_cell(&file->row, place), value) != SSKIN_OK)
            return SSKIN_TABLE_FAIL(file, place, "%s", sskin_last_error());
        *value *= reader->factor[column];
    }

    SSKIN_TRY(sskin_grow(&reader->hash, reader->rows, sizeof *reader->hash));
    SSKIN_TRY(sskin_grow(&reader->line, reader->rows, sizeof *reader->line));
    reader->hash[reader->rows] = hash_row(reader);
    reader->line[reader->rows++] = file->row.line;
    return SSKIN_OK;
}

static sskin_status blame(const void *context, size_t row, drift_column column) {
    const drift_reader *reader = context;
    return SSKIN_TABLE_FAIL_AT(reader->file, reader->line[row], reader->place[column], "%s",
                               sskin_last_error());
}

static void release(drift_reader *reader) {
    for (size_t column = 0; column < DRIFT_COLUMNS; column++)
        free(reader->column[column]);
    free(reader->line);
    free(reader->hash);
    sskin_table_close(reader->file);
}

sskin_status sskin_drift_table_read(const char *path, sskin_drift_table **table) {
    static const char *const names[] = {"ring_mass", "mass_ratio", "trials", "mean_par",
                                        "sd_par",    "v_par",      NULL};
    SSKIN_REQUIRE(path);
    SSKIN_REQUIRE(table);
    SSKIN_RELEASED_BY(release) drift_reader reader = {0};
    sskin_table *file = reader.file;
    SSKIN_TRY(sskin_table_open(file, path, names));

    const size_t single = sskin_label_find(&file->header, "v_par");
    if (single != SSKIN_NO_COLUMN && sskin_has_label(&file->header, "mean_par"))
        return SSKIN_HEADER_FAIL(file, single,
                                 "there are both v_par and mean_par, so a row could be one trial "
                                 "or the summary of many; remove one of the columns");
    for (drift_column column = 0; column < DRIFT_COLUMNS; column++)
        SSKIN_TRY(find_column(&reader, column, single != SSKIN_NO_COLUMN));
    reader.names_files = sskin_has_label(&file->header, "file|trial");

    while (sskin_table_next(file))
        SSKIN_TRY(read_row(&reader));
    SSKIN_TRY(file->status);
    SSKIN_TRY(check_copies(&reader));

    drift_rows rows = {.count = reader.rows, .line = reader.line, blame, &reader};
    memcpy(rows.column, reader.column, sizeof rows.column);
    return sskin_drift_table_build(&rows, table);
}
