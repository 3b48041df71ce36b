bin_PROGRAMS += examples/sskin-calibrate
examples_sskin_calibrate_SOURCES = \
  examples/programs/calibrate/figure.c \
  examples/programs/calibrate/figure.h \
  examples/programs/calibrate/main.c
examples_sskin_calibrate_LDADD = $(PROGRAM_LIBS)
GNUPLOT_FILES += examples/programs/calibrate/figure.gp
