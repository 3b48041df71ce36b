/* Parameter tables. A handle keeps its values as an array of doubles in the table's order. */
#ifndef SSKIN_CORE_PARAMETERS_H
#define SSKIN_CORE_PARAMETERS_H

#include <sskin/core.h>

typedef struct {
    const char *owner; /* for messages: "model" */
    const sskin_parameter *rows;
    size_t count;
} sskin_parameter_table;

/* NULL past the last row. */
const sskin_parameter *sskin_parameters_row(const sskin_parameter_table *table, size_t index);

void sskin_parameters_reset(const sskin_parameter_table *table, double *values);

sskin_status sskin_parameters_find(const sskin_parameter_table *table, const char *name,
                                   size_t *index);

sskin_status sskin_parameters_set(const sskin_parameter_table *table, double *values,
                                  const char *name, double value);

sskin_status sskin_parameters_get(const sskin_parameter_table *table, const double *values,
                                  const char *name, double *value);

/* Finds the first `length` letters of `name` in a list that ends with NULL. If they are not there,
 * the message gives the list. `kind` is what it holds: "gait". */
sskin_status sskin_find_name(const char *kind, const char *(*name_at)(size_t), const char *name,
                             size_t length, size_t *index);

/* Also serves plain arguments: describe one with a row of its own. */
sskin_status sskin_parameter_check(const sskin_parameter *parameter, double value);

#endif
