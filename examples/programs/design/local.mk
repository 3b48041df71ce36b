bin_PROGRAMS += examples/sskin-design
examples_sskin_design_SOURCES = \
  examples/programs/design/figure.c \
  examples/programs/design/figure.h \
  examples/programs/design/main.c
examples_sskin_design_LDADD = $(PROGRAM_LIBS)
GNUPLOT_FILES += examples/programs/design/masses.gp examples/programs/design/optimum.gp \
  examples/programs/design/series.gp
