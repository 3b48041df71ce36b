/* The arena file, which save.c writes and load.c reads. doc/arena.md describes it. */
#ifndef SSKIN_ARENA_FILE_H
#define SSKIN_ARENA_FILE_H

#define ARENA_FILE_KIND "sskin-arena"

enum { ARENA_FILE_VERSION = 2 };

#endif
