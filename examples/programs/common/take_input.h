/* How programs read takes. Put TAKE_INPUT_OPTIONS among a program's options, TAKE_INPUT_TABLE among
 * its tables and TAKE_INPUT_HELP in its description, then call take_input_read for each file. */
#ifndef COMMON_TAKE_INPUT_H
#define COMMON_TAKE_INPUT_H

#include "common/cli.h"

#include <sskin/io.h>
#include <sskin/trial.h>

extern const char *take_input_columns;

#define TAKE_INPUT_OPTIONS                                                                         \
    {                                                                                              \
        "columns", "NAMES", "what the columns mean: time,a_x,... or time=HEADER,a_x=HEADER,...",   \
            .text = &take_input_columns                                                            \
    }

#define TAKE_INPUT_TABLE sskin_reader_parameter

#define TAKE_INPUT_HELP                                                                            \
    "A FILE is an export of Motive, Vicon or TrackMate, or a table with the columns\n"             \
    "time, NAME_x, NAME_y, NAME_heading and NAME_inactive, or with frame or time,\n"               \
    "particle, x and y. It may be gzipped, and - is standard input. Frames need\n"                 \
    "--set frame_rate=HZ, and pixels --set scale=METRES."

/* The part of the analyzer's table that finds glitches and slips. */
const sskin_parameter *take_input_checks(size_t index);

/* Reads a file with the settings of the command line, or exits with a message. No output of the
 * run may be that file. The caller frees the take. */
sskin_take *take_input_read(const cli_request *request, const char *path);

/* For a run with no file: exits if the command line says how to read one. */
void take_input_refuse_unused(const cli_request *request);

#endif
