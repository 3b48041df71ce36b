/* Users' text in a CSV cell. The example programs compile this too. */
#ifndef SSKIN_TEXT_CSV_TEXT_H
#define SSKIN_TEXT_CSV_TEXT_H

#include <stdio.h>

/* Writes one cell, quoted where needed. Text that a spreadsheet would run as a formula gets a
 * leading apostrophe. */
void sskin_csv_write_text(FILE *file, const char *text);

/* The text of a cell that was written as above: without that apostrophe. */
const char *sskin_csv_unguard(const char *cell);

#endif
