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

static sskin_status read_all(sskin_table *table) {
    bool more;
    SSKIN_TRY(sskin_table_next(table, &more));
    if (more)
        SSKIN_TRY(sskin_table_use_header(table));
    size_t column;
    sskin_table_require(table, "time", &column);
    while (more) {
        SSKIN_TRY(sskin_table_next(table, &more));
        for (column = 0; more && column <= table->row.count; column++)
            check_cell(table, column);
    }
    return SSKIN_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    sskin_table *table = NULL;
    if (sskin_table_open(input_file(data, size), &table) == SSKIN_OK)
        read_all(table);
    sskin_table_close(table);
    return 0;
}
