bin_PROGRAMS += examples/sskin-fit
examples_sskin_fit_SOURCES = \
  examples/programs/fit/main.c \
  examples/programs/fit/plot.c \
  examples/programs/fit/report.c \
  examples/programs/fit/report.h
examples_sskin_fit_LDADD = $(PROGRAM_LIBS)
