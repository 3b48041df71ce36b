/* Without libcsv no file opens, so the readers above need no case of their own. */
#include "core/parts.h"
#include "io/table/rows.h"

sskin_status sskin_rows_open(const char *path, sskin_rows **rows) {
    (void)path;
    (void)rows;
    return sskin_part_missing(SSKIN_PART_FILES);
}

void sskin_rows_close(sskin_rows *rows) {
    (void)rows;
}

char sskin_rows_separator(const sskin_rows *rows) {
    (void)rows;
    return ',';
}

sskin_status sskin_rows_next(sskin_rows *rows, sskin_row *row) {
    (void)rows;
    (void)row;
    return sskin_part_missing(SSKIN_PART_FILES);
}
