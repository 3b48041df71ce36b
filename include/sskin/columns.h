/* Results with named columns. A later release may add columns, so find them by name.
 * The arrays and texts that a result gives out are its own, and live until it is freed. */
#ifndef SSKIN_COLUMNS_H
#define SSKIN_COLUMNS_H

#include <sskin/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Columns of equal length, each of numbers or of texts, and the warnings that go with them. */
typedef struct sskin_columns sskin_columns;

/* Frees a result; NULL is allowed. */
SSKIN_API void sskin_columns_free(sskin_columns *columns);

/* The length of every column. */
SSKIN_API size_t sskin_columns_rows(const sskin_columns *columns);

/* The name of column `index`, or NULL past the last. */
SSKIN_API const char *sskin_columns_name(const sskin_columns *columns, size_t index);

/* The unit of the named column: "" for pure numbers and texts, and NULL if there is no such. */
SSKIN_API const char *sskin_columns_unit(const sskin_columns *columns, const char *name);

/* The numbers of the named column; an undefined one is NaN. NULL if there is no such column, or if
 * it holds texts, and sskin_last_error() then says which. */
SSKIN_API const double *sskin_columns_numbers(const sskin_columns *columns, const char *name);

/* The texts of the named column, or NULL likewise. */
SSKIN_API const char *const *sskin_columns_texts(const sskin_columns *columns, const char *name);

/* Warning `index`, a sentence for the user, or NULL past the last. */
SSKIN_API const char *sskin_columns_warning(const sskin_columns *columns, size_t index);

/* Gives every row the columns "seed" and "version", to say how random trials were made. They are
 * texts, since a double cannot hold every seed. */
SSKIN_API sskin_status sskin_columns_stamp(sskin_columns *columns, uint64_t seed);

/* The mean of a column, which may come in batches. Start it as {0}. */
typedef struct {
    double count;   /* of the values so far that were not NaN */
    double mean;    /* NaN if there are none */
    double error;   /* its standard error; NaN if there are fewer than two */
    double squares; /* the sum of their squared distances from the mean */
} sskin_mean;

/* Adds `count` values to a mean, but not those that are NaN. How they are split changes nothing. */
SSKIN_API sskin_status sskin_mean_add(sskin_mean *sum, const double *values, size_t count);

#ifdef __cplusplus
}
#endif
#endif
