/* Users' text in a CSV cell. */
#ifndef SSKIN_TEXT_CSV_TEXT_H
#define SSKIN_TEXT_CSV_TEXT_H

#include <sskin/text.h>

/* The text of a cell that sskin_csv_write_text wrote: without the apostrophe before a formula. */
const char *sskin_csv_unguard(const char *cell);

#endif
