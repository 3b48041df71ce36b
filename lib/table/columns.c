#include "table/columns.h"

#include "core/number.h"
#include "core/work.h"
#include "table/csv_text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { ROWS_PER_REPORT = 1 << 16 };

typedef struct {
    const char *name, *unit;
    bool of_texts;
    void *cells; /* doubles, or pointers to texts; those past the table's rows are not yet set */
} column;

typedef struct {
    char **items;
    size_t count;
} text_list;

struct sskin_columns {
    column *items;
    size_t count;
    size_t rows, room;
    text_list texts; /* owns the names, the units and the cells' texts */
    text_list warnings;

    size_t row;  /* the current one */
    size_t next; /* the column after the last that was set, where the next search starts */
    sskin_status status;
};

sskin_status sskin_columns_status(const sskin_columns *table) {
    if (table == NULL || table->status == SSKIN_NO_MEMORY)
        return SSKIN_FAIL(SSKIN_NO_MEMORY, "out of memory for a table");
    return table->status;
}

static bool is_sound(const sskin_columns *table) {
    return table != NULL && table->status == SSKIN_OK;
}

/* A copy that the list owns, or "" after a failure. */
static const char *keep(sskin_columns *table, text_list *list, const char *text) {
    const bool fits =
        is_sound(table) && sskin_grow(&list->items, list->count, sizeof text) == SSKIN_OK;
    char *copy = fits ? strdup(text) : NULL;
    if (copy == NULL) {
        table->status = SSKIN_NO_MEMORY;
        return "";
    }
    list->items[list->count++] = copy;
    return copy;
}

static void free_texts(text_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
}

void sskin_columns_free(sskin_columns *columns) {
    if (columns == NULL)
        return;

    for (size_t i = 0; i < columns->count; i++)
        free(columns->items[i].cells);
    free(columns->items);
    free_texts(&columns->texts);
    free_texts(&columns->warnings);
    free(columns);
}

static void make_room(sskin_columns *table, column *item) {
    const size_t size = item->of_texts ? sizeof(const char *) : sizeof(double);
    void *cells = table->room <= SIZE_MAX / size ? realloc(item->cells, table->room * size) : NULL;
    if (cells != NULL)
        item->cells = cells;
    else
        table->status = SSKIN_NO_MEMORY;
}

static void clear(const column *item, size_t first, size_t end) {
    for (size_t row = first; row < end; row++)
        if (item->of_texts)
            ((const char **)item->cells)[row] = "";
        else
            ((double *)item->cells)[row] = NAN;
}

/* Gives the table at least so many rows. False if it has failed. */
static bool grow(sskin_columns *table, size_t rows) {
    if (!is_sound(table) || rows <= table->rows)
        return is_sound(table);

    if (rows > table->room) {
        table->room = rows > 2 * table->room ? rows : 2 * table->room;
        for (size_t i = 0; i < table->count; i++)
            make_room(table, &table->items[i]);
        if (!is_sound(table))
            return false;
    }

    for (size_t i = 0; i < table->count; i++)
        clear(&table->items[i], table->rows, rows);
    table->rows = rows;
    return true;
}

static column *find(const sskin_columns *columns, const char *name) {
    if (columns == NULL || name == NULL)
        return NULL;

    for (size_t i = 0; i < columns->count; i++) {
        column *item = &columns->items[(columns->next + i) % columns->count];
        if (strcmp(item->name, name) == 0)
            return item;
    }
    return NULL;
}

static column *append(sskin_columns *table, const char *name, const char *unit) {
    table->status = sskin_grow(&table->items, table->count, sizeof *table->items);
    if (!is_sound(table))
        return NULL;

    column *item = &table->items[table->count++];
    *item = (column){.of_texts = unit == NULL};
    item->name = keep(table, &table->texts, name);
    item->unit = keep(table, &table->texts, unit != NULL ? unit : "");
    make_room(table, item);
    if (!is_sound(table))
        return NULL;

    clear(item, 0, table->rows);
    return item;
}

/* The cells of a column of at least so many rows, of texts if `unit` is NULL; NULL on failure. */
static void *cells_of(sskin_columns *table, const char *name, const char *unit, size_t rows) {
    if (table == NULL || !grow(table, rows))
        return NULL;

    const column *item = find(table, name);
    if (item == NULL)
        item = append(table, name, unit);
    if (item == NULL)
        return NULL;

    if (item->of_texts != (unit == NULL)) {
        table->status = SSKIN_FAIL(SSKIN_INVALID, "two columns are named '%.80s'", name);
        return NULL;
    }
    table->next = (size_t)(item - table->items) + 1;
    return item->cells;
}

void sskin_columns_declare(sskin_columns *table, const sskin_column_head *heads) {
    for (; heads != NULL && heads->name != NULL; heads++)
        cells_of(table, heads->name, heads->unit, 0);
}

sskin_columns *sskin_columns_start(const sskin_column_head *heads) {
    sskin_columns *table = calloc(1, sizeof *table);
    if (table != NULL)
        table->room = 1;
    sskin_columns_declare(table, heads);
    return table;
}

double *sskin_columns_fill(sskin_columns *table, const char *name, const char *unit, size_t rows) {
    return cells_of(table, name, unit, rows);
}

void sskin_columns_fill_text(sskin_columns *table, const char *name, const char *text) {
    const char **cells = cells_of(table, name, NULL, 0);
    if (cells == NULL)
        return;

    const char *copy = keep(table, &table->texts, text);
    for (size_t row = 0; row < table->rows; row++)
        cells[row] = copy;
}

void sskin_columns_put(sskin_columns *table, const char *name, const char *unit, double value) {
    double *cells = table != NULL ? cells_of(table, name, unit, table->row + 1) : NULL;
    if (cells != NULL)
        cells[table->row] = value;
}

void sskin_columns_put_text(sskin_columns *table, const char *name, const char *text) {
    const char **cells = table != NULL ? cells_of(table, name, NULL, table->row + 1) : NULL;
    if (cells == NULL)
        return;

    /* A run of equal texts shares one copy. */
    const char *above = table->row > 0 ? cells[table->row - 1] : "";
    cells[table->row] = strcmp(text, above) == 0 ? above : keep(table, &table->texts, text);
}

void sskin_columns_put_row(sskin_columns *table, const sskin_columns *from, size_t row) {
    for (size_t i = 0; i < from->count; i++) {
        const column *item = &from->items[i];
        if (item->of_texts)
            sskin_columns_put_text(table, item->name, ((const char **)item->cells)[row]);
        else
            sskin_columns_put(table, item->name, item->unit, ((double *)item->cells)[row]);
    }
}

void sskin_columns_end_row(sskin_columns *table) {
    if (table != NULL && grow(table, table->row + 1) && ++table->row % ROWS_PER_REPORT == 0)
        table->status = sskin_progress(0);
}

void sskin_columns_add_row(sskin_columns *table, const double *values, size_t count) {
    if (table == NULL || !grow(table, table->row + 1))
        return;

    for (size_t i = 0, used = 0; i < table->count && used < count; i++)
        if (!table->items[i].of_texts)
            ((double *)table->items[i].cells)[table->row] = values[used++];
    sskin_columns_end_row(table);
}

sskin_status sskin_columns_stamp(sskin_columns *columns, uint64_t seed) {
    SSKIN_REQUIRE(columns);
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, seed);

    sskin_columns_fill_text(columns, "seed", digits);
    sskin_columns_fill_text(columns, "version", sskin_version());
    return sskin_columns_status(columns);
}

sskin_status sskin_columns_warn(sskin_columns *table, const char *format, ...) {
    char message[SSKIN_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    sskin_vformat(message, sizeof message, format, arguments);
    va_end(arguments);

    if (is_sound(table))
        keep(table, &table->warnings, message);
    return sskin_columns_status(table);
}

void sskin_columns_copy_warnings(sskin_columns *table, const sskin_columns *from) {
    for (size_t i = 0; sskin_columns_warning(from, i) != NULL; i++)
        sskin_columns_warn(table, "%s", sskin_columns_warning(from, i));
}

sskin_status sskin_columns_finish(sskin_columns *table, sskin_status status,
                                  sskin_columns **result) {
    if (status == SSKIN_OK)
        status = sskin_columns_status(table);

    if (status == SSKIN_OK)
        *result = table;
    else
        sskin_columns_free(table);
    return status;
}

size_t sskin_columns_rows(const sskin_columns *columns) {
    return columns ? columns->rows : 0;
}

const char *sskin_columns_name(const sskin_columns *columns, size_t index) {
    if (columns == NULL || index >= columns->count)
        return NULL;
    return columns->items[index].name;
}

const char *sskin_columns_unit(const sskin_columns *columns, const char *name) {
    const column *item = find(columns, name);
    return item ? item->unit : NULL;
}

const double *sskin_columns_numbers(const sskin_columns *columns, const char *name) {
    const column *item = find(columns, name);
    if (item != NULL && !item->of_texts)
        return item->cells;

    sskin_set_error("the result has no column of numbers named '%.80s'", name ? name : "");
    return NULL;
}

const char *const *sskin_columns_texts(const sskin_columns *columns, const char *name) {
    const column *item = find(columns, name);
    if (item != NULL && item->of_texts)
        return item->cells;

    sskin_set_error("the result has no column of texts named '%.80s'", name ? name : "");
    return NULL;
}

const char *sskin_columns_warning(const sskin_columns *columns, size_t index) {
    if (columns == NULL || index >= columns->warnings.count)
        return NULL;
    return columns->warnings.items[index];
}

/* A flush would show half a table of a run that may yet fail. */
static sskin_status check_stream(FILE *stream) {
    return ferror(stream) ? sskin_check_written(stream, "the table") : SSKIN_OK;
}

sskin_status sskin_csv_write_header(FILE *stream, const sskin_columns *columns) {
    SSKIN_REQUIRE(stream);
    SSKIN_REQUIRE(columns);

    for (size_t i = 0; i < columns->count; i++) {
        sskin_csv_write_text(stream, columns->items[i].name);
        fputc(i + 1 < columns->count ? ',' : '\n', stream);
    }
    return check_stream(stream);
}

sskin_status sskin_csv_write_rows(FILE *stream, const char *label, const sskin_columns *columns) {
    SSKIN_REQUIRE(stream);
    SSKIN_REQUIRE(columns);

    for (size_t row = 0; row < columns->rows && !ferror(stream); row++)
        for (size_t i = 0; i < columns->count; i++) {
            if (i == 0 && label != NULL) {
                sskin_csv_write_text(stream, label);
                fputc(',', stream);
            }

            const column *item = &columns->items[i];
            if (item->of_texts)
                sskin_csv_write_text(stream, ((const char **)item->cells)[row]);
            else
                fputs(sskin_number(((double *)item->cells)[row]).text, stream);
            fputc(i + 1 < columns->count ? ',' : '\n', stream);
        }
    return check_stream(stream);
}
