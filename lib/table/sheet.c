#include "table/sheet.h"

#include "core/work.h"
#include "table/result.h"

enum { ROWS_PER_REPORT = 1 << 16 };

sskin_sheet sskin_sheet_open(const sskin_column_head *heads, size_t rows) {
    sskin_sheet sheet = {0};
    sheet.status = sskin_columns_new(rows, &sheet.table);
    double **numbers = sheet.numbers;

    for (; heads->name != NULL && sheet.status == SSKIN_OK; heads++) {
        if (heads->unit != NULL) {
            sheet.status = sskin_columns_add(sheet.table, heads->name, heads->unit, numbers++);
            continue;
        }

        /* This appends the column even to a table that has no row to set. */
        const sskin_status status = sskin_columns_set_text(sheet.table, heads->name, 0, "");
        if (status != SSKIN_INVALID)
            sheet.status = status;
    }
    return sheet;
}

void sskin_sheet_text(sskin_sheet *sheet, const char *name, const char *text) {
    if (sheet->status == SSKIN_OK)
        sheet->status = sskin_columns_set_text(sheet->table, name, sheet->row, text);
}

void sskin_sheet_numbers(sskin_sheet *sheet, const double *values, size_t count) {
    if (sheet->status != SSKIN_OK)
        return;

    for (size_t i = 0; i < count; i++)
        sheet->numbers[i][sheet->row] = values[i];

    if (++sheet->row % ROWS_PER_REPORT == 0)
        sheet->status =
            sskin_progress((double)sheet->row / (double)sskin_columns_rows(sheet->table));
}

sskin_status sskin_sheet_close(sskin_sheet *sheet, sskin_columns **table) {
    if (sheet->status == SSKIN_OK)
        *table = sheet->table;
    else
        sskin_columns_free(sheet->table);
    return sheet->status;
}
