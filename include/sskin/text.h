/* Cells of CSV, and safe output files. */
#ifndef SSKIN_TEXT_H
#define SSKIN_TEXT_H

#include <sskin/columns.h>

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes one cell of CSV, in quotes where needed. Text that a spreadsheet would run as a formula
 * gets a leading apostrophe. Like fputs, it takes no null pointer, and ferror tells of failure. */
SSKIN_API void sskin_csv_write_text(FILE *stream, const char *text);

/* Writes the names of a result's columns as a row of CSV. */
SSKIN_API sskin_status sskin_csv_write_header(FILE *stream, const sskin_columns *columns);

/* Writes all the rows of a result as CSV. Each starts with a cell `label`, unless that is NULL. */
SSKIN_API sskin_status sskin_csv_write_rows(FILE *stream, const char *label,
                                            const sskin_columns *columns);

/* The files that one job writes. They replace their targets only when all are whole. A link is
 * written through. A device, a pipe or a descriptor ("-", /dev/stdout, /dev/fd/3) is written as a
 * stream, from where it stands. A name that ends in .gz is gzipped. A file that is replaced keeps
 * its owner, group and mode, or cannot be opened. */
typedef struct sskin_outputs sskin_outputs;

/* Makes an empty set of outputs. */
SSKIN_API sskin_status sskin_outputs_new(sskin_outputs **outputs);

/* Closes the streams, drops what was not committed, and frees the set; NULL is allowed. */
SSKIN_API void sskin_outputs_free(sskin_outputs *outputs);

/* Names an input of the job ("-" is standard input). SSKIN_INVALID if it is one of the outputs. */
SSKIN_API sskin_status sskin_outputs_protect(sskin_outputs *outputs, const char *path);

/* Opens a stream, which the set owns. SSKIN_INVALID if `path` is an input or another output, under
 * any name. */
SSKIN_API sskin_status sskin_outputs_open(sskin_outputs *outputs, const char *path, FILE **stream);

/* Closes one stream early, or all if `stream` is NULL, and reports any write that failed. */
SSKIN_API sskin_status sskin_outputs_close(sskin_outputs *outputs, FILE *stream);

/* Closes and forgets the output that was opened as `path`. Its target stays as it was. */
SSKIN_API sskin_status sskin_outputs_drop(sskin_outputs *outputs, const char *path);

/* Closes all the streams and, if no write failed, puts the files in place. */
SSKIN_API sskin_status sskin_outputs_commit(sskin_outputs *outputs);

/* Deletes the unfinished files and does nothing else, so that a signal handler may call it. */
SSKIN_API void sskin_outputs_abandon(const sskin_outputs *outputs);

#ifdef __cplusplus
}
#endif
#endif
