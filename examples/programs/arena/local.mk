bin_PROGRAMS += examples/sskin-arena
examples_sskin_arena_SOURCES = \
  examples/programs/arena/animation.c \
  examples/programs/arena/figure.c \
  examples/programs/arena/figure.h \
  examples/programs/arena/main.c \
  examples/programs/arena/scenes.c \
  examples/programs/arena/scenes.h \
  examples/programs/arena/summary.c \
  examples/programs/arena/summary.h
examples_sskin_arena_LDADD = $(PROGRAM_LIBS)
