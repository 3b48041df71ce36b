/* Functions of small symmetric matrices. */
#ifndef SSKIN_DESIGN_SYMMETRIC_H
#define SSKIN_DESIGN_SYMMETRIC_H

#include <sskin/core.h>

/* Raises an n by n matrix, with no gaps between its rows, to a power in place. Eigenvalues below
 * `least` count as that, so that even a singular matrix has an inverse. */
sskin_status sskin_symmetric_power(double *matrix, size_t n, double power, double least);

#endif
