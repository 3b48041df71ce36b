#include "common/table.h"

#include <errno.h>
#include <string.h>

static void end_cell(FILE *file, char end) {
    if (fputc(end, file) == EOF || ferror(file))
        cli_fail("cannot write the output: %s", strerror(errno));
}

void table_number(FILE *file, double value, char end) {
    char text[SSKIN_NUMBER_SIZE];
    fwrite(text, 1, sskin_number_format(value, text), file);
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
