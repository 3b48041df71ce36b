/* Numbers and cells as text, and safe output files. */
#ifndef SSKIN_TEXT_H
#define SSKIN_TEXT_H

#include <sskin/core.h>

#endif
