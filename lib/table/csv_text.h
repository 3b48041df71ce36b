/* Users' text in a CSV cell. */
#ifndef SSKIN_TABLE_CSV_TEXT_H
#define SSKIN_TABLE_CSV_TEXT_H

#include <sskin/text.h>

#include <stdbool.h>

/* The text of a cell that sskin_csv_write_text wrote: without the apostrophe before a formula. */
const char *sskin_csv_unguard(const char *cell);

/* Flushes a stream, and fails if any write to it has. `what` was written, such as "the gait". */
sskin_status sskin_check_written(FILE *stream, const char *what);

/* True if every byte past ASCII stands in a sequence that has the shape of UTF-8. */
bool sskin_is_utf8(const char *text);

#define SSKIN_NOT_UTF8 "the text is not UTF-8; save the file as CSV in UTF-8"

#endif
