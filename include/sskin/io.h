/* Takes in CSV files. Reading needs the part "files"; writing does not. */
#ifndef SSKIN_IO_H
#define SSKIN_IO_H

#include <sskin/take.h>
#include <sskin/text.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a file may not say itself: its frame rate, scale, up axis and column names. */
typedef struct sskin_reader sskin_reader;

/* Values of the parameter "up". Unset, it is Y for Motive and Z for the rest, but a file whose
 * bodies move along that axis is refused. */
enum { SSKIN_UP_Y = 0, SSKIN_UP_Z = 1, SSKIN_UP_UNSET = 2 };

/* Makes a reader with the default settings. */
SSKIN_API sskin_status sskin_reader_new(sskin_reader **reader);

/* Frees a reader; NULL is allowed. */
SSKIN_API void sskin_reader_free(sskin_reader *reader);

/* Row `index` of the reader's parameter table, or NULL past the last. */
SSKIN_API const sskin_parameter *sskin_reader_parameter(size_t index);

/* Sets a parameter. */
SSKIN_API sskin_status sskin_reader_set(sskin_reader *reader, const char *name, double value);

/* Reads a parameter. */
SSKIN_API sskin_status sskin_reader_get(const sskin_reader *reader, const char *name,
                                        double *value);

/* Says what the columns mean, in one row of CSV. Either it names every column in order, in place of
 * any header: "clock,time,a_x,a_y", where unknown names such as clock are skipped. Or it names the
 * file's own headers, and the other columns are skipped: "time (ns)=stamp,a_x=pose.x,a_y=pose.y".
 * NULL removes them. */
SSKIN_API sskin_status sskin_reader_set_columns(sskin_reader *reader, const char *names);

/* Reads a plain table, or an export of Motive, Vicon or TrackMate, into a new take, in SI units and
 * in order of time. The file may be gzipped, and "-" is standard input. Times that are the rounded
 * points of a grid take its exact step. See sskin_take_warning for what was left unread. */
SSKIN_API sskin_status sskin_reader_read(const sskin_reader *reader, const char *path,
                                         sskin_take **take);

/* The same for a table in memory. Column i is called names[i], and holds `rows` numbers or, if
 * numbers[i] is NULL, as many texts. Messages count the names as line 1. */
SSKIN_API sskin_status sskin_reader_read_arrays(const sskin_reader *reader, size_t columns,
                                                size_t rows, const char *const *names,
                                                const double *const *numbers,
                                                const char *const *const *texts, sskin_take **take);

/* Writes the wide form, with every digit of each number. On failure `path` is left as it was. */
SSKIN_API sskin_status sskin_take_write(const sskin_take *take, const char *path);

/* The same, to an open stream, which is flushed. */
SSKIN_API sskin_status sskin_take_write_stream(const sskin_take *take, FILE *stream);

/* SSKIN_INVALID if an output would replace what may be measurements: a recording, a file that
 * starts as one of the inputs does, or a binary file that is no picture. It looks at the old files
 * alone, so call it before the work. */
SSKIN_API sskin_status sskin_outputs_spare_recordings(sskin_outputs *outputs);

#ifdef __cplusplus
}
#endif
#endif
