bin_PROGRAMS += examples/sskin-arena
examples_sskin_arena_SOURCES = examples/programs/arena/program.h examples/programs/arena/figure.c \
  examples/programs/arena/film.c examples/programs/arena/forecast.c \
  examples/programs/arena/cues.c examples/programs/arena/main.c examples/programs/arena/setup.c
examples_sskin_arena_LDADD = $(PROGRAM_LIBS)
