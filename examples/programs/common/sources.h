/* The recordings that a command line names, each with the options that stand before it. */
#ifndef COMMON_SOURCES_H
#define COMMON_SOURCES_H

#include "common/cli.h"

/* A file or a sampled path. */
typedef struct {
    const char *name, *drive, **inactive;
    size_t inactive_count;
    double ring_mass; /* kg, or 0 */
} source;

extern source *sources;
extern size_t source_count;

/* Call it before cli_start. The next four read --ring-mass, --inactive, --drive and a FILE. */
void reserve_sources(size_t arguments);
const char *read_mass(const char *text), *read_inactive(const char *text);
const char *read_drive(const char *path), *add_file(const char *path);

/* Exits if an option is out of place. With `all_or_none`, so does a file before the first mass. */
void settle_files(bool all_or_none);

/* In place of files: so many sampled paths for each ring mass. */
void plan_samples(size_t each);

#endif
