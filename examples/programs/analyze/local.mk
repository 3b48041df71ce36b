bin_PROGRAMS += examples/sskin-analyze
examples_sskin_analyze_SOURCES = \
  examples/programs/analyze/charts.c \
  examples/programs/analyze/figure.c \
  examples/programs/analyze/figure.h \
  examples/programs/analyze/main.c \
  examples/programs/analyze/measure.c \
  examples/programs/analyze/recording.c \
  examples/programs/analyze/tables.c \
  examples/programs/analyze/tables.h \
  examples/programs/analyze/trial.h
examples_sskin_analyze_LDADD = $(PROGRAM_LIBS)
