#include "common/table.h"

#include "common/cli.h"
#include "core/number.h"
#include "text/csv_text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void end_cell(FILE *file, char end) {
    if (fputc(end, file) == EOF || ferror(file))
        cli_fail("cannot write the output: %s", strerror(errno));
}

void table_number(FILE *file, double value, char end) {
    fputs(sskin_number(value).text, file);
    end_cell(file, end);
}

void table_text(FILE *file, const char *text, char end) {
    sskin_csv_write_text(file, text);
    end_cell(file, end);
}

void table_row(FILE *file, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        table_number(file, values[i], i + 1 < count ? ',' : '\n');
}

static char end_of_column(const sskin_columns *columns, size_t index) {
    return sskin_columns_name(columns, index + 1) ? ',' : '\n';
}

void table_header(FILE *file, const sskin_columns *columns) {
    const char *name = NULL;
    for (size_t i = 0; (name = sskin_columns_name(columns, i)) != NULL; i++)
        table_text(file, name, end_of_column(columns, i));
}

void table_rows(FILE *file, const sskin_columns *columns) {
    size_t count = 0;
    while (sskin_columns_name(columns, count) != NULL)
        count++;

    const double **numbers = cli_allocate(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = sskin_columns_numbers(columns, sskin_columns_name(columns, i));

    for (size_t row = 0; row < sskin_columns_rows(columns); row++)
        for (size_t i = 0; i < count; i++) {
            const char end = end_of_column(columns, i);
            if (numbers[i] != NULL)
                table_number(file, numbers[i][row], end);
            else
                table_text(file, sskin_columns_texts(columns, sskin_columns_name(columns, i))[row],
                           end);
        }
    free(numbers);
}
