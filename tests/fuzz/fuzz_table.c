/* Any bytes as a table whose first row is the header. Seed it with tests/data/takes. */
#include "core/error.h"
#include "fuzz/input_file.h"
#include "table/read/table.h"

#include <math.h>
#include <string.h>

static void check_cell(sskin_table *table, size_t column) {
    double value, factor;
    sskin_table_unit(table, column, SSKIN_LENGTH, &factor);
    if (sskin_table_number(table, column, &value) != SSKIN_OK || isnan(value))
        return;
    const char *cell = sskin_cell(&table->row, column);
    if (isinf(value) || (!strpbrk(cell, ",\xE2") && value != strtod(cell, NULL)))
        abort();
}

static void read_all(sskin_table *table) {
    if (!sskin_table_next(table) || sskin_table_use_header(table) != SSKIN_OK)
        return;

    size_t column;
    sskin_table_require(table, "time", &column);
    while (sskin_table_next(table))
        for (column = 0; column <= table->row.count; column++)
            check_cell(table, column);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    sskin_table table = {0};
    if (sskin_source_from_file(input_file(data, size), &table.source) == SSKIN_OK)
        read_all(&table);
    sskin_table_close(&table);
    return 0;
}
